"""The line through a vehicle's wheels, by RANSAC."""

import math
from dataclasses import dataclass

import numpy as np

from roadsight import boxes
from roadsight.records import Array

_MAX_PAIRS = 300
"""Up to 25 wheels, every pair is tried."""
_MAX_SLOPE = math.tan(math.radians(42))
_MAX_SIZE_RATIO = 1.5
_MAX_PERSPECTIVE = 2.4
"""The nearest wheel of a vehicle, over its farthest."""


@dataclass(frozen=True, slots=True)
class Line:
    """Along a straight row of equal wheels, perspective changes both the height of
    their centres and their diameter linearly with the place across the picture."""

    height: Array
    """Slope and intercept of y over x."""
    diameter: Array
    """Slope and intercept of the diameter over x."""

    def rise(self, xyxy: Array) -> Array:
        """How far each wheel's centre is above the line, in the line's diameters."""
        x, y = boxes.centres(xyxy).T
        rises: Array = (np.polyval(self.height, x) - y) / self._diameters(x)
        return rises

    def misfit(self, xyxy: Array) -> Array:
        """How far each wheel is from the line's size: 1 at the limit."""
        ratios = diameters(xyxy) / self._diameters(boxes.centres(xyxy)[:, 0])
        misfits: Array = np.abs(np.log(ratios)) / math.log(_MAX_SIZE_RATIO)
        return misfits

    def _diameters(self, x: Array) -> Array:
        return np.maximum(np.polyval(self.diameter, x), 1e-6)


def diameters(xyxy: Array) -> Array:
    """A slant narrows a wheel, and leaves its height."""
    heights: Array = xyxy[:, 3] - xyxy[:, 1]
    return heights


def best_line(xyxy: Array, weights: Array, tolerance: float) -> Line | None:
    """The line with the most weight within `tolerance` diameters of it."""
    x, y = boxes.centres(xyxy).T
    sizes = diameters(xyxy)
    first, second = np.triu_indices(len(xyxy), 1)
    run = np.abs(x[second] - x[first])
    pairs = np.column_stack([first, second])[
        (run > 0.4 * np.minimum(sizes[first], sizes[second]))
        & (np.abs(y[second] - y[first]) <= _MAX_SLOPE * run)
        & (np.abs(np.log(sizes[first] / sizes[second])) < math.log(_MAX_PERSPECTIVE))
    ]
    if not len(pairs):
        return None
    if len(pairs) > _MAX_PAIRS:
        odds = weights[pairs].prod(axis=1) + 1e-9
        random = np.random.default_rng(0)
        pairs = random.choice(pairs, _MAX_PAIRS, replace=False, p=odds / odds.sum())

    start, end = pairs[:, :1], pairs[:, 1:]
    along = (x - x[start]) / (x[end] - x[start])
    expected = np.maximum(sizes[start] + along * (sizes[end] - sizes[start]), 1e-6)
    off = np.abs(y[start] + along * (y[end] - y[start]) - y) / expected / tolerance
    misfit = np.abs(np.log(sizes / expected)) / math.log(_MAX_SIZE_RATIO)
    inside = (off <= 1) & (misfit <= 1)
    # Of two lines that hold the same wheels, the closer fit wins.
    support = (inside * weights * (1 - 0.15 * off**2 - 0.15 * misfit**2)).sum(axis=1)
    rows = inside[support.argmax()]
    fitted = np.polyfit(
        x[rows], np.column_stack([y, sizes])[rows], 1, w=np.sqrt(weights[rows] + 1e-3)
    )
    return Line(*fitted.T)
