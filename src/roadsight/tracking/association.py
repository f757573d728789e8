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


def add_appearance(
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


def associate(
    gains: Array, scores: Array, settings: TrackerSettings
) -> tuple[Array, Array]:
    """Matches high scores, then low ones with the tracks that are left."""
    low = scores < settings.high_score
    return best_pairs(gains - low * settings.low_score_evidence)
