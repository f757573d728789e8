"""Leaves one box for each vehicle."""

import cv2
import numpy as np

from roadsight import boxes
from roadsight.records import Detections

MAX_DETECTIONS = 300


def suppress(
    found: Detections, max_iou: float, merge_iou: float | None = None
) -> Detections:
    """Keeps the best of boxes that overlap, whatever their classes, best first.

    With `merge_iou`, each kept box becomes the weighted mean of those that overlap it
    by that much, which steadies its sides.
    """
    if not len(found):
        return found
    xywh = np.hstack([found.xyxy[:, :2], found.xyxy[:, 2:] - found.xyxy[:, :2]])
    rows = cv2.dnn.NMSBoxes(xywh.tolist(), found.scores.tolist(), 0, max_iou)
    kept = found[np.array(rows[:MAX_DETECTIONS], int)]
    if merge_iou is None:
        return kept
    weights = (boxes.iou(kept.xyxy, found.xyxy) >= merge_iou) * found.scores**2
    merged = weights @ found.xyxy / weights.sum(axis=1, keepdims=True)
    return Detections(merged, kept.scores, kept.class_ids)


def within(found: Detections, width: int, height: int) -> Detections:
    """Cut to the frame, without boxes that then have no size."""
    xyxy = boxes.clipped(found.xyxy.astype(np.float64), width, height)
    solid = (xyxy[:, 2:] - xyxy[:, :2]).min(axis=1) >= 1
    return Detections(xyxy, found.scores.astype(np.float64), found.class_ids)[solid]
