"""Finds where paths enter a zone."""

import numpy as np

from roadsight.records import Array
from roadsight.traffic.drawing import Zone
from roadsight.traffic.trails import Passes, Trails

CLEAR_OF_ZONE = 0.75
"""A vehicle can enter again only after it was this many of its own sizes away."""
_BEYOND_EDGE = 1e-6
"""Boxes end at the picture's edge, so a zone drawn up to it must hold the edge too."""


def entries(trails: Trails, zone: Zone, middle: Array) -> Passes:
    """`middle` is the junction's, which tells a zone's outer side from its inner."""
    corners = 0.5 + (np.array(zone.points) - 0.5) * (1 + _BEYOND_EDGE)
    points, reach = trails.points, CLEAR_OF_ZONE * np.maximum(trails.sizes, 1e-6)
    around = (points > corners.min(axis=0) - reach) & (
        points < corners.max(axis=0) + reach
    )
    rows = np.flatnonzero(around[:, 0] & around[:, 1])
    inside, close = np.zeros((2, len(points)), bool)
    inside[rows], close[rows] = _placed(points[rows], reach[rows], corners)

    decided = np.flatnonzero(inside | ~close)
    owners, within = trails.owners[decided], inside[decided]
    entering = within.copy()
    entering[1:] &= ~within[:-1] | (owners[1:] != owners[:-1])
    rows = decided[entering]
    owners = trails.owners[rows]
    # One that is on its way out was first seen nearer to the middle than this; or, if
    # it was only ever seen at the zone, it ended farther off.
    firsts, lasts = trails.firsts[owners], trails.lasts[owners]
    here, first, last = np.linalg.norm(points[[rows, firsts, lasts]] - middle, axis=2)
    only_here = inside[firsts] & (inside | close)[lasts]
    leaving = (first < here) | (only_here & (last > first))
    return Passes(owners, trails.times_s[rows].round(3), ~leaving)


def _placed(points: Array, reach: Array, corners: Array) -> tuple[Array, Array]:
    """Whether each point is inside the polygon, and whether it is near a side."""
    (x, y), (reach_x, reach_y) = points.T, reach.T
    inside, close = np.zeros((2, len(points)), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (
                x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
            )
        dx, dy = (x - x0) / reach_x, (y - y0) / reach_y
        side_x, side_y = (x1 - x0) / reach_x, (y1 - y0) / reach_y
        share = ((dx * side_x + dy * side_y) / (side_x**2 + side_y**2 + 1e-12)).clip(
            0, 1
        )
        close |= (dx - share * side_x) ** 2 + (dy - share * side_y) ** 2 < 1
    return inside, close
