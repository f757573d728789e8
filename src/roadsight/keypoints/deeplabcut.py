"""DeepLabCut's tables of labels and predictions, in CSV and HDF5."""

import csv
import math
import re
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

import numpy as np

from roadsight.errors import InputError
from roadsight.files import read_rows
from roadsight.keypoints import hdf5
from roadsight.keypoints.poses import Poses, picture_name, some
from roadsight.records import Array

SCORER = "roadsight"
_LEVELS = ("scorer", "bodyparts", "coords")
_MAX_HEADER_ROWS = 50
_COORDS = ("x", "y", "likelihood")
_MISSING = frozenset({"", "nan", "na", "n/a", "#n/a", "null", "none", "-"})
_FORMULA = re.compile(r"^(?=[=+\-@])")
_ESCAPED_FORMULA = re.compile(r"^'(?=[=+\-@])")


def read_table(path: Path) -> Poses:
    is_hdf5 = path.suffix.lower() in hdf5.SUFFIXES
    rows, columns, values = hdf5.read_hdf5(path) if is_hdf5 else _read_csv(path)
    if not columns or min(map(len, columns)) < 2:
        raise InputError(f"{path}: no column is the x or y of a body part")
    if np.isinf(values).any():
        raise InputError(f"{path}: a coordinate is infinite")
    animals = sorted({each[1] for each in columns if len(each) == 4} - {"single"})
    if len(animals) > 1:
        raise InputError(
            f"{path}: has several individuals in a picture ({some(animals)}); "
            "keypoints takes one"
        )
    places: dict[tuple[str, str], int] = {}
    for index, (*_, part, coord) in enumerate(columns):
        key = (normalize("NFC", part), coord.casefold())
        if places.setdefault(key, index) != index:
            raise InputError(f"{path}: two columns hold the {coord} of {part}")
    parts = tuple(dict.fromkeys(part for part, _ in places))
    for part in parts:
        if (part, "x") not in places or (part, "y") not in places:
            raise InputError(f"{path}: {part} needs a column of x and one of y")
    xy = values[:, [[places[part, "x"], places[part, "y"]] for part in parts]]
    xy[np.isnan(xy).any(axis=2)] = np.nan
    return Poses(parts, tuple(picture_name("/".join(row)) for row in rows), xy)


def _read_csv(path: Path) -> hdf5.Sheet:
    lines = [
        (number, [_ESCAPED_FORMULA.sub("", cell) for cell in cells])
        for number, cells in read_rows(path)
    ]
    header: dict[str, list[str]] = {}
    for top, (_, cells) in enumerate(lines[:_MAX_HEADER_ROWS], 1):
        header[next(filter(None, cells)).casefold()] = cells
        if "coords" in header:
            del lines[:top]
            break
    if "bodyparts" not in header or "coords" not in header:
        raise InputError(
            f"{path}: not DeepLabCut's table, whose first rows start with "
            + ", ".join(_LEVELS)
        )
    coords = header["coords"]
    kept = [at for at, word in enumerate(coords) if word.casefold() in _COORDS]
    if not kept:
        raise InputError(f"{path}: no column is the x or y of a body part")
    width = len(coords)

    def filled(level: str) -> list[str]:
        """A spreadsheet's merged cells hold their word in the first alone."""
        words = [""]
        for cell in header.get(level, []) + [""] * width:
            words.append(cell or words[-1])
        return words[1:]

    animals, parts = filled("individuals"), filled("bodyparts")
    decimal_comma = not any("." in cell for _, row in lines for cell in row[kept[0] :])
    names, values = [], []
    for number, cells in lines:
        place = f"{path}, line {number}"
        if any(cells[width:]):
            raise InputError(f"{place}: more cells than the header has")
        if not (name := tuple(filter(None, cells[: kept[0]]))):
            raise InputError(f"{place}: no picture is named")
        cells += [""] * (width - len(cells))
        names.append(name)
        values.append([_number(cells[at], decimal_comma, place) for at in kept])
    columns: hdf5.Labels = [(SCORER, animals[at], parts[at], coords[at]) for at in kept]
    return hdf5.Sheet(names, columns, np.array(values, float).reshape(-1, len(kept)))


def _number(cell: str, decimal_comma: bool, place: str) -> float:
    try:
        return float(cell.replace(",", ".") if decimal_comma else cell)
    except ValueError as error:
        if cell.casefold() in _MISSING:
            return math.nan
        raise InputError(f"{place}: {cell!r:.40} is not a number of pixels") from error


def write_predictions(
    path: Path, parts: Sequence[str], names: Sequence[str] | range, points: Array
) -> None:
    """`points` is (pictures, parts, 3): x, y and likelihood. A video's `names` are its
    frames' numbers. The suffix of `path` chooses CSV or HDF5."""
    columns: hdf5.Labels = [(SCORER, part, each) for part in parts for each in _COORDS]
    values = points.reshape(len(names), len(columns)).astype(float).round(4)
    if path.suffix in hdf5.SUFFIXES:
        hdf5.write_hdf5(path, names, columns, _LEVELS, values)
        return
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file)
        for level, words in zip(_LEVELS, zip(*columns, strict=True), strict=True):
            writer.writerow([level, *map(as_text, words)])
        for name, row in zip(names, values, strict=True):
            writer.writerow([as_text(str(name)), *row.tolist()])


def as_text(cell: str) -> str:
    """What a spreadsheet would run as a formula gets an apostrophe in front."""
    return _FORMULA.sub("'", cell)
