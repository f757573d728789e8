"""Boxes that are no vehicle of their own: broken ones, doubles, and parts."""

import numpy as np

from roadsight import boxes
from roadsight.records import VEHICLE_CLASSES, AnalysedFrame, Array, Crop, Detections

IS_LONG = np.isin(VEHICLE_CLASSES, ["bus", "truck"])
_PART_INSIDE = 0.85
_PART_HEIGHT = 0.7


def screened(
    frame: AnalysedFrame, duplicate_iou: float
) -> tuple[Detections, dict[int, Crop], Array]:
    """The frame's usable boxes, their crops by new row, and their (N, N) overlaps.
    A double gives its crop to the box that stays."""
    found, crops = frame.detections, frame.crops
    xyxy = np.asarray(found.xyxy, float)
    found = Detections(xyxy, np.asarray(found.scores, float), found.class_ids)
    usable = np.isfinite(xyxy.sum(axis=1) + found.scores)
    usable &= (xyxy[:, 2] > xyxy[:, 0]) & (xyxy[:, 3] > xyxy[:, 1])
    if not usable.all():
        found, crops = _kept(found, crops, usable)
    overlaps = boxes.iou(found.xyxy, found.xyxy)
    doubles = overlaps >= duplicate_iou
    if np.count_nonzero(doubles) <= len(found):
        return found, crops, overlaps

    crops = dict(crops)
    keep = np.zeros(len(found), bool)
    for row in np.argsort(-found.scores, kind="stable").tolist():
        better = np.flatnonzero(doubles[row] & keep)
        keep[row] = len(better) == 0
        if len(better) and row in crops:
            crops.setdefault(int(better[0]), crops[row])
    return *_kept(found, crops, keep), overlaps[np.ix_(keep, keep)]


def _kept(
    found: Detections, crops: dict[int, Crop], keep: Array
) -> tuple[Detections, dict[int, Crop]]:
    rows = enumerate(np.flatnonzero(keep).tolist())
    return found[keep], {new: crops[old] for new, old in rows if old in crops}


def parts_of_long_vehicles(
    found: Detections, expected: Array, class_ids: Array
) -> Array:
    """(N,) whether each box is a piece of a tracked bus or truck, as when a pole cuts
    it in two. `expected` and `class_ids` describe the tracks."""
    parts = IS_LONG[found.class_ids]
    if parts.any():
        wholes = expected[IS_LONG[class_ids]]
        inside = boxes.covered_share(found.xyxy, wholes) > _PART_INSIDE
        heights = found.xyxy[:, 3] - found.xyxy[:, 1]
        as_tall = heights[:, None] > _PART_HEIGHT * (wholes[:, 3] - wholes[:, 1])
        parts &= (inside & as_tall).any(axis=1)
    return parts
