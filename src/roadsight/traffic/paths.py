"""A track's timed boxes, in a bounded space however long the vehicle stays."""

import numpy as np

from roadsight.records import Array

Row = tuple[float, float, float, float, float, float]
"""time_s, xyxy and score."""

MAX_ROWS = 1500
_FIRST_TOLERANCE = 0.04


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
        return np.array(self._rows)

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
