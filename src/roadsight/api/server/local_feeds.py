"""`serve` reads the streams that were added through it, each on a thread."""

import json
import logging
import time
from collections.abc import Callable
from threading import Event, RLock, Thread
from typing import Any

from roadsight.api.server.feeds import Feed
from roadsight.errors import RoadsightError
from roadsight.pipeline.cameras import Progress, RunOptions, run_cameras
from roadsight.pipeline.models import Models
from roadsight.pipeline.site import Camera, Site
from roadsight.pipeline.sources import Input
from roadsight.store import SqlStore, feed_rows
from roadsight.traffic.drawing import Drawing
from roadsight.video.live import LONGEST_WAIT_S, redacted

log = logging.getLogger(__name__)

_SILENT_S = 15

Run = Callable[[Camera, Event, Callable[[Progress], None]], list[str]]
"""Until the stop, or the end of a finished video. Returns its problems."""


class _Reader:
    def __init__(self, camera: Camera, run: Run) -> None:
        self.camera, self.stop = camera, Event()
        self._run = run
        self._state, self._problem = "connecting", ""
        self._frames, self._frame_at = 0, 0.0
        self._thread = Thread(target=self._read, name="feed", daemon=True)
        self._thread.start()

    @property
    def feed(self) -> Feed:
        settings = json.loads(_as_text(self.camera))
        settings["source"] = redacted(self.camera.source)
        if self._state == "live" and time.monotonic() - self._frame_at > _SILENT_S:
            return Feed(settings, "connecting", "the stream is silent")
        return Feed(settings, self._state, self._problem or None)

    def end(self) -> None:
        self.stop.set()
        self._thread.join()

    def _read(self) -> None:
        while True:
            self._frames = 0
            try:
                problems = self._run(self.camera, self.stop, self._see)
            except RoadsightError as error:
                problems = [str(error)]
            except Exception:
                log.exception("%s failed", self.camera.id)
                problems = ["a fault in roadsight; see the server's log"]
            self._state = "failed" if problems else "finished"
            self._problem = "".join(problems[-1:])
            if not problems or self.stop.wait(LONGEST_WAIT_S):
                return

    def _see(self, progress: Progress) -> None:
        if progress.frames > self._frames:
            self._frames, self._frame_at = progress.frames, time.monotonic()
            self._state, self._problem = "live", ""


class LocalFeeds:
    """The store remembers them, so they are read again at the next start."""

    def __init__(
        self,
        store: SqlStore,
        site: Site,
        models: Callable[[], Models],
        on_stored: Callable[[], None],
    ) -> None:
        self._store, self._site, self._models = store, site, models
        self._on_stored = on_stored
        self._changing = RLock()
        self._readers: dict[str, _Reader] = {}

    def start(self) -> None:
        with self._store.database.transaction() as sql:
            stored = feed_rows.read(sql)
        for name, settings in stored.items():
            self._readers[name] = _Reader(
                Camera.model_validate_json(settings), self._run
            )

    def close(self) -> None:
        """Saves what was analysed."""
        with self._changing:
            for reader in self._readers.values():
                reader.stop.set()
            for reader in self._readers.values():
                reader.end()

    def listed(self) -> dict[str, Feed]:
        return {name: each.feed for name, each in self._readers.copy().items()}

    def described(self, camera_id: str) -> dict[str, Any]:
        if reader := self._readers.get(camera_id):
            return reader.camera.model_dump(by_alias=True)
        for camera in self._site.cameras:
            if camera.id == camera_id:
                return camera.model_dump(by_alias=True, exclude_unset=True)
        return {}

    def put(self, camera: Camera) -> None:
        with self._changing:
            with self._store.database.transaction(write=True) as sql:
                feed_rows.put(sql, camera.id, _as_text(camera))
            if earlier := self._readers.get(camera.id):
                earlier.end()
            self._readers[camera.id] = _Reader(camera, self._run)

    def redraw(self, camera_id: str, drawing: Drawing) -> None:
        with self._changing:
            if reader := self._readers.get(camera_id):
                self.put(reader.camera.model_copy(update=dict(drawing)))

    def remove(self, camera_id: str) -> None:
        with self._changing:
            with self._store.database.transaction(write=True) as sql:
                feed_rows.remove(sql, camera_id)
            if reader := self._readers.pop(camera_id, None):
                reader.end()

    def _run(
        self, camera: Camera, stop: Event, on_progress: Callable[[Progress], None]
    ) -> list[str]:
        inputs = [Input(camera, (camera.source,))]
        [run] = run_cameras(
            inputs,
            self._site,
            self._models(),
            self._store,
            RunOptions(),
            stop,
            on_progress,
        )
        if run.frames:
            self._on_stored()
        return run.problems


def _as_text(camera: Camera) -> str:
    return camera.model_dump_json(by_alias=True, exclude_defaults=True)
