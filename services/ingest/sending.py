"""Sends one camera's recordings: a stream as it comes, files at detection's pace."""

import hashlib
import itertools
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

import redis
from prometheus_client import Counter

from roadsight.errors import RoadsightError
from roadsight.pipeline.setup import Setup
from roadsight.pipeline.site import Site
from roadsight.store import Store
from roadsight.video.relay import Chunk

from ..common.checkpoints import progress_key
from ..common.lanes import Progress
from ..common.publishing import Publisher
from ..common.servers import POSTGRES, REDIS, Database, reaching_redis
from ..common.service import Service
from ..common.states import unpacked
from ..common.waiting import Stopped
from ..common.wire import encoded
from ..v1 import topics_pb2 as topics
from .registry import Entry, FileRun, Registry

RELAYED = Counter("roadsight_relayed_bytes", "Of video", ["camera"])
FRAMES = Counter("roadsight_relayed_frames", "Packets of video, or stills", ["camera"])
AHEAD = 16
"""The chunks of a file that may wait for detection. More would delay the live cameras
of its partition, and fewer would leave detection idle."""
_ASK_EVERY_S = 0.25
_RUN_BITS = 24


@dataclass(frozen=True, slots=True)
class Depot:
    """What all the cameras of a replica share."""

    service: Service
    site: Site
    site_folder: Path
    publisher: Publisher
    database: Database
    registry: Registry
    cache: redis.Redis
    store: Store

    @reaching_redis()
    def progress(self, cameras: Sequence[str]) -> list[Progress]:
        """Of each, as detection last saved it."""
        key = progress_key(self.service.settings, "detection")
        saved: Any = self.cache.hmget(key, list(cameras)) if cameras else []
        return [unpacked(Progress, each) if each else Progress() for each in saved]


class StalledError(RoadsightError):
    """Detection has not moved for long: Kafka may have dropped what it waits for."""


class Sender:
    def __init__(self, depot: Depot, entry: Entry, stop: Event) -> None:
        self._depot = depot
        self._entry = entry
        self._stop = stop
        self._until = depot.service.waiting.until
        # One epoch serves for many runs, so that reconnecting needs no database.
        epoch = self._until(POSTGRES, depot.database.new_epoch)
        self._runs = itertools.count(epoch << _RUN_BITS)
        self._limit = (epoch + 1) << _RUN_BITS
        self._files = self._until(POSTGRES, partial(depot.registry.runs, entry.id))
        if stop.is_set():
            # Its successor may have the lower epoch, and would be shut out.
            raise Stopped

    def is_outranked(self, progress: Progress) -> bool:
        """Detection drops all that it sends, since a later sender has spoken."""
        return progress.run >= self._limit

    def end_earlier_run(self) -> None:
        """Whoever sent it may have died. That of a file is taken up instead."""
        version = self._entry.version
        if all(each.done or each.version != version for each in self._files.values()):
            self._send(topics.Origin(run=next(self._runs)), 0)

    def send_live(self, setup: Setup, chunks: Iterable[Chunk]) -> None:
        origin = topics.Origin(recording=setup.recording.id, run=next(self._runs))
        header, sequence = encoded(topics.Setup, setup), 0
        for chunk in chunks:
            self._send(origin, sequence, chunk, setup=header if chunk.codec else None)
            sequence += 1
            if self._stop.is_set():
                break
        self._send(origin, sequence, end=True)

    def send_files(self, setup: Setup, chunks: Iterable[Chunk]) -> None:
        """Returns once detection has all of it. Goes on from where another left off."""
        recording = setup.recording.id
        content = _digest([part.digest for part in setup.recording.parts])
        noted = self._files.get(recording)
        if noted and (noted.version, noted.content) == (self._entry.version, content):
            if noted.done:
                return
            run = noted if noted.run >= self._progress().run else None
        else:
            run = None
        if run is None:
            if noted:
                # The store may not show the earlier run yet.
                setup = replace(setup, replaces=(*setup.replaces, recording))
            run = FileRun(self._entry.version, content, next(self._runs), False)
            self._note(recording, run)
        self._send_paced(run.run, setup, chunks)
        self._note(recording, replace(run, done=True))

    def _send_paced(self, run: int, setup: Setup, chunks: Iterable[Chunk]) -> None:
        origin = topics.Origin(recording=setup.recording.id, run=run)
        progress = self._wait_for(run, 0)
        first, count = progress.replay_from, 0
        for sequence, chunk in enumerate(chunks):
            if progress.applied + AHEAD <= sequence or self._stop.is_set():
                progress = self._wait_for(run, sequence - AHEAD + 1)
            if progress.ended:
                return
            if sequence >= first:
                header = None if sequence else encoded(topics.Setup, setup)
                self._send(origin, sequence, chunk, setup=header)
            count += 1
        self._send(origin, count, end=True)
        self._wait_for(run, count + 1)

    def _wait_for(self, run: int, applied: int) -> Progress:
        moved_at, before = time.monotonic(), None
        while not self._stop.is_set():
            progress = self._progress()
            if progress.run > run:
                raise StalledError("another run has taken its place")
            progress = progress if progress.run == run else Progress(run)
            if progress.ended or progress.applied >= applied:
                return progress
            if progress != before:
                moved_at, before = time.monotonic(), progress
            if (
                time.monotonic() - moved_at
                > self._depot.service.settings.resend_after_s
            ):
                raise StalledError("detection is not taking its packets")
            self._stop.wait(_ASK_EVERY_S)
        raise Stopped

    def _progress(self) -> Progress:
        return self._until(REDIS, partial(self._depot.progress, [self._entry.id]))[0]

    def _note(self, recording: str, run: FileRun) -> None:
        self._until(
            POSTGRES, partial(self._depot.registry.note, self._entry.id, recording, run)
        )

    def _send(
        self,
        origin: topics.Origin,
        sequence: int,
        chunk: Chunk | None = None,
        setup: topics.Setup | None = None,
        end: bool = False,
    ) -> None:
        camera = self._entry.id
        message = topics.Packets(
            origin=origin,
            setup=setup,
            chunk=encoded(topics.Chunk, chunk) if chunk else None,
            end=end,
            captured_at=datetime.now(UTC),
        )
        message.origin.camera, message.origin.sequence = camera, sequence
        value = message.SerializeToString()
        self._depot.publisher.publish("packets", camera.encode(), value)
        RELAYED.labels(camera).inc(len(value))
        if chunk:
            FRAMES.labels(camera).inc(len(chunk.packets) + bool(chunk.still))


def _digest(digests: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(digests).encode()).hexdigest()[:32]
