"""Which box continues which track, in one frame."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from roadsight.records import Array, Crop
from roadsight.tracking.appearance import crop_weight, likeness_evidence
from roadsight.tracking.settings import TrackerSettings
from roadsight.tracking.track import Track


def best_pairs(gains: Array) -> tuple[Array, Array]:
    """Rows and columns of the pairs with the greatest sum, none of them a loss."""
    rows, columns = linear_sum_assignment(np.maximum(gains, 0), maximize=True)
    worthwhile = gains[rows, columns] > 0
    return rows[worthwhile], columns[worthwhile]


def associate(
    fits: Array,
    tracks: Sequence[Track],
    scores: Array,
    crops: dict[int, Crop],
    previous_s: float,
    settings: TrackerSettings,
) -> tuple[Array, Array]:
    """Rows of `tracks` and of their boxes, from (tracks, boxes) `fits` of motion.

    High scores come before low ones by a handicap rather than in a round of their own,
    so that a track takes its own faint box rather than a stranger's clear one.
    """
    missed = np.array([track.seen_s < previous_s for track in tracks])
    gains = fits - (settings.match_evidence + missed * settings.miss_evidence)[:, None]
    gains -= (scores < settings.high_score) * settings.low_score_evidence
    _add_appearance(gains, tracks, crops, settings)
    return best_pairs(gains)


def _add_appearance(
    gains: Array,
    tracks: Sequence[Track],
    crops: dict[int, Crop],
    settings: TrackerSettings,
) -> None:
    """Adds to (tracks, boxes) `gains` wherever both sides have a descriptor."""
    rows = [row for row, track in enumerate(tracks) if track.descriptor is not None]
    if not rows or not crops:
        return
    known = np.array([tracks[row].descriptor for row in rows])
    cosines = known @ np.array([crop.descriptor for crop in crops.values()]).T
    weights = np.minimum.outer(
        [tracks[row].descriptor_weight for row in rows],
        [crop_weight(crop, settings) for crop in crops.values()],
    )
    gains[np.ix_(rows, list(crops))] += likeness_evidence(cosines, weights, settings)
