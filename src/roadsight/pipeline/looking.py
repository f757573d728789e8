"""Runs the detector on as little of each frame as has changed."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from roadsight import boxes
from roadsight.detection.changes import Change, ChangeWatch
from roadsight.detection.detector import Detector
from roadsight.detection.windows import Patch, WindowDetector, patched
from roadsight.pipeline.setup import Setup
from roadsight.records import Array, Detections
from roadsight.video.frame import Frame, masked
from roadsight.video.grid import Grid

MIN_SCORE = 0.12
"""Lower boxes cannot even continue a track."""
THUMBNAIL_PX = 320
_THUMBNAIL_SHARE = 0.4
"""Of a large input's width, so that the farthest vehicle still shows as a change."""
_AT_REST_AFTER_S = 2.0
_AT_REST_APART_S = 0.45
"""The most between the frames of a picture at rest that go on to be tracked."""


@dataclass(slots=True)
class Attention:
    """What is remembered between glances, as plain data."""

    changes: ChangeWatch = field(default_factory=ChangeWatch)
    looked_s: float = 0


@dataclass(frozen=True, slots=True)
class Glance:
    frame: Frame
    thumbnail: Array
    change: Change | None
    """None where the whole frame is to be looked at."""


@dataclass(frozen=True, slots=True)
class Look:
    frame: Frame
    thumbnail: Array
    found: Detections | Patch | None
    """In the whole frame, or in a window; None where nothing has changed."""


class Looker:
    """A recording's frames go through `glance` in order, through `look` on any thread,
    and through `boxes` in order again."""

    def __init__(self, setup: Setup, detector: Detector) -> None:
        self._ignore = setup.camera.ignore
        self._skips = setup.site.skip_unchanged
        self._detector = detector
        self._step_s = 1 / setup.site.detect_hz
        self._thumbnail_px = max(
            THUMBNAIL_PX, _THUMBNAIL_SHARE * setup.site.models.input_width
        )

    def glance(
        self, grid: Grid, attention: Attention, last: bool = False
    ) -> Glance | None:
        """At the grid's latest frame. Most frames of a picture at rest give None, and
        stay with the grid in case they prove the `last` before a loss or the end."""
        if (frame := grid.latest) is None:
            return None
        changes, time_s = attention.changes, frame.time_s
        frame, size = masked(frame, self._ignore), (frame.width, frame.height)
        width, height = (
            max(32, round(side * self._thumbnail_px / max(size))) for side in size
        )
        thumbnail = frame.thumbnail((width, height))
        change = changes.see(time_s, size, thumbnail) if self._skips else None
        at_rest = change and time_s - changes.changed_s >= _AT_REST_AFTER_S
        can_wait = time_s + self._step_s - attention.looked_s < _AT_REST_APART_S
        if at_rest and can_wait and not last:
            return None
        grid.latest, attention.looked_s = None, time_s
        return Glance(frame, thumbnail, change)

    def look(self, glance: Glance) -> Look:
        return Look(glance.frame, glance.thumbnail, self._found(glance))

    def boxes(self, look: Look, earlier: Detections) -> Detections:
        """All that are in the frame, given those of the frame before."""
        frame, found = look.frame, look.found
        if found is None:
            return earlier
        size = (frame.width, frame.height)
        if isinstance(found, Patch):
            found = patched(earlier, found, size)
        if found is None:
            found = self._detector(frame, MIN_SCORE)
        for polygon in self._ignore:
            outline = np.array(polygon, np.float32)
            centres = (boxes.centres(found.xyxy) / size).tolist()
            sides = [cv2.pointPolygonTest(outline, each, False) for each in centres]
            found = found[np.array(sides) < 0]
        return found

    def _found(self, glance: Glance) -> Detections | Patch | None:
        frame, change, detector = glance.frame, glance.change, self._detector
        if change and change.is_none:
            return None
        if (
            change
            and isinstance(detector, WindowDetector)
            and (window := detector.window(frame, change.xyxy))
        ):
            return Patch(change, window, detector(frame, MIN_SCORE, window))
        return detector(frame, MIN_SCORE)
