"""Finds where paths cross a line."""

import numpy as np

from roadsight.records import Array
from roadsight.traffic.drawing import Line
from roadsight.traffic.trails import Passes, Trails

CLEAR_OF_LINE = 0.6
"""A vehicle can cross again only after it was this many of its own sizes away."""
MIN_TRAVEL = 0.3
"""And a crossing takes it at least this many sizes across the line."""


def forward_of(line: Line) -> Array:
    """The unit vector in which the line is crossed forward."""
    across, down = np.subtract(line.points[1], line.points[0])
    normal: Array = np.array([-down, across]) / np.hypot(across, down)
    return normal


def crossings(trails: Trails, line: Line) -> Passes:
    start, end = np.array(line.points)
    normal = forward_of(line)
    distances = (trails.points - start) @ normal
    extents = trails.sizes @ np.abs(normal)
    ahead = distances > 0
    clear = np.flatnonzero(
        (np.abs(distances) > CLEAR_OF_LINE * extents) | trails.is_end
    )
    first, last = clear[:-1], clear[1:]
    changed = (ahead[first] != ahead[last]) & (
        trails.owners[first] == trails.owners[last]
    )
    first, last = first[changed], last[changed]
    owners = trails.owners[last]
    highest, lowest = (
        each.reduceat(distances, trails.firsts) for each in (np.maximum, np.minimum)
    )
    far = (highest - lowest)[owners] >= MIN_TRAVEL * np.minimum(
        extents[first], extents[last]
    )

    # A box that jitters on the line is over it when it leaves.
    flips = np.flatnonzero(ahead[:-1] != ahead[1:])
    step = flips[np.searchsorted(flips, last) - 1]
    share = distances[step] / (distances[step] - distances[step + 1])
    before, after = trails.points[step], trails.points[step + 1]
    along = (before + share[:, None] * (after - before) - start) @ (end - start)
    # Half open, so that lines laid end to end never both count.
    counted = far & (along >= 0) & (along < (end - start) @ (end - start))
    times_s = trails.times_s[step] + share * (
        trails.times_s[step + 1] - trails.times_s[step]
    )
    return Passes(owners[counted], times_s[counted].round(3), ahead[last][counted])
