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
_BEHIND_FOOT_SHARE, _MOST_BEHIND_FOOT_M = 0.13, 0.8
"""A box's foot is the vehicle's near side, but its sides also touch the far corners.
So it moves like a point inside the vehicle, by this share of its length: side on, that
is 4% of speed."""
_EDGE_SHARE = 0.2
"""Of its own size: the box of a long, cut-off vehicle stops short of the edge."""
_LONG_WIDTH, _LONG_WHOLE_SHARE = 0.33, 0.33
"""A box this wide, and whole for under this share of its way, is timed by its ends."""
_CHORD_ROWS = 6
"""Distance is summed over chords this long, so that a box's jitter adds little."""


def speeds_kmh(trails: Trails, ground: Ground) -> Array:
    """Distance over time, stops included; NaN where too little was seen."""
    left, _, right, foot = trails.xyxy.T
    # A side that the picture cuts no longer moves with the vehicle.
    across, down = np.maximum(_EDGE_SHARE * trails.sizes, AT_EDGE).T
    has_left, has_right = left > across, right < 1 - across
    near = ground.remoteness(trails.points) <= MAX_REMOTENESS
    near &= (foot < 1 - down) & ~trails.is_end
    whole = near & has_left & has_right

    widths = np.maximum.reduceat(trails.sizes[:, 0] * near, trails.firsts)
    whole_rows, near_rows = (
        np.bincount(trails.owners[each], minlength=len(trails))
        for each in (whole, near)
    )
    long = (widths > _LONG_WIDTH) & (whole_rows < _LONG_WHOLE_SHARE * near_rows)
    by_ends = near & long[trails.owners]
    distance_m, elapsed_s, measured_s = (
        _travel(trails, ground, trails.points[:, 0], whole & ~by_ends)
        + _travel(trails, ground, left, by_ends & has_left & (left < 1 - across))
        + _travel(trails, ground, right, by_ends & has_right & (right > across))
    )
    speeds = 3.6 * distance_m / np.maximum(elapsed_s, 1e-9)
    sound = (measured_s >= MIN_MEASURED_S) & (speeds <= MAX_KMH)
    return np.where(sound, speeds.round(1), np.nan)


def _travel(trails: Trails, ground: Ground, x: Array, usable: Array) -> Array:
    """(3, paths): metres and seconds summed over chords, and the time that they span,
    of the point at `x` on each box's foot."""
    rows = np.flatnonzero(usable)
    owners, times_s = trails.owners[rows], trails.times_s[rows]
    points = np.column_stack([x[rows], trails.xyxy[rows, 3]])
    places = ground.metres(points)
    nearer, aside = (
        ground.metres(points + step) - places for step in ((0, 1e-3), (1e-3, 0))
    )
    lengths_m = np.zeros(len(trails))
    np.maximum.at(lengths_m, owners, np.hypot(*aside.T) * trails.sizes[rows, 0] / 1e-3)
    behind_m = np.minimum(_BEHIND_FOOT_SHARE * lengths_m, _MOST_BEHIND_FOOT_M)
    places -= (behind_m[owners] / np.hypot(*nearer.T))[:, None] * nearer
    counts = np.bincount(owners, minlength=len(trails))
    lasts = np.cumsum(counts)[owners] - 1
    firsts = lasts - counts[owners] + 1

    # Chords overlap, and shorten towards the ends, so that every step is in as many.
    index = np.arange(len(rows))
    half = _CHORD_ROWS // 2
    behind, ahead = np.maximum(index - half, firsts), np.minimum(index + half, lasts)
    chords_m = np.hypot(*(places[ahead] - places[behind]).T)
    totals = np.zeros((3, len(trails)))
    totals[0] = np.bincount(owners, chords_m, len(trails))
    totals[1] = np.bincount(owners, times_s[ahead] - times_s[behind], len(trails))
    totals[2, owners] = times_s[lasts] - times_s[firsts]
    return totals
