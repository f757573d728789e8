"""Scores a detector against labelled pictures."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from roadsight import boxes
from roadsight.detection.labels import LabelledPicture
from roadsight.records import Array, Detections

MIN_SCORE = 0.05
NEAR_SIDE = 0.04
"""A near vehicle's side, as a share of the picture's width. Labels of far vehicles
are often incomplete."""


@dataclass(frozen=True)
class DetectionScores:
    """Percentages, with all vehicle classes as one; None where no label counts."""

    pictures: int
    vehicles: int
    ap50: float | None
    ap50_near: float | None
    class_accuracy: float | None
    """Of the found vehicles whose label names a class."""


def score_detections(
    results: Iterable[tuple[LabelledPicture, Detections, tuple[int, int]]],
) -> DetectionScores:
    """Each result is a picture's labels, what was found, and its width and height."""
    every, near = _Ranking(), _Ranking()
    right_class: list[bool] = []
    pictures = 0
    for labelled, found, (width, height) in results:
        pictures += 1
        found = found[np.argsort(-found.scores, kind="stable")]
        labels = labelled.xyxy * ([width, height] * 2)
        known = labelled.classes.any(axis=1)
        matches = _match(found.xyxy, labels[known])
        excused = _is_excused(found.xyxy, labels[~known])
        for ranking, least_area in ((every, 0), (near, (NEAR_SIDE * width) ** 2)):
            counted = np.append(boxes.areas(labels[known]) >= least_area, False)
            false = (matches < 0) & ~excused & (boxes.areas(found.xyxy) >= least_area)
            ranking.add(
                found.scores[counted[matches]], found.scores[false], counted.sum()
            )
        allowed = labelled.classes[known][matches[matches >= 0]]
        right = allowed[np.arange(len(allowed)), found.class_ids[matches >= 0]]
        right_class += right[~allowed.all(axis=1)].tolist()
    return DetectionScores(
        pictures,
        every.wanted,
        every.average_precision(),
        near.average_precision(),
        round(100 * float(np.mean(right_class)), 1) if right_class else None,
    )


def mistakes(labelled: LabelledPicture, xyxy: Array) -> tuple[Array, Array]:
    """The labels that were missed and the boxes that are false. `xyxy` is in fractions
    of the picture, best first."""
    known = labelled.classes.any(axis=1)
    matches = _match(xyxy, labelled.xyxy[known])
    false = (matches < 0) & ~_is_excused(xyxy, labelled.xyxy[~known])
    return np.delete(labelled.xyxy[known], matches[matches >= 0], axis=0), xyxy[false]


def _is_excused(xyxy: Array, ignored: Array) -> Array:
    excused: Array = (boxes.covered_share(xyxy, ignored) > 0.5).any(axis=1)
    return excused


def _match(found: Array, labels: Array) -> Array:
    """For each box, best first, the label that it takes, or -1."""
    overlaps = boxes.iou(found, labels)
    matches = np.full(len(found), -1)
    for index, row in enumerate(overlaps):
        if row.max(initial=0) >= 0.5:
            matches[index] = row.argmax()
            overlaps[:, matches[index]] = 0
    return matches


class _Ranking:
    def __init__(self) -> None:
        self.wanted = 0
        self._hits: list[float] = []
        self._false: list[float] = []

    def add(self, hits: Array, false: Array, wanted: int) -> None:
        self._hits += hits.tolist()
        self._false += false.tolist()
        self.wanted += int(wanted)

    def average_precision(self) -> float | None:
        if not self.wanted:
            return None
        # Of equal scores, the false ones come first.
        order = np.argsort(-np.array(self._false + self._hits), kind="stable")
        hits = order >= len(self._false)
        precision = hits.cumsum() / np.arange(1, len(hits) + 1)
        envelope = np.maximum.accumulate(precision[::-1])[::-1]
        return round(100 * float(envelope[hits].sum()) / self.wanted, 1)
