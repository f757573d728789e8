"""Maps points of the picture onto a flat road."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from roadsight.records import Array

Pairs = Sequence[tuple[float, float]]

EXTENTS_M = (2, 2000)
_MIN_THICKNESS = 0.02
"""A triangle's height over its longest side, below which it counts as a line."""
_MIN_HEIGHT = 0.005
_MAX_MISFIT_M, _MAX_MISFIT_SHARE = 0.3, 0.02


class Ground:
    def __init__(self, points: Pairs, metres: Pairs) -> None:
        """Raises ValueError, with the reason, where they give no sound mapping."""
        if len(points) < 4:
            raise ValueError(f"speed needs four or more points, not {len(points)}")
        self._points, road = np.array(points), np.array(metres)
        # A survey grid's coordinates run to millions.
        road = road - road.mean(axis=0)
        extent_m = float(np.ptp(road, axis=0).max())
        if not EXTENTS_M[0] <= extent_m <= EXTENTS_M[1]:
            raise ValueError(
                f"the points span {extent_m:.2g} m; give their places in metres"
            )
        for where, each, least in (
            ("picture", self._points, _MIN_HEIGHT),
            ("road", road, 0.3),
        ):
            if not _has_quadrilateral(each, least):
                raise ValueError(
                    f"too many of the points lie on one line on the {where}; "
                    "take four around a stretch of road"
                )
        self._matrix = np.diag([extent_m, extent_m, 1]) @ _fitted(
            self._points, road / extent_m
        )
        self._matrix *= np.sign(self._depths(self._points).sum())
        if (self._depths(self._points) <= 0).any():
            raise ValueError("the points fold the road over; two seem to be swapped")
        misfits_m = np.linalg.norm(self.metres(self._points) - road, axis=1)
        if misfits_m.max() > max(_MAX_MISFIT_M, _MAX_MISFIT_SHARE * extent_m):
            raise ValueError(
                f"the points disagree by up to {misfits_m.max():.1f} m, most at number "
                f"{misfits_m.argmax() + 1}; one is misplaced, or the road is not flat"
            )

    def metres(self, points: Array) -> Array:
        """(N, 2) places on the road, from points that are not beyond the horizon."""
        scaled = points @ self._matrix[:2, :2].T + self._matrix[:2, 2]
        places: Array = scaled / self._depths(points)[:, None]
        return places

    def remoteness(self, points: Array) -> Array:
        """Distance from the camera, with the farthest ground point at 1."""
        nearness = self._depths(points) / self._depths(self._points).min()
        remoteness: Array = 1 / np.maximum(nearness, 1e-9)
        return remoteness

    def _depths(self, points: Array) -> Array:
        """Inverse depths, up to a common factor: 0 on the horizon."""
        depths: Array = points @ self._matrix[2, :2] + self._matrix[2, 2]
        return depths


def _fitted(points: Array, places: Array) -> Array:
    """The least-squares homography."""
    given = np.column_stack([points, np.ones(len(points))])
    zero = np.zeros_like(given)
    equations = np.block(
        [[given, zero, -places[:, :1] * given], [zero, given, -places[:, 1:] * given]]
    )
    matrix: Array = np.linalg.svd(equations)[2][-1].reshape(3, 3)
    return matrix


def _has_quadrilateral(points: Array, least_height: float) -> bool:
    def is_thick(triple: tuple[int, ...]) -> bool:
        corners = points[list(triple)]
        sides = corners - np.roll(corners, 1, axis=0)
        longest = np.linalg.norm(sides, axis=1).max()
        twice_area = abs(np.linalg.det(sides[:2]))
        return bool(twice_area > longest * max(_MIN_THICKNESS * longest, least_height))

    indices = range(len(points))
    thick = set(filter(is_thick, combinations(indices, 3)))
    return any(
        thick.issuperset(combinations(four, 3)) for four in combinations(indices, 4)
    )
