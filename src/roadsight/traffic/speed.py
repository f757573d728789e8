"""Each vehicle's speed over the part of the road that the ground points cover."""

import numpy as np

from roadsight.records import Array
from roadsight.traffic.ground import Ground
from roadsight.traffic.paths import AT_EDGE
from roadsight.traffic.trails import Trails

MAX_REMOTENESS = 1.1
"""Beyond the farthest ground point, a pixel's error soon becomes metres."""
MIN_MEASURED_S = 0.25
MAX_KMH = 300
_BEHIND_FOOT_M = 0.5
"""A box's foot is the vehicle's near side, but its sides also touch the far corners.
So its middle moves like a point inside the vehicle: side on, that is 3% of speed."""
_EDGE_SHARE = 0.2
"""Of its own size: the box of a long, cut-off vehicle stops short of the edge."""
_CHORD_ROWS = 6
"""Distance is summed over chords this long, so that a box's jitter adds little."""


def speeds_kmh(trails: Trails, ground: Ground) -> Array:
    """Distance over time, stops included; NaN where too little was seen."""
    xyxy = trails.xyxy
    # A box that the picture cuts at its foot or side no longer moves with the vehicle.
    margins = np.maximum(_EDGE_SHARE * trails.sizes, AT_EDGE)
    whole = (xyxy[:, 0] > margins[:, 0]) & (xyxy[:, 2:] < 1 - margins).all(axis=1)
    near = ground.remoteness(trails.points) <= MAX_REMOTENESS
    rows = np.flatnonzero(whole & near & ~trails.is_end)
    owners, times_s = trails.owners[rows], trails.times_s[rows]
    places = ground.metres(trails.points[rows])
    nearer = ground.metres(trails.points[rows] + (0, 1e-3)) - places
    places -= _BEHIND_FOOT_M * nearer / np.linalg.norm(nearer, axis=1, keepdims=True)
    firsts = np.searchsorted(owners, owners)
    lasts = np.searchsorted(owners, owners, "right") - 1

    # Chords overlap, and shorten towards the ends, so that every step is in as many.
    index = np.arange(len(rows))
    half = _CHORD_ROWS // 2
    behind, ahead = np.maximum(index - half, firsts), np.minimum(index + half, lasts)
    chords_m = np.linalg.norm(places[ahead] - places[behind], axis=1)
    distance_m = np.bincount(owners, chords_m, len(trails))
    elapsed_s = np.bincount(owners, times_s[ahead] - times_s[behind], len(trails))
    measured_s = np.zeros(len(trails))
    measured_s[owners] = times_s[lasts] - times_s[firsts]
    speeds = 3.6 * distance_m / np.maximum(elapsed_s, 1e-9)
    sound = (measured_s >= MIN_MEASURED_S) & (speeds <= MAX_KMH)
    return np.where(sound, speeds.round(1), np.nan)
