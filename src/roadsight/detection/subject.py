"""Finds the vehicle that a user's picture is about."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from roadsight import boxes
from roadsight.detection.cropping import cut
from roadsight.detection.detector import Detector
from roadsight.detection.suppression import within
from roadsight.records import VEHICLE_CLASSES, Array, Detections
from roadsight.video.frame import BLANK, StillFrame

MIN_SCORE = 0.35
_SCENE_FROM_PX = 160
"""A picture with no longer side is a crop."""
_FILLS_SHARE, _LARGE_SHARE = 0.55, 0.04
_LONG_ASPECT = 1.5
_LONG_CLASSES = [VEHICLE_CLASSES.index(name) for name in ("van", "bus", "truck")]
_CROP_SHOWN_PX, _SCENE_SHOWN_PX, _BORDER_PX = 96, 192, 32


@dataclass(frozen=True, slots=True)
class Candidate:
    picture: Array
    """As the crop net takes it."""
    xyxy: tuple[float, ...]
    class_id: int | None
    """None for the whole picture."""


@dataclass(frozen=True, slots=True)
class Subject:
    xyxy: Array
    class_id: int | None
    """None for the whole picture."""
    detected: bool


def subject_of(picture: Array, detector: Detector) -> Subject:
    """The most prominent vehicle, with its trailers; or else the whole picture."""
    frame = StillFrame(picture)
    whole = np.array([0, 0, frame.width, frame.height], float)
    found = _vehicles(frame, detector)
    if found is None or not len(found):
        return Subject(whole, None, found is None)
    return Subject(_with_pieces(found), int(found.class_ids[0]), True)


def candidates(picture: Array, detector: Detector) -> list[Candidate]:
    """The vehicles of a scene, the most prominent first; or else the whole picture,
    where that is one vehicle or shows none."""
    frame = StillFrame(picture)
    if not (found := _vehicles(frame, detector)):
        return [Candidate(picture, (0, 0, frame.width, frame.height), None)]
    return [
        Candidate(cut(frame, xyxy), tuple(xyxy.round(1).tolist()), int(class_id))
        for xyxy, class_id in zip(found.xyxy, found.class_ids, strict=True)
    ]


def _vehicles(frame: StillFrame, detector: Detector) -> Detections | None:
    """The most prominent first, or None where the picture is a crop."""
    if max(frame.width, frame.height) <= _SCENE_FROM_PX:
        return None
    # Seen from afar, a crop is one vehicle, whatever its close-up parts look like.
    if _fills(_from_afar(frame, detector, _CROP_SHOWN_PX), frame):
        return None
    large = _from_afar(frame, detector, _SCENE_SHOWN_PX)
    large = large[boxes.areas(large.xyxy) > _LARGE_SHARE * frame.width * frame.height]
    found = Detections.joined([detector(frame, MIN_SCORE), large])
    found = found[np.argsort(-boxes.areas(found.xyxy) * found.scores**2, kind="stable")]
    found = found[~np.tril(boxes.iou(found.xyxy, found.xyxy) > 0.5, -1).any(axis=1)]
    return None if _fills(found[:1], frame) else found


def _with_pieces(found: Detections) -> Array:
    """The first box, with others of the same long vehicle: those that overlap it and
    stand on the same ground."""
    xyxy = found.xyxy
    joined: Array = xyxy[0]
    height = joined[3] - joined[1]
    if joined[2] - joined[0] < _LONG_ASPECT * height:
        return joined
    level = np.abs(xyxy[:, 3] - joined[3]) < 0.2 * height
    level &= np.abs(xyxy[:, 1] - joined[1]) < 0.4 * height
    level &= np.isin(found.class_ids, _LONG_CLASSES) & (
        found.class_ids[0] in _LONG_CLASSES
    )
    for _ in range(2):
        shared = boxes.covered_share(xyxy, joined[None])[:, 0]
        joined = hull(np.vstack([joined, xyxy[level & (shared > 0.2)]]))
    return joined


def _from_afar(frame: StillFrame, detector: Detector, side_px: int) -> Detections:
    """A detector of road cameras' vehicles misses one that spans its picture."""
    small = frame.fitted(side_px)
    height, width = small.shape[:2]
    borders = (_BORDER_PX, _BORDER_PX, _BORDER_PX, _BORDER_PX)
    stage = cv2.copyMakeBorder(small, *borders, cv2.BORDER_CONSTANT, value=BLANK)
    found = detector(StillFrame(stage), MIN_SCORE)
    scale = np.tile([frame.width / width, frame.height / height], 2)
    found = replace(found, xyxy=(found.xyxy - _BORDER_PX) * scale)
    return within(found, frame.width, frame.height)


def _fills(found: Detections, frame: StillFrame) -> bool:
    least = _FILLS_SHARE * frame.width * frame.height
    return bool((boxes.areas(found.xyxy) >= least).any())


def hull(xyxy: Array) -> Array:
    """(4,) the box round them all."""
    return np.concatenate([xyxy[:, :2].min(axis=0), xyxy[:, 2:].max(axis=0)])
