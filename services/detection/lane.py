"""One camera's packets: which to apply, which to shed, and where a replay starts."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from prometheus_client import Counter, Gauge

from roadsight.pipeline.models import Models
from roadsight.pipeline.observing import Ending, Observation
from roadsight.pipeline.setup import Setup
from roadsight.pipeline.watching import Watcher, WatcherState
from roadsight.video.decoding import Mark, Playhead
from roadsight.video.relay import Chunk

from ..common.lanes import Progress, check_origin
from ..common.settings import ServiceSettings
from ..common.states import packed, unpacked
from ..common.wire import decoded, encoded
from ..v1 import topics_pb2 as topics

FRAMES = Counter("roadsight_frames", "Frames of the grid", ["camera", "outcome"])
SHED = Counter("roadsight_shed_chunks", "Of live footage", ["camera", "how"])
DELAY = Gauge("roadsight_delay_seconds", "From ingest to detection", ["camera"])


@dataclass(frozen=True, slots=True)
class _Saved:
    run: int = 0
    ended: bool = False
    sequence: int = 0
    offset: int | None = None
    setup: bytes = b""
    watcher: WatcherState | None = None


class DetectionLane:
    def __init__(
        self, models: Models, settings: ServiceSettings, state: bytes | None
    ) -> None:
        self._models = models
        self._settings = settings
        self._state = state or packed(_Saved())
        saved = unpacked(_Saved, self._state)
        self._setup = topics.Setup.FromString(saved.setup)
        self._watcher = saved.watcher and Watcher(
            decoded(Setup, self._setup), models, saved.watcher
        )
        self.replay_offset = saved.offset
        self.progress = Progress(saved.run, saved.sequence, saved.sequence, saved.ended)

    def saved(self) -> bytes:
        return self._state

    def close(self) -> None:
        """A delay that stayed would be taken for the present one."""
        DELAY.remove(self._setup.recording.camera)

    def take(self, value: bytes, offset: int) -> Iterator[bytes]:
        message = topics.Packets.FromString(value)
        origin, here = message.origin, Mark(offset, message.origin.sequence)
        check_origin(origin)
        if origin.run > self.progress.run:
            yield from self._end(reached_end=False)
            self.progress = Progress(origin.run)
            self._remember(None)
        if origin.run < self.progress.run or not self._is_next(message):
            return
        chunk, observations = decoded(Chunk, message.chunk), []
        is_first = self._watcher is None
        watcher = self._watcher = self._watcher or self._begin(message, chunk)
        if is_first:
            self._remember(here)
        elif origin.sequence > self.progress.applied:
            observations += watcher.skip("no frames")
        self.progress = replace(self.progress, applied=origin.sequence + 1)
        try:
            for item in self._watch(watcher, message, chunk, here):
                if isinstance(item, Mark):
                    self._remember(item)
                else:
                    observations.append(item)
        except Exception:
            yield self._output(observations + watcher.skip("damaged"), whole=is_first)
            raise
        if observations or is_first:
            yield self._output(observations, whole=is_first)
        if message.end:
            yield from self._end(reached_end=True)

    def _is_next(self, message: topics.Packets) -> bool:
        """A file waits for a missing message, which ingest sends again. A live stream
        goes on without it."""
        sequence, expected = message.origin.sequence, self.progress.applied
        if self.progress.ended or not (self._watcher or message.HasField("setup")):
            return False
        live = (self._setup if self._watcher else message.setup).live
        return sequence >= expected if live else sequence == expected

    def _begin(self, message: topics.Packets, chunk: Chunk) -> Watcher:
        setup = decoded(Setup, message.setup).with_models(self._models)
        self._setup = encoded(topics.Setup, setup)
        for how in ("thinned", "skipped") * setup.live:
            SHED.labels(setup.camera.id, how)
        joined_late = message.origin.sequence > 0
        playhead = Playhead(chunk.time_s if joined_late else 0)
        return Watcher(setup, self._models, WatcherState(playhead))

    def _watch(
        self, watcher: Watcher, message: topics.Packets, chunk: Chunk, here: Mark
    ) -> Iterator[Observation | Mark]:
        camera, settings, delay_s = message.origin.camera, self._settings, 0.0
        if self._setup.live:
            delay_s = time.time() - message.captured_at.ToMilliseconds() / 1000
            DELAY.labels(camera).set(delay_s)
        if delay_s > settings.skip_after_s:
            SHED.labels(camera, "skipped").inc()
            yield from watcher.skip("shed")
            return
        if thinned := delay_s > settings.thin_after_s:
            SHED.labels(camera, "thinned").inc()
        yield from watcher.take(chunk, here, thinned)

    def _end(self, reached_end: bool) -> Iterator[bytes]:
        watcher, self._watcher = self._watcher, None
        self.progress = replace(self.progress, ended=True)
        self._remember(None)
        if watcher:
            self.close()
            yield self._output(*watcher.end(reached_end))

    def _remember(self, mark: Mark | None) -> None:
        sequence = mark.sequence if mark else self.progress.applied
        self.replay_offset = mark.offset if mark else None
        self.progress = progress = replace(self.progress, replay_from=sequence)
        saved = _Saved(progress.run, progress.ended, sequence, self.replay_offset)
        if self._watcher:
            setup = self._setup.SerializeToString()
            saved = replace(saved, setup=setup, watcher=self._watcher.state)
        self._state = packed(saved)

    def _output(
        self,
        observations: list[Observation],
        ending: Ending | None = None,
        whole: bool = False,
    ) -> bytes:
        recording = self._setup.recording
        for each in observations:
            outcome = "analysed" if each.analysed else "unchanged"
            FRAMES.labels(recording.camera, outcome).inc()
        message = topics.Observations(
            origin=topics.Origin(
                camera=recording.camera,
                recording=recording.id,
                run=self.progress.run,
                sequence=self.progress.applied - 1,
            ),
            setup=self._setup,
            observations=[encoded(topics.Observation, each) for each in observations],
            ending=encoded(topics.Ending, ending) if ending else None,
        )
        if not whole:
            message.setup.recording.ClearField("parts")
        return message.SerializeToString()
