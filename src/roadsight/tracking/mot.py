"""Files in the MOT format: seqinfo.ini, and rows of boxes.

Rows are (N, 7) arrays of frame (from 1), id, left, top, width, height and score.
"""

import configparser
import math
import re
from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from roadsight.errors import InputError, UsageError
from roadsight.files import explain, read_text
from roadsight.records import Array

_COLUMNS = ("frame", "id", "left", "top", "width", "height", "score")
_LAYOUT = ",".join(_COLUMNS)
_HEADINGS = re.compile(
    r"frame\w*,\w*id,\w*(left|x),\w*(top|y),\w*(width|w),\w*(height|h)(,(conf|score).*)?"
)
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_LARGEST = 1e9
_MOT_COLUMN_COUNT = 10


class SequenceInfo(BaseModel, frozen=True, allow_inf_nan=False):
    """What seqinfo.ini says, under its own keys."""

    frame_rate_hz: float = Field(alias="frameRate", ge=0.001, le=10_000)
    frame_count: int = Field(alias="seqLength", ge=1, le=100_000_000)
    width: int = Field(alias="imWidth", ge=1, le=100_000)
    height: int = Field(alias="imHeight", ge=1, le=100_000)
    sparse_labels: bool = Field(False, alias="sparseLabels")
    """Most vehicles have no label, so a box that matches none is no error."""
    ignore_below_height: float = Field(0, alias="ignoreBelowHeight")
    """Nor is such a box an error when it is no taller than this, in pixels."""

    def frames(self, step: int) -> Array:
        """The numbers 1, 1 + step, ... up to the last frame."""
        if step < 1:
            raise UsageError(f"step = {step}: must be 1 or more")
        return np.arange(1, self.frame_count + 1, min(step, self.frame_count))


def read_info(folder: Path) -> SequenceInfo:
    if not folder.is_dir():
        raise InputError(f"{folder}: not a folder")
    path = folder / "seqinfo.ini"
    parser = configparser.ConfigParser(
        interpolation=None, inline_comment_prefixes=("#", ";")
    )
    try:
        parser.read_file(line.strip() for line in read_text(path).splitlines())
    except configparser.MissingSectionHeaderError as error:
        raise InputError(f"{path}, line {error.lineno}: expected [Sequence]") from error
    except configparser.ParsingError as error:
        line = error.errors[0][0]
        raise InputError(f"{path}, line {line}: expected key=value") from error
    except (
        configparser.DuplicateOptionError,
        configparser.DuplicateSectionError,
    ) as error:
        raise InputError(f"{path}, line {error.lineno}: given twice") from error
    sections = [name for name in parser if name.strip().casefold() == "sequence"]
    if not sections:
        raise InputError(f"{path}: no [Sequence] section")
    section = parser[sections[0]]
    keys = [str(field.alias) for field in SequenceInfo.model_fields.values()]
    values = {key: section[key].strip("\"'") for key in keys if key in section}
    try:
        return SequenceInfo.model_validate(values)
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}") from error


def find_rows(folder: Path, kind: str) -> Path:
    """`kind`.txt in the folder, or in its subfolder `kind`: det or gt."""
    for path in (folder / f"{kind}.txt", folder / kind / f"{kind}.txt"):
        if path.is_file():
            return path
    raise InputError(f"{folder}: holds neither {kind}.txt nor {kind}/{kind}.txt")


def read_mot(path: Path, frame_count: int | None = None) -> Array:
    """Rows in order of frame. Columns after the seventh are left out, and a file of
    six columns gets a score of 1."""
    rows: list[list[float]] = []
    first_length = 0
    for number, line in enumerate(read_text(path).splitlines(), 1):
        cells = _cells(line)
        if not cells or cells[0].startswith(("#", "sep=")):
            continue
        if _HEADINGS.fullmatch(",".join(cells).casefold()):
            continue
        first_length = first_length or len(cells)
        try:
            _check_length(cells, first_length)
            rows.append(_row(cells[: len(_COLUMNS)], frame_count))
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    table = np.ones((len(rows), len(_COLUMNS)))
    if rows:
        table[:, : len(rows[0])] = rows
    return table[np.argsort(table[:, 0], kind="stable")]


def rows_by_frame(rows: Array, frames: Array) -> list[slice]:
    """Where each of `frames` lies in rows that are in order of frame."""
    starts, ends = np.searchsorted(rows[:, 0], [frames, frames + 1]).tolist()
    return list(map(slice, starts, ends, strict=True))


def write_mot(path: Path, rows: Array) -> None:
    """Makes the folder if need be."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="ascii", newline="\n") as file:
            np.savetxt(file, rows, fmt="%d,%d,%.2f,%.2f,%.2f,%.2f,%.3f,-1,-1,-1")
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from error


def _cells(line: str) -> list[str]:
    line = line.strip()
    separator = next((mark for mark in ";\t," if mark in line), None)
    if separator == ";" and "." not in line:  # A spreadsheet with decimal commas.
        line = line.replace(",", ".")
    cells = [cell.strip().strip('"') for cell in line.split(separator)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _check_length(cells: list[str], first_length: int) -> None:
    """A comma inside a number would shift every column after it."""
    if len(cells) < 6:
        raise ValueError(f"expected {_LAYOUT}, found {','.join(cells)!r:.60}")
    if len(cells) != first_length:
        raise ValueError(
            f"{len(cells)} columns, but the first row has {first_length}: "
            "a value is missing, or a number holds a comma"
        )
    if len(cells) > _MOT_COLUMN_COUNT and not any("." in cell for cell in cells):
        raise ValueError(f"{len(cells)} columns: write decimals as 12.5, not 12,5")


def _row(cells: list[str], frame_count: int | None) -> list[float]:
    for name, cell in zip(_COLUMNS, cells, strict=False):
        if not _NUMBER.fullmatch(cell) or abs(float(cell)) > _LARGEST:
            raise ValueError(
                f"{name} = {cell!r:.30}: expected a number such as 12.5, "
                f"in rows of {_LAYOUT}"
            )
    row = [float(cell) for cell in cells]
    frame, track_id, _, _, width, height = row[:6]
    if not frame.is_integer() or frame < 1:
        raise ValueError(f"frame = {cells[0]}: frames are whole numbers, from 1")
    if frame > (frame_count or math.inf):
        raise ValueError(f"frame = {cells[0]}: beyond seqLength = {frame_count}")
    if not track_id.is_integer():
        raise ValueError(f"id = {cells[1]}: expected a whole number, or -1 for none")
    if width < 0 or height < 0:
        raise ValueError(f"the box is {cells[4]} by {cells[5]}: a side is negative")
    return row
