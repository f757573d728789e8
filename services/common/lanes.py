"""A stage that remembers: each camera has a lane, and a partition saves them all."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

import msgspec

from roadsight.errors import InputError

from ..v1.topics_pb2 import Origin
from .checkpoints import Checkpoints
from .servers import Database, open_redis
from .service import Service
from .states import packed
from .working import EARLIEST, Stage

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a camera's latest run has come, for whoever sends it."""

    run: int = 0
    applied: int = 0
    """The sequence number that is expected next."""
    replay_from: int = 0
    """The one that would be, after a crash."""
    ended: bool = False


def check_origin(origin: Origin) -> None:
    """Most stray bytes parse as a message whose fields are all empty."""
    if not (origin.camera and origin.run):
        raise InputError("it names no camera and run")


class Lane(Protocol):
    """It drops what it has applied before, since a replay is the whole partition's."""

    @property
    def replay_offset(self) -> int | None:
        """Where its saved state goes on from, if that is not the present."""

    @property
    def progress(self) -> Progress: ...

    def take(self, value: bytes, offset: int) -> Iterable[bytes]: ...

    def saved(self) -> bytes: ...

    def close(self) -> None: ...


def lanes(
    service: Service, lane: Callable[[bytes | None], Lane]
) -> Callable[[int], Stage]:
    """`lane` makes one from its saved state."""
    database, cache = Database(service), open_redis(service)
    return lambda partition: _Lanes(
        Checkpoints(service, database, cache, partition), lane
    )


class _Lanes:
    def __init__(
        self, checkpoints: Checkpoints, lane: Callable[[bytes | None], Lane]
    ) -> None:
        self._checkpoints = checkpoints
        self._new_lane = lane
        head, self._states = checkpoints.latest.head, dict(checkpoints.latest.states)
        self._changed: set[bytes] = set()
        self.start: int | None = head.start
        self.seen = head.position
        try:
            self._lanes = {
                camera: lane(state) for camera, state in self._states.items()
            }
        except msgspec.DecodeError as error:
            log.error("replaying all, since the checkpoint cannot be read: %s", error)
            self._lanes, self._states, self.start = {}, {}, EARLIEST

    def take(self, key: bytes, value: bytes, offset: int) -> Iterable[bytes]:
        if key not in self._lanes:
            self._lanes[key] = self._new_lane(None)
        self._changed.add(key)
        return self._lanes[key].take(value, offset)

    def save(self, position: int) -> int | None:
        self._states |= {key: self._lanes[key].saved() for key in self._changed}
        self._changed.clear()
        offsets = [lane.replay_offset for lane in self._lanes.values()]
        start = min(each for each in (position, *offsets) if each is not None)
        progress = {key: packed(lane.progress) for key, lane in self._lanes.items()}
        seen = max(position, self.seen)
        return (
            start
            if self._checkpoints.save(start, seen, self._states, progress)
            else None
        )

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.close()
