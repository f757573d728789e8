"""Reads a table of boxes with labels of every attribute, as recipes/crop-labels.csv."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from roadsight.attributes.crop_net import VALUES
from roadsight.errors import InputError
from roadsight.files import read_rows
from roadsight.records import Array

_SIDES = ("left", "top", "right", "bottom")


@dataclass(frozen=True, slots=True)
class LabelledBox:
    picture: Path
    xyxy: Array
    """(4,) in fractions of the picture."""
    is_test: bool
    allowed: dict[str, Array]
    """By attribute, the values that the label leaves open: all, for an empty cell."""


def read_crop_labels(path: Path, root: Path) -> list[LabelledBox]:
    (_, header), *rows = read_rows(path) or [(1, [])]
    columns = [name.casefold() for name in header]
    for column in ("picture", *_SIDES, "part", *VALUES):
        if column not in columns:
            raise InputError(f"{path}: no column `{column}` in its first line")
    labelled = []
    for line, cells in rows:
        row = defaultdict(str, zip(columns, cells, strict=False))
        try:
            xyxy = np.array([row[side] for side in _SIDES], float)
            allowed = {name: _open_values(name, row[name]) for name in VALUES}
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from error
        is_test = row["part"].casefold() == "test"
        labelled.append(LabelledBox(root / row["picture"], xyxy, is_test, allowed))
    return labelled


def _open_values(attribute: str, cell: str) -> Array:
    names = cell.casefold().replace("|", " ").split() or list(VALUES[attribute])
    for name in set(names) - set(VALUES[attribute]):
        raise ValueError(f"{name!r} is no {attribute}")
    return np.isin(VALUES[attribute], names)
