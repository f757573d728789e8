"""A track's timed boxes, in a bounded space however long the vehicle stays."""

import numpy as np

from roadsight.records import Array

Row = tuple[float, float, float, float, float, float]
"""time_s, xyxy and score."""

MAX_ROWS = 1500
_FIRST_TOLERANCE = 0.04
MIN_MOVEMENT = 0.5
"""In the vehicle's own sizes."""
AT_EDGE = 0.01


class PathLog:
    """Of a run of boxes that stand in one place, it keeps the first and the last."""

    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._tolerance = _FIRST_TOLERANCE

    def add(self, row: Row) -> None:
        self._append(row)
        while len(self._rows) > MAX_ROWS:
            self._tolerance *= 1.5
            rows, self._rows = self._rows, []
            for each in rows:
                self._append(each)

    def rows(self) -> Array:
        """With boxes as precise as a store keeps them, so that a recount agrees."""
        rows = np.array(self._rows)
        rows[:, 1:] = rows[:, 1:].astype(np.float32)
        return rows

    def _append(self, row: Row) -> None:
        rows = self._rows
        if (
            len(rows) >= 2
            and self._near(rows[-2], rows[-1])
            and self._near(rows[-2], row)
        ):
            rows[-1] = row
        else:
            rows.append(row)

    def _near(self, anchor: Row, row: Row) -> bool:
        across = self._tolerance * (anchor[3] - anchor[1])
        down = self._tolerance * (anchor[4] - anchor[2])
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
