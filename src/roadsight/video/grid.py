"""The frames that are analysed: the first of each step of a grid of media time.

Which those are depends on their timestamps alone, never on the machine.
"""

import math

from roadsight.video.frame import Frame

_SLACK = 0.1
"""Of a step. Containers round their timestamps, often to milliseconds."""


def step_at(time_s: float, rate_hz: float) -> int:
    return math.floor(time_s * rate_hz + _SLACK)


class Grid:
    """Also keeps the latest frame, which is wanted before a loss or the end."""

    def __init__(self, rate_hz: float, step: int = -1) -> None:
        self._rate_hz = rate_hz
        self.latest: Frame | None = None
        self.step = step

    def is_due(self, frame: Frame) -> bool:
        step = step_at(frame.time_s, self._rate_hz)
        due = step > self.step
        self.latest, self.step = frame, max(step, self.step)
        return due
