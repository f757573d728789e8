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
        self._problem: str | None = None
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
        if outdated := self._outdated.is_set():
            self._outdated.clear()
        try:
            self._linker.update()
            if outdated:
                write_overview(self._store)
        except Exception as error:
            # The report may show what was erased, so it is tried until it is written.
            if outdated:
                self._outdated.set()
            if str(error) != self._problem:
                log.warning(
                    "Journeys and the report are not up to date: %s",
                    error,
                    exc_info=not isinstance(error, RoadsightError),
                )
            self._problem = str(error)
        else:
            self._problem = None
