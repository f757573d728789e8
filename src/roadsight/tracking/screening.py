"""Boxes that are no vehicle of their own: broken ones, doubles, and parts."""

import numpy as np

from roadsight import boxes
from roadsight.records import AnalysedFrame, Array, Crop, Detections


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
