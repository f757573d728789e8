"""Many paths laid end to end, so that a day of traffic is measured in a few steps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roadsight import boxes
from roadsight.records import Array
from roadsight.traffic.paths import AT_EDGE

_MAX_REACH_S = 1.0
_LEAVING_SIZES_A_SECOND = 0.3


@dataclass(frozen=True, slots=True)
class Passes:
    """Each time that a vehicle went over one line, or into one zone."""

    owners: Array
    times_s: Array
    inward: Array
    """For a line, whether it went forward. For a zone, whether from the outer side."""


class Trails:
    """Each path has a row more at either end. A vehicle is first and last detected a
    little inside the picture, so these carry it on to the edge that it was passing."""

    def __init__(self, paths: Sequence[Array], ended: Sequence[bool]) -> None:
        """Each path is (T, 5 or more): time_s, and xyxy in fractions."""
        lengths = np.array([len(path) for path in paths])
        self.lasts = np.cumsum(lengths + 2) - 1
        self.firsts = self.lasts - lengths - 1
        self.owners = np.repeat(np.arange(len(paths)), lengths + 2)
        sources = np.arange(len(self.owners)) - 2 * self.owners - 1
        sources[self.firsts] += 1
        sources[self.lasts] -= 1
        rows = np.concatenate(paths)[sources]
        self.times_s, self.xyxy = rows[:, 0], rows[:, 1:5]
        self.points = boxes.positions(self.xyxy)
        self.sizes = self.xyxy[:, 2:] - self.xyxy[:, :2]
        self.is_end = np.zeros(len(rows), bool)
        self.is_end[self.firsts] = self.is_end[self.lasts] = True
        closed = np.asarray(ended, bool)
        self.points[self.firsts] = self._beyond(self.firsts + 1, lengths, 1)
        after = self._beyond(self.lasts - 1, lengths, -1)
        self.points[self.lasts[closed]] = after[closed]

    def __len__(self) -> int:
        return len(self.firsts)

    def _beyond(self, ends: Array, lengths: Array, inward: int) -> Array:
        near, far = (ends + inward * np.minimum(lengths - 1, rows) for rows in (1, 3))
        step_s, elapsed_s = (
            np.abs(self.times_s[ends] - self.times_s[each])[:, None]
            for each in (near, far)
        )
        points = self.points[ends]
        velocity = (points - self.points[far]) / np.maximum(elapsed_s, 1e-9)
        next_xyxy = self.xyxy[ends] + np.tile(velocity * step_s, 2)
        leaving = np.where(
            velocity > 0, next_xyxy[:, 2:] > 1 - AT_EDGE, next_xyxy[:, :2] < AT_EDGE
        )
        leaving &= np.abs(velocity) > _LEAVING_SIZES_A_SECOND * self.sizes[ends]
        to_edge_s = np.divide(
            (velocity > 0) - points,
            velocity,
            np.full(points.shape, np.inf),
            where=leaving,
        )
        reach_s = np.minimum(to_edge_s.min(axis=1), _MAX_REACH_S) * leaving.any(axis=1)
        carried: Array = points + velocity * reach_s[:, None]
        return carried.clip(0, 1)
