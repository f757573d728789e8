"""A track's timed boxes, in a bounded space however long the vehicle stays."""

from dataclasses import dataclass, field

import numpy as np

from roadsight.records import Array

Row = tuple[float, float, float, float, float, float]
"""time_s, xyxy and score."""

MAX_ROWS = 1500
_FIRST_TOLERANCE = 0.04
MIN_MOVEMENT = 0.5
"""In the vehicle's own sizes."""
AT_EDGE = 0.01


@dataclass(slots=True)
class PathLog:
    """Of a run of boxes that stand in one place, it keeps the first and the last."""

    kept: list[Row] = field(default_factory=list)
    tolerance: float = _FIRST_TOLERANCE

    def add(self, row: Row) -> None:
        self._append(row)
        while len(self.kept) > MAX_ROWS:
            self.tolerance *= 1.5
            rows, self.kept = self.kept, []
            for each in rows:
                self._append(each)

    def rows(self) -> Array:
        """With boxes as precise as a store keeps them, so that a recount agrees."""
        rows = np.array(self.kept)
        rows[:, 1:] = rows[:, 1:].astype(np.float32)
        return rows

    def _append(self, row: Row) -> None:
        rows = self.kept
        if (
            len(rows) >= 2
            and self._near(rows[-2], rows[-1])
            and self._near(rows[-2], row)
        ):
            rows[-1] = row
        else:
            rows.append(row)

    def _near(self, anchor: Row, row: Row) -> bool:
        across = self.tolerance * (anchor[3] - anchor[1])
        down = self.tolerance * (anchor[4] - anchor[2])
        return all(
            abs(row[edge] - anchor[edge]) <= reach
            for edge, reach in zip((1, 2, 3, 4), (across, down) * 2, strict=True)
        )


def has_moved(path: Array) -> bool:
    """Whether the vehicle itself went somewhere. A box that only jitters, or that
    shrinks on one side behind other traffic, keeps a side where it was."""
    xyxy = path[:, 1:5]
    sizes = np.median(xyxy[:, 2:] - xyxy[:, :2], axis=0)
    for reference in (xyxy[0], xyxy[-1]):
        shifts = (xyxy - reference).reshape(-1, 2, 2)
        both_sides = np.maximum(shifts.min(axis=1), -shifts.max(axis=1))
        # The picture's edge holds one side still; a long vehicle's are cut in turn.
        cut = ((xyxy[:, :2] < AT_EDGE) | (xyxy[:, 2:] > 1 - AT_EDGE)).all(axis=0)
        one_side = np.abs(shifts).max(axis=1) * cut / 2
        if (np.maximum(both_sides, one_side) > MIN_MOVEMENT * sizes).any():
            return True
    return False
