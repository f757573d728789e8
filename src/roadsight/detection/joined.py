"""The `accurate` detector: our net at several scales, joined with DETR."""

from collections.abc import Sequence

import numpy as np

from roadsight import boxes
from roadsight.detection.detr import DetrDetector
from roadsight.detection.heatmap import HeatmapDetector
from roadsight.detection.suppression import suppress
from roadsight.records import Array, Detections
from roadsight.video.frame import Frame

_FLOOR = 0.05
_SAME_VEHICLE_IOU = 0.55
DETR_WEIGHT = 0.35
"""DETR's say in the score of a large vehicle."""
DETR_SIDES = (0.015, 0.05)
"""Its say grows from nothing to full between these sizes, as shares of the frame's
width: it loses far vehicles."""


class JoinedDetector:
    def __init__(
        self, ours: Sequence[HeatmapDetector], detr: DetrDetector | None
    ) -> None:
        self._ours = ours
        self._detr = detr
        self.id = "+".join(each.id for each in (*ours, detr) if each)

    def __call__(self, frame: Frame, min_score: float) -> Detections:
        found = averaged([detector(frame, _FLOOR) for detector in self._ours])
        if self._detr:
            found = with_detr(found, self._detr(frame, 0.3), frame.width)
        return found[found.scores >= min_score]


def averaged(opinions: Sequence[Detections]) -> Detections:
    """Each vehicle once, with the mean of the scores that it was given."""
    found = suppress(Detections.joined(opinions), 0.5, merge_iou=_SAME_VEHICLE_IOU)
    scores = np.mean([_support(found, opinion) for opinion in opinions], axis=0)
    return _best_first(found, scores)


def with_detr(ours: Detections, detr: Detections, frame_width: int) -> Detections:
    # DETR's scores crowd towards 1; this spreads them as ours are.
    detr = Detections(detr.xyxy, detr.scores**4, detr.class_ids)
    overlaps = boxes.iou(detr.xyxy, ours.xyxy).max(axis=1, initial=0)
    found = Detections.joined([ours, detr[overlaps < _SAME_VEHICLE_IOU]])
    sides = np.sqrt(boxes.areas(found.xyxy)) / frame_width
    say = np.interp(sides, DETR_SIDES, (0, DETR_WEIGHT))
    scores = (1 - say) * _support(found, ours) + say * _support(found, detr)
    return suppress(_best_first(found, scores), 0.55)


def _support(found: Detections, opinion: Detections) -> Array:
    same = boxes.iou(found.xyxy, opinion.xyxy) >= _SAME_VEHICLE_IOU
    scores: Array = (same * opinion.scores).max(axis=1, initial=0)
    return scores


def _best_first(found: Detections, scores: Array) -> Detections:
    return Detections(found.xyxy, scores, found.class_ids)[
        np.argsort(-scores, kind="stable")
    ]
