"""One camera's observations, into updates of its tracks and its coverage."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from prometheus_client import Counter

from roadsight.pipeline.accounting import Account, Accountant
from roadsight.pipeline.describing import Track
from roadsight.pipeline.observing import Ending, Observation
from roadsight.pipeline.setup import Setup

from ..common.lanes import Progress, check_origin
from ..common.states import packed, unpacked
from ..common.wire import decoded, encoded
from ..v1 import topics_pb2 as topics

TRACKS = Counter("roadsight_tracks", "Tracks that have ended", ["camera"])
COVERAGE_EVERY_S = 5.0
"""Of footage: how often a camera with no traffic says that it is still analysed."""


@dataclass(slots=True)
class _Saved:
    run: int = 0
    sequence: int = 0
    ended: bool = False
    setup: bytes = b""
    told_s: float = 0
    account: Account = field(default_factory=Account)


class TrackingLane:
    replay_offset = None

    def __init__(self, state: bytes | None) -> None:
        self._saved = unpacked(_Saved, state) if state else _Saved()
        self._open: tuple[Setup, Accountant] | None = None
        if self._saved.setup:
            self._take_up(decoded(Setup, topics.Setup.FromString(self._saved.setup)))

    @property
    def progress(self) -> Progress:
        saved = self._saved
        return Progress(saved.run, saved.sequence + 1, saved.sequence + 1, saved.ended)

    def saved(self) -> bytes:
        return packed(self._saved)

    def close(self) -> None:
        """It holds nothing but its state."""

    def take(self, value: bytes, offset: int) -> Iterator[bytes]:
        message = topics.Observations.FromString(value)
        check_origin(message.origin)
        observations = [decoded(Observation, each) for each in message.observations]
        if message.origin.run > self._saved.run:
            setup = decoded(Setup, message.setup)
            yield from self._end(Ending(reached_end=False))
            yield self._begin(message.origin.run, setup)
        if message.origin.run < self._saved.run or not self._open:
            return
        saved, (_, accountant) = self._saved, self._open
        saved.sequence = max(saved.sequence, message.origin.sequence)
        for observation in observations:
            yield from map(self._update, accountant.see(observation))
            if (
                observation.still
                or saved.account.time_s - saved.told_s >= COVERAGE_EVERY_S
            ):
                yield self._update(None, still=observation.still)
        if message.HasField("ending"):
            yield from self._end(decoded(Ending, message.ending))

    def _begin(self, run: int, setup: Setup) -> bytes:
        """Its files are told once."""
        self._saved = _Saved(run)
        first = self._message(setup)
        setup = replace(setup, recording=replace(setup.recording, parts=()))
        self._saved.setup = encoded(topics.Setup, setup).SerializeToString()
        self._take_up(setup)
        return first

    def _take_up(self, setup: Setup) -> None:
        self._open = setup, Accountant(setup, self._saved.account)

    def _end(self, ending: Ending) -> Iterator[bytes]:
        if self._open:
            _, accountant = self._open
            yield from map(self._update, accountant.finish(ending))
            yield self._update(None, last=True)
        self._saved = _Saved(self._saved.run, self._saved.sequence, ended=True)
        self._open = None

    def _update(self, track: Track | None, **fields: Any) -> bytes:
        assert self._open is not None
        setup, accountant = self._open
        recording = accountant.recording()
        self._saved.told_s = self._saved.account.time_s
        if track:
            # It is complete only once its last passage is stored.
            recording = replace(recording, complete=False)
            TRACKS.labels(recording.camera).inc(track.passage.final)
        return self._message(replace(setup, recording=recording), track, **fields)

    def _message(
        self, setup: Setup, track: Track | None = None, **fields: Any
    ) -> bytes:
        return topics.Update(
            origin=topics.Origin(
                camera=setup.camera.id,
                recording=setup.recording.id,
                run=self._saved.run,
                sequence=self._saved.sequence,
            ),
            setup=encoded(topics.Setup, setup),
            track=encoded(topics.Track, track) if track else None,
            tracked_at=datetime.now(UTC),
            **fields,
        ).SerializeToString()
