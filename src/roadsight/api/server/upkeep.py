"""Keeps a served store's journeys and report up to date, behind the replies."""

import logging
from threading import Event, Thread

from roadsight.errors import RoadsightError
from roadsight.pipeline.linking import Linker
from roadsight.report.folder import write_overview
from roadsight.store import Store

log = logging.getLogger(__name__)

_EVERY_S = 5.0


class Upkeep:
    """A large store's report takes minutes, so changes meanwhile share the next."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._linker = Linker(store)
        self._outdated, self._stop = Event(), Event()
        self._thread = Thread(target=self._repeat, name="upkeep", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def changed(self) -> None:
        self._outdated.set()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
        if self._outdated.is_set():
            self._turn()

    def _repeat(self) -> None:
        self._turn()
        while not self._stop.wait(_EVERY_S):
            self._turn()

    def _turn(self) -> None:
        try:
            self._linker.update()
            if self._outdated.is_set():
                self._outdated.clear()
                write_overview(self._store)
        except RoadsightError as error:
            log.warning("Journeys and the report are not up to date: %s", error)
