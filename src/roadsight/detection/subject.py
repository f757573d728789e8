"""Finds the vehicle that a user's picture is about."""

from dataclasses import dataclass

import cv2
import numpy as np

from roadsight import boxes
from roadsight.detection.cropping import cut
from roadsight.detection.detector import Detector
from roadsight.records import Array, Detections
from roadsight.video.frame import BLANK, StillFrame

MIN_SCORE = 0.35
_SCENE_FROM_PX = 160
"""A picture with no longer side is a crop."""
_FILLS_IOU = 0.55
_STAGE_PX, _SHOWN_PX = 320, 128


@dataclass(frozen=True, slots=True)
class Candidate:
    picture: Array
    """As the crop net takes it."""
    xyxy: tuple[float, ...]
    class_id: int | None
    """None for the whole picture."""


def candidates(picture: Array, detector: Detector) -> list[Candidate]:
    """The vehicles of a scene, the most prominent first; or else the whole picture,
    where that is one vehicle or shows none."""
    frame = StillFrame(picture)
    whole = [Candidate(picture, (0, 0, frame.width, frame.height), None)]
    if max(picture.shape) <= _SCENE_FROM_PX or _is_filled(frame, detector):
        return whole
    found = detector(frame, MIN_SCORE)
    found = found[np.argsort(-boxes.areas(found.xyxy) * found.scores**2, kind="stable")]
    if not len(found) or _fills(found[:1], whole[0].xyxy):
        return whole
    return [
        Candidate(cut(frame, xyxy), tuple(xyxy.round(1).tolist()), int(class_id))
        for xyxy, class_id in zip(found.xyxy, found.class_ids, strict=True)
    ]


def _is_filled(frame: StillFrame, detector: Detector) -> bool:
    """Seen from afar, a crop is one vehicle, whatever its close-up parts look like."""
    small = frame.fitted(_SHOWN_PX)
    height, width = small.shape[:2]
    left, top = (_STAGE_PX - width) // 2, (_STAGE_PX - height) // 2
    borders = (top, _STAGE_PX - height - top, left, _STAGE_PX - width - left)
    stage = cv2.copyMakeBorder(small, *borders, cv2.BORDER_CONSTANT, value=BLANK)
    found = detector(StillFrame(stage), MIN_SCORE)
    return _fills(found, (left, top, left + width, top + height))


def _fills(found: Detections, xyxy: tuple[float, ...]) -> bool:
    return bool((boxes.iou(found.xyxy, np.array([xyxy])) >= _FILLS_IOU).any())
