"""Labels one camera's pictures, by its tracks and by two teachers.

The detector at several scales knows far vehicles, and DETR is a second opinion whose
errors are its own. What neither the tracks nor DETR ever bear out is scenery.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from os import cpu_count

import numpy as np

from roadsight import boxes
from roadsight.detection.classes import ANY_VEHICLE, possible_classes
from roadsight.detection.detector import Detector
from roadsight.detection.labels import LabelledPicture
from roadsight.detection.suppression import suppress
from roadsight.files import read_picture
from roadsight.records import Array, Detections
from roadsight.training.adapt.moments import Moment
from roadsight.video.frame import StillFrame

_FAINT, _UNSURE, _SURE = 0.12, 0.25, 0.45
"""Of our net's scores: the least that another witness can bear out, the least that is
not taken for background, and the least that is a label by itself."""
_DETR_UNSURE, _DETR_SURE = 0.6, 0.9
_SAME_VEHICLE_IOU = 0.5
_SAME_PLACE_IOU = 0.3
_DETR_SEES_SIDE = 0.03
"""As a share of the picture. Its silence on a smaller box says nothing."""


@dataclass(frozen=True, slots=True)
class Opinions:
    """On one picture, in fractions of it."""

    ours: Detections
    detr: Detections


def ask(moments: Sequence[Moment], ours: Detector, detr: Detector) -> list[Opinions]:
    def opinions(moment: Moment) -> Opinions:
        frame = StillFrame(read_picture(moment.path))
        sides = [frame.width, frame.height] * 2
        answers = ours(frame, _FAINT), detr(frame, _DETR_UNSURE)
        return Opinions(*(replace(each, xyxy=each.xyxy / sides) for each in answers))

    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(opinions, moments))


def labelled(
    moments: Sequence[Moment], opinions: Sequence[Opinions]
) -> list[LabelledPicture]:
    places = np.vstack(
        [each.moving.xyxy for each in moments] + [each.detr.xyxy for each in opinions]
    )
    return [_labels(*each, places) for each in zip(moments, opinions, strict=True)]


def _labels(moment: Moment, opinions: Opinions, places: Array) -> LabelledPicture:
    """`places` are all the boxes in which a vehicle was ever borne out."""
    ours, detr, moving = opinions.ours, opinions.detr, moment.moving
    small = boxes.areas(ours.xyxy) < _DETR_SEES_SIDE**2
    on_road = _meets(ours.xyxy, places, _SAME_PLACE_IOU)
    borne_out = _meets(
        ours.xyxy, np.vstack([moving.xyxy, detr.xyxy]), _SAME_VEHICLE_IOU
    )
    sure = _distinct(
        ours[borne_out | on_road & (ours.scores >= _SURE)],
        moving[moving.scores >= _SURE],
        detr[detr.scores >= _DETR_SURE],
    )
    suspected = ours.xyxy[(on_road | small) & (ours.scores >= _UNSURE)]
    unsure = np.vstack([suspected, moving.xyxy, detr.xyxy])
    unsure = unsure[~_meets(unsure, sure, _SAME_VEHICLE_IOU)]
    is_label = np.arange(len(sure) + len(unsure)) < len(sure)
    classes = is_label[:, None] & possible_classes(ANY_VEHICLE)
    # A track's class was decided from all its views; one picture's is not taught.
    rows, tracks = np.nonzero(boxes.iou(sure, moving.xyxy) >= _SAME_VEHICLE_IOU)
    classes[rows] = np.eye(classes.shape[1], dtype=bool)[moving.class_ids[tracks]]
    return LabelledPicture(moment.path, np.vstack([sure, unsure]), classes)


def _meets(xyxy: Array, others: Array, least_iou: float) -> Array:
    met: Array = boxes.iou(xyxy, others).max(axis=1, initial=0) >= least_iou
    return met


def _distinct(*witnesses: Detections) -> Array:
    """Each witness adds the vehicles that those before it have no box on."""
    known = np.zeros((0, 4))
    for found in witnesses:
        xyxy = suppress(found, _SAME_VEHICLE_IOU).xyxy
        inside = boxes.covered_share(xyxy, known).max(axis=1, initial=0) > 0.7
        known = np.vstack([known, xyxy[~inside & ~_meets(xyxy, known, 0.35)]])
    return known
