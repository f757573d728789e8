"""What linking needs of dated passages, as parallel arrays."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from roadsight.passages import Passage
from roadsight.records import Array
from roadsight.reid.calibration import traits

HEADINGS = 16
_TURNS = np.arange(HEADINGS) * math.tau / HEADINGS
ALIKE = np.exp(6 * (np.cos(_TURNS[:, None] - _TURNS) - 1))
"""How far vehicles of one heading speak for those of another."""


@dataclass(frozen=True, slots=True)
class Visits:
    """Times are seconds from 1970, in UTC."""

    ids: Array
    cameras: Array
    classes: Array
    first_s: Array
    middle_s: Array
    last_s: Array
    arriving: Array
    leaving: Array
    """The heading in the picture, as one of HEADINGS."""
    traits: Array
    descriptors: Array

    @classmethod
    def of(cls, passages: Iterable[Passage]) -> Self:
        """Of one or more linkable passages."""
        rows = [
            (
                each.id,
                each.camera,
                each.vehicle_class,
                *course(each),
                traits(each.attributes),
                each.descriptor,
            )
            for each in passages
        ]
        return cls(*map(np.array, zip(*rows, strict=True)))

    @classmethod
    def joined(cls, parts: Sequence[Visits]) -> Visits:
        """In order of time, whatever the order in which they were stored."""
        whole = cls(
            *(
                np.concatenate([getattr(part, column.name) for part in parts])
                for column in fields(cls)
            )
        )
        return whole[np.lexsort((whole.ids, whole.middle_s))]

    def __getitem__(self, rows: Array) -> Visits:
        return Visits(*(getattr(self, column.name)[rows] for column in fields(self)))

    def __len__(self) -> int:
        return len(self.ids)


def table(rows: Array, columns: Array, weights: Array, shape: tuple[int, int]) -> Array:
    """The sum of the weights in each cell."""
    cells = np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1])
    return cells.reshape(shape)


def is_linkable(passage: Passage) -> bool:
    return (
        passage.moved
        and passage.recording_start is not None
        and passage.descriptor is not None
        and len(passage.path) > 0
    )


def course(passage: Passage) -> tuple[float, float, float, int, int]:
    """When it was first seen, half-way and last seen; how it arrived and left."""
    start = passage.recording_start
    start_s = start.timestamp() if start else 0.0
    path = passage.path
    x, y = (path[:, 1] + path[:, 3]) / 2, (path[:, 2] + path[:, 4]) / 2
    # Progress is measured from the start, as the jitter of a wait would add length.
    reach = np.maximum.accumulate(np.hypot(x - x[0], y - y[0]))
    marks = reach[-1] * np.array([0.35, 0.5, 0.65])
    xs, ys, times_s = (np.interp(marks, reach, each) for each in (x, y, path[:, 0]))
    return (
        start_s + passage.first_seen_s,
        start_s + float(times_s[1]),
        start_s + passage.last_seen_s,
        _heading(xs[0] - x[0], ys[0] - y[0]),
        _heading(x[-1] - xs[2], y[-1] - ys[2]),
    )


def _heading(across: float, down: float) -> int:
    return round(math.atan2(down, across) / math.tau * HEADINGS) % HEADINGS
