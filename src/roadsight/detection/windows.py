"""Detects only around what has changed, and keeps the earlier boxes elsewhere."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from roadsight import boxes
from roadsight.detection.changes import Change
from roadsight.detection.suppression import suppress
from roadsight.records import Array, Detections
from roadsight.video.frame import Frame, Region

_NEAR = 0.012
"""To a window's border or to a change, as a share of the frame's longer side."""
_OUTWARDS = np.array([-1, -1, 1, 1])
_VEHICLE_SCORE = 0.3
_DISTURBED_SHARE = 0.01
_SAME_VEHICLE_IOU = 0.6


@runtime_checkable
class WindowDetector(Protocol):
    """A detector that takes a part of a frame in less time than the whole."""

    def window(self, frame: Frame, fractions: Array) -> Region | None:
        """What it must see to judge this box; None if that is about all the frame."""

    def __call__(
        self, frame: Frame, min_score: float, window: Region | None = None
    ) -> Detections: ...


@dataclass(frozen=True, slots=True)
class Patch:
    change: Change
    window: Region
    found: Detections
    """In the window, in pixels of the frame."""


def patched(
    earlier: Detections, patch: Patch, size: tuple[int, int]
) -> Detections | None:
    """The frame's boxes; or None if the window cuts a vehicle that may have moved, as
    it does where only the front of a plain truck changes."""
    sides = np.array(size * 2)
    near = _OUTWARDS * _NEAR * max(size)
    core = patch.change.xyxy[None] * sides + near
    window = np.array(patch.window, float)
    inner = (window > 0) & (window < sides)
    clear = window - inner * near

    def judged(found: Detections) -> tuple[Array, Array]:
        touches = boxes.intersections(found.xyxy, core)[:, 0] > 0
        cut = (found.xyxy[:, :2] < clear[:2]) | (found.xyxy[:, 2:] > clear[2:])
        is_cut = cut.any(axis=1)
        doubtful = found.xyxy[touches & is_cut & (found.scores >= _VEHICLE_SCORE)]
        return touches & ~is_cut, doubtful

    outdated, cut_before = judged(earlier)
    fresh, cut_now = judged(patch.found)
    doubtful = np.vstack([cut_before, cut_now]) / sides
    if (patch.change.share_in(doubtful) > _DISTURBED_SHARE).any():
        return None
    both = Detections.joined([patch.found[fresh], earlier[~outdated]])
    if (boxes.covered_share(cut_now, both.xyxy).max(axis=1, initial=0) < 0.5).any():
        return None
    return suppress(both, _SAME_VEHICLE_IOU)
