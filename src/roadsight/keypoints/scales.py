"""Each individual's size in pixels, by which its errors are divided."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from roadsight.errors import InputError, UsageError
from roadsight.keypoints.hdf5 import read_hdf5
from roadsight.keypoints.poses import Poses, individual_of, picture_name, some
from roadsight.records import Array

HORSE_PARTS = ("Nose", "Eye")
HORSE_TABLE = "Horsescale.h5"


@dataclass(frozen=True)
class Scales:
    origin: str
    """What was measured, in words."""
    pixels: dict[str, float]

    def of(self, poses: Poses) -> Array:
        """For each picture."""
        if lacking := sorted(set(poses.individuals) - self.pixels.keys()):
            raise InputError(f"{some(lacking)} has no scale by {self.origin}")
        return np.array([self.pixels[each] for each in poses.individuals])


def scales_for(
    labels: Poses,
    source: Path,
    parts: tuple[str, str] | None = None,
    table: Path | None = None,
) -> Scales:
    """With neither `parts` nor `table`, Horse-10's: its table if `source` is a folder
    that holds it, or else the distance from nose to eye."""
    if parts and table:
        raise UsageError("give --scale-parts or --scale-table, not both")
    if not parts and not table and source.is_dir():
        table = min(source.rglob(HORSE_TABLE), default=None)
    return read_scales(table) if table else measure_scales(labels, parts or HORSE_PARTS)


def measure_scales(labels: Poses, parts: tuple[str, str]) -> Scales:
    """The median distance between two parts, over the pictures that show both."""
    first, second = map(labels.column, parts)
    if first is None or second is None or first == second:
        raise UsageError(
            f"the scale cannot be from {parts[0]} to {parts[1]}; "
            f"give --scale-parts two of: {', '.join(labels.parts)}"
        )
    distances = np.linalg.norm(labels.xy[:, first] - labels.xy[:, second], axis=1)
    origin = f"the median distance from {parts[0]} to {parts[1]}"
    return Scales(origin, _medians(labels.individuals, distances))


def read_scales(path: Path) -> Scales:
    """A table like Horsescale.h5: one column, and a row for each picture."""
    rows, columns, values = read_hdf5(path)
    if len(columns) != 1:
        raise InputError(f"{path}: a table of scales has 1 column, not {len(columns)}")
    individuals = (individual_of(picture_name("/".join(row))) for row in rows)
    return Scales(path.name, _medians(individuals, values[:, 0]))


def _medians(individuals: Iterable[str], lengths: Array) -> dict[str, float]:
    measured = defaultdict(list)
    for individual, length in zip(individuals, lengths, strict=True):
        if np.isfinite(length):
            measured[individual].append(length)
    medians = {name: float(np.median(each)) for name, each in measured.items()}
    return {name: median for name, median in medians.items() if median > 0}
