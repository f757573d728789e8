"""One camera's thread: it finds the footage, and hands it to a Sender."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from threading import Event, Thread

from prometheus_client import Counter

from roadsight.errors import InputError, RoadsightError
from roadsight.passages import Recording
from roadsight.pipeline.revisits import steps_for
from roadsight.pipeline.setup import Setup, set_up
from roadsight.pipeline.site import Camera
from roadsight.pipeline.sources import GIVEN, plan_files
from roadsight.video.files import FileFootage
from roadsight.video.footage import Footage
from roadsight.video.live import Connection, Stream, is_address
from roadsight.video.relay import Chunk, still_chunks, video_chunks
from roadsight.video.stills import StillFootage

from ..common.lanes import Progress
from ..common.servers import POSTGRES
from ..common.waiting import Stopped
from .leases import Status
from .registry import Entry
from .sending import Depot, Sender, StalledError

log = logging.getLogger(__name__)

CONNECTIONS = Counter("roadsight_connections", "Made to a camera", ["camera"])
LIVE_CHUNK_S, FILE_CHUNK_S = 0.5, 1.0
"""Longer ones cost less to send, and come later."""
_TRY_AGAIN_S = 30.0


class Relay(Thread):
    def __init__(self, depot: Depot, entry: Entry) -> None:
        super().__init__(name=f"camera {entry.id}", daemon=True)
        self._depot = depot
        self._stream: Stream | None = None
        self._sender: Sender | None = None
        self._state, self._problem = "connecting", ""
        self.entry = entry
        self.stop = Event()
        self.start()

    @property
    def status(self) -> Status:
        failing = self._stream and self._state == "connecting" and self._stream.problem
        return Status(self._state, self._depot.service.scrub(failing or self._problem))

    def is_outranked(self, progress: Progress) -> bool:
        """By a replica that had lost its lease and did not know."""
        sender = self._sender
        return bool(sender and self.is_alive() and sender.is_outranked(progress))

    def run(self) -> None:
        with suppress(Stopped):
            while not self.stop.is_set():
                try:
                    self._relay()
                except StalledError as error:
                    log.warning("%s: sending again, since %s", self.entry.id, error)
                except Exception as error:
                    expected = isinstance(error, RoadsightError)
                    log.error("%s: %s", self.entry.id, error, exc_info=not expected)
                    self._state, self._problem = "failed", str(error)
                    self.stop.wait(_TRY_AGAIN_S)
                else:
                    self._state = "finished"
                    return

    def _relay(self) -> None:
        depot, entry = self._depot, self.entry
        sender = self._sender = Sender(depot, entry, self.stop)
        sender.end_earlier_run()
        if entry.settings is None:
            depot.service.waiting.until(POSTGRES, partial(depot.registry.forget, entry))
            return
        camera = Camera.model_validate_json(entry.settings)
        source, zone = camera.located(depot.site_folder), depot.site.zone_of(camera)
        self._problem = ""
        if is_address(source):
            self._watch(sender, camera, source)
            return
        plan = plan_files(camera, [source], zone)
        if not plan.recordings:
            raise InputError("; ".join(plan.problems))
        for note in (*plan.notes, *plan.problems):
            log.info("%s: %s", camera.id, note)
        self._problem = "; ".join(plan.problems[:5])
        self._send_new(sender, camera, plan.recordings)

    def _watch(self, sender: Sender, camera: Camera, address: str) -> None:
        # Named as it was written, since a variable may hold a secret.
        stream = self._stream = Stream(
            address, camera.source if is_address(camera.source) else None
        )
        keep_trying = Event()
        keep_trying.set()
        start = camera.start_in(self._depot.site.zone_of(camera))
        with closing(stream.connections(self.stop, keep_trying, start)) as connections:
            for connection in connections:
                log.info("%s: connected to %s", camera.id, stream.name)
                CONNECTIONS.labels(camera.id).inc()
                if connection.parts:
                    self._send_new(sender, camera, [connection])
                    return
                self._state = "relaying"
                chunks = video_chunks(
                    connection.coded(), LIVE_CHUNK_S, connection.clock
                )
                sender.send_live(self._setup(connection, camera), chunks)
                self._state = "connecting"

    def _send_new(
        self, sender: Sender, camera: Camera, recordings: Sequence[Footage]
    ) -> None:
        ask = partial(self._depot.store.recordings, camera.id)
        stored = self._depot.service.waiting.until(POSTGRES, ask)
        for step in steps_for(recordings, stored, None, force=False):
            if step.stored is None:
                self._state = "relaying"
                setup = self._setup(step.footage, camera, step.replaces)
                sender.send_files(setup, chunks_of(step.footage))

    def _setup(
        self, footage: Footage, camera: Camera, replaces: Sequence[Recording] = ()
    ) -> Setup:
        """With no address in it."""
        site = self._depot.site.model_copy(update={"cameras": []})
        return set_up(
            footage, camera.model_copy(update={"source": GIVEN}), site, replaces
        )


def chunks_of(footage: Footage) -> Iterator[Chunk]:
    if isinstance(footage, StillFootage):
        return still_chunks(footage)
    assert isinstance(footage, FileFootage | Connection)
    return video_chunks(footage.coded(), FILE_CHUNK_S)
