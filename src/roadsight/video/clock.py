"""Turns the timestamps that cameras really write into times that always rise."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import median_low

_JUMP_S = 1.0
_FRAMES_BEHIND = 8
"""After this many frames that are stamped too early, the camera's clock was reset."""
_KEPT_STEPS = 9


@dataclass(slots=True)
class Clock:
    """Times one stream, which starts at the stamp `origin`, or else at its first."""

    stated_step_s: float = 0.04
    origin: float | None = None
    last_s: float | None = None
    steps_s: list[float] = field(default_factory=list)
    offset_s: float | None = None
    """From a stamp to its time."""
    behind: int = 0
    last_stamp: float | None = None
    """That was no spike."""

    @property
    def next_s(self) -> float:
        if self.last_s is None:
            return 0.0
        return self.last_s + median_low(self.steps_s or [self.stated_step_s])

    def time_of(self, stamp: float | None) -> float:
        """A stamp that is missing, repeats or steps back becomes the last time plus
        the usual step."""
        time_s = self.next_s
        if stamp is not None:
            if self.offset_s is None:
                lead = 0 if self.origin is None else stamp - self.origin
                self.offset_s = time_s - stamp + (lead if 0 < lead < 30 else 0)
            stated_s = stamp + self.offset_s
            if self.last_s is None or stated_s > self.last_s + 1e-4:
                if self.last_s is not None and not self.behind:
                    self.steps_s.append(stated_s - self.last_s)
                    del self.steps_s[:-_KEPT_STEPS]
                time_s, self.behind = stated_s, 0
            else:
                self.behind += 1
                if self.behind >= _FRAMES_BEHIND:
                    self.offset_s, self.behind = time_s - stamp, 0
        self.last_s = time_s
        return round(time_s, 6)


class Timer[Item]:
    """Holds back an item whose stamp leaps ahead, and drops that stamp if the next one
    comes back."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.held: tuple[float, Item] | None = None

    def push(self, stamp: float | None, item: Item) -> Iterator[tuple[float, Item]]:
        if self.held and stamp is not None and stamp < self.held[0] - _JUMP_S / 2:
            (_, spike), self.held = self.held, None
            yield self._timed(None, spike)
        yield from self.flush()
        last = self.clock.last_stamp
        if stamp is not None and last is not None and stamp > last + _JUMP_S:
            self.held = (stamp, item)
        else:
            yield self._timed(stamp, item)

    def flush(self) -> Iterator[tuple[float, Item]]:
        held, self.held = self.held, None
        if held:
            yield self._timed(*held)

    def _timed(self, stamp: float | None, item: Item) -> tuple[float, Item]:
        if stamp is not None:
            self.clock.last_stamp = stamp
        return self.clock.time_of(stamp), item
