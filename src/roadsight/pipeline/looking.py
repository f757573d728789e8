"""Runs the detector on as little of each frame as has changed."""

from dataclasses import dataclass

import cv2
import numpy as np

from roadsight import boxes
from roadsight.detection.changes import Change, ChangeWatch
from roadsight.detection.detector import Detector
from roadsight.detection.windows import Patch, WindowDetector, patched
from roadsight.pipeline.setup import Setup
from roadsight.records import Array, Detections
from roadsight.video.frame import Frame, masked

MIN_SCORE = 0.12
"""Lower boxes cannot even continue a track."""
THUMBNAIL_PX = 320
_THUMBNAIL_SHARE = 0.4
"""Of a large input's width, so that the farthest vehicle still shows as a change."""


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
        self._thumbnail_px = max(
            THUMBNAIL_PX, _THUMBNAIL_SHARE * setup.site.models.input_width
        )

    def glance(self, frame: Frame, changes: ChangeWatch) -> Glance:
        frame, size = masked(frame, self._ignore), (frame.width, frame.height)
        width, height = (
            max(32, round(side * self._thumbnail_px / max(size))) for side in size
        )
        thumbnail = frame.thumbnail((width, height))
        change = changes.see(frame.time_s, size, thumbnail) if self._skips else None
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
