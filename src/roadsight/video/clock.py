"""Turns the timestamps that cameras really write into times that always rise."""

from collections import deque
from collections.abc import Iterable, Iterator
from statistics import median_low
from typing import TypeVar

Item = TypeVar("Item")

_JUMP_S = 1.0
_FRAMES_BEHIND = 8
"""After this many frames that are stamped too early, the camera's clock was reset."""


class Clock:
    def __init__(self) -> None:
        self._last_s: float | None = None
        self._steps: deque[float] = deque(maxlen=9)
        self._stated_step_s = 0.04

    @property
    def step_s(self) -> float:
        """The usual time between frames."""
        return median_low(self._steps) if self._steps else self._stated_step_s

    @property
    def next_s(self) -> float:
        return 0.0 if self._last_s is None else self._last_s + self.step_s

    def timed(
        self,
        stamped: Iterable[tuple[float | None, Item]],
        stated_rate: float | None = None,
        origin: float | None = None,
    ) -> Iterator[tuple[float, Item]]:
        """Times one stream, which follows on from the one before.

        The stream starts at the stamp `origin`, or else at its first. A stamp that is
        missing, repeats or steps back becomes the last time plus the usual step.
        """
        if stated_rate:
            self._stated_step_s = 1 / stated_rate
        offset: float | None = None
        behind = 0
        for stamp, item in _without_spikes(stamped):
            time_s = self.next_s
            if stamp is not None:
                if offset is None:
                    lead = 0 if origin is None else stamp - origin
                    offset = time_s - stamp + (lead if 0 < lead < 30 else 0)
                if self._last_s is None or stamp + offset > self._last_s + 1e-4:
                    if self._last_s is not None and not behind:
                        self._steps.append(stamp + offset - self._last_s)
                    time_s, behind = stamp + offset, 0
                else:
                    behind += 1
                    if behind >= _FRAMES_BEHIND:
                        offset, behind = time_s - stamp, 0
            self._last_s = time_s
            yield round(time_s, 6), item


def _without_spikes(
    stamped: Iterable[tuple[float | None, Item]],
) -> Iterator[tuple[float | None, Item]]:
    """Drops a stamp that leaps ahead if the next one comes back."""
    last: float | None = None
    held: tuple[float, Item] | None = None
    for stamp, item in stamped:
        if held is not None:
            if stamp is not None and stamp < held[0] - _JUMP_S / 2:
                yield None, held[1]
            else:
                last = held[0]
                yield held
            held = None
        if stamp is not None and last is not None and stamp > last + _JUMP_S:
            held = (stamp, item)
            continue
        last = last if stamp is None else stamp
        yield stamp, item
    if held is not None:
        yield held
