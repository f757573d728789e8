"""A box for every frame of a track, from the frames in which it was sighted."""

from collections.abc import Sequence

import numpy as np

from roadsight.records import Array, Sighting
from roadsight.tracking.motion import sizes

_SAME_TIME_S = 1e-6


def boxes_at(
    sightings: Sequence[Sighting], times_s: Array
) -> tuple[Array, Array, Array]:
    """One track's boxes at those of the sorted `times_s` that its sightings span.

    Returns (K,) indices into `times_s`, (K, 4) xyxy boxes and (K,) scores. Between
    sightings the vehicle keeps its speed on the road, so it covers more pixels where
    it looks larger.
    """
    if not sightings:
        return np.zeros(0, np.int64), np.zeros((0, 4)), np.zeros(0)
    known_s = np.array([sighting.time_s for sighting in sightings])
    known = np.array([sighting.xyxy for sighting in sightings], float)
    span_s = [known_s[0] - _SAME_TIME_S, known_s[-1] + _SAME_TIME_S]
    indices = np.arange(*np.searchsorted(times_s, span_s))
    wanted_s = np.asarray(times_s)[indices]
    # Distance, and each edge times distance, are linear in time under perspective.
    distances = 1 / sizes(known)
    edges = [np.interp(wanted_s, known_s, edge * distances) for edge in known.T]
    xyxy = np.stack(edges, axis=1) / np.interp(wanted_s, known_s, distances)[:, None]
    scores = np.interp(wanted_s, known_s, [sighting.score for sighting in sightings])
    return indices, xyxy, scores
