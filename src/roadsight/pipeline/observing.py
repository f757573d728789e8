"""From frames to what tracking is given, with an account of the view's faults."""

from dataclasses import dataclass

import cv2
import numpy as np

from roadsight import boxes
from roadsight.attributes import is_monochrome
from roadsight.detection.camera_motion import camera_motion
from roadsight.detection.cropping import Cropper
from roadsight.detection.detector import Detector
from roadsight.detection.view import AimWatch, BlindWatch, FreezeWatch
from roadsight.pipeline.models import Models
from roadsight.pipeline.site import Camera
from roadsight.records import AnalysedFrame, Array, Detections
from roadsight.traffic.coverage import GapLog
from roadsight.video.frame import Frame, masked

MIN_SCORE = 0.12
"""Lower boxes cannot even continue a track."""
_THUMBNAIL_PX = 320
_COLOUR_CHECK_S = 5.0


@dataclass(frozen=True, slots=True)
class Look:
    """What can be found in a frame alone, on any thread."""

    frame: Frame
    found: Detections
    thumbnail: Array


def look_at(frame: Frame, detector: Detector, camera: Camera) -> Look:
    frame = masked(frame, camera.ignore)
    found = detector(frame, MIN_SCORE)
    for polygon in camera.ignore:
        outline = np.array(polygon, np.float32)
        centres = boxes.centres(found.xyxy) / [frame.width, frame.height]
        sides = [
            cv2.pointPolygonTest(outline, each, False) for each in centres.tolist()
        ]
        found = found[np.array(sides) < 0]
    scale = _THUMBNAIL_PX / max(frame.width, frame.height)
    size = (max(32, round(frame.width * scale)), max(32, round(frame.height * scale)))
    return Look(frame, found, frame.thumbnail(size))


class Observer:
    """Takes the looks of one camera at one resolution, in order."""

    def __init__(
        self,
        size: tuple[int, int],
        models: Models,
        first_crops: int,
        aim: AimWatch,
        gap_log: GapLog,
    ) -> None:
        self._size = np.array(size)
        self._cropper = Cropper(
            lambda picture: models.crop_net(picture).descriptor, first_crops
        )
        self._freeze = FreezeWatch(*size)
        self._blind = BlindWatch()
        self._aim = aim
        self._gap_log = gap_log
        self._last: Look | None = None
        self._colour_checked_s = -np.inf
        self._monochrome = False

    def see(self, look: Look) -> AnalysedFrame | None:
        """None for a frame that only repeats the one before."""
        frame, found, time_s = look.frame, look.found, look.frame.time_s
        freeze = self._freeze.see(time_s, look.thumbnail, found)
        blinded = self._blind.see(time_s, look.thumbnail, found)
        askew = self._aim.see(time_s, look.thumbnail, blinded is not None)
        for gap in (blinded, freeze.gap, askew):
            if gap and gap.gap:
                self._gap_log.add(gap.start_s, gap.end_s, gap.gap)
        if freeze.repeat:
            return None
        crops = self._cropper.crops(frame, found)
        if crops and time_s - self._colour_checked_s >= _COLOUR_CHECK_S:
            self._colour_checked_s = time_s
            self._monochrome = is_monochrome(frame.fitted(_THUMBNAIL_PX))
        motion, self._last = self._motion(look), look
        return AnalysedFrame(
            time_s, found, crops, motion, freeze.paused_s, self._monochrome
        )

    def _motion(self, look: Look) -> Array | None:
        if self._last is None:
            return None
        scale = look.thumbnail.shape[::-1] / self._size
        vehicles = np.vstack([self._last.found.xyxy, look.found.xyxy])
        motion = camera_motion(
            self._last.thumbnail, look.thumbnail, vehicles * np.tile(scale, 2)
        )
        if motion is None:
            return None
        in_pixels: Array = motion * np.append(scale, 1) / scale[:, None]
        return in_pixels
