"""Reads a manual count as a spreadsheet saves it, in CSV or Excel."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from pathlib import Path
from unicodedata import normalize

from roadsight.detection.classes import meaning
from roadsight.errors import InputError
from roadsight.files import read_bytes, read_text
from roadsight.records import VEHICLE_CLASSES

MAX_BYTES = 20_000_000
_ROLES = {
    "start": "start|start time|time|time from|period|interval|bin|time period|start s",
    "end": "end|end time|time to",
    "date": "date|day",
    "camera": "camera|site",
    "name": "line|movement|turn|screenline",
    "direction": "direction",
    "class": "class|vehicle class|vehicle type|type|vehicle",
    "count": "count|volume|vehicles|manual|manual count",
    "total": "total|totals|all|sum|all vehicles",
    "unused": "notes?|comments?|remarks?|observer|weather|coverage|length s|from|to|"
    "pedestrians?|peds?|people|unnamed 0",
}
_SUMMARY_ROW = re.compile(r"total|sum\b|peak|average|mean", re.IGNORECASE)
_BLANK = ("", "-", "\N{EN DASH}", "n/a", "na")


@dataclass(frozen=True, slots=True)
class Tally:
    """One cell of the count, with its times as they were written."""

    place: str
    """The file and row, for messages."""
    date: str
    start: str
    end: str
    camera: str
    name: str
    """A line, maybe with its direction, or a movement; empty where none is given."""
    vehicle_class: str | None
    """None for all classes together."""
    heading: str
    """What tells it from others of its class, such as OGV1 from OGV2."""
    count: int


def plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", normalize("NFKC", text).casefold()))


def read_manual_count(path: Path) -> list[Tally]:
    """A column of times, then either a `count` column, or one for each class or for
    each line or movement. Title rows and rows of totals are passed by."""
    rows = list(enumerate(_rows(path), 1))
    top = next((number for number, row in rows if _is_header(row)), None)
    if top is None:
        raise InputError(
            f"{path}: no row is a header with a column named start or time"
        )
    header = rows[top - 1][1]
    roles = [_role(cell) for cell in header]
    counted = [index for index, role in enumerate(roles) if role in ("count", None)]
    counted = counted or [roles.index(each) for each in roles if each == "total"][:1]
    if not counted:
        raise InputError(f"{path}, row {top}: no column holds counts")
    tallies: list[Tally] = []
    for number, row in rows[top:]:
        place, cells = f"{path}, row {number}", row + [""] * len(header)
        if any(row[len(header) :]):
            raise InputError(f"{place}: more cells than the header has")
        named = {role: cell for role, cell in zip(roles, cells, strict=False) if cell}
        labels = " ".join(named.get(role, "") for role in ("start", "date", "class"))
        if row == header or _SUMMARY_ROW.search(
            f"{labels} {cells[0] * ('start' not in named)}"
        ):
            continue
        for index in counted:
            if cells[index].casefold() not in _BLANK:
                heading = header[index] if roles[index] is None else ""
                tallies.append(_tally(place, named, heading, cells[index]))
    if not tallies:
        raise InputError(f"{path}: no counts stand under its header")
    return tallies


def _tally(place: str, named: dict[str | None, str], heading: str, cell: str) -> Tally:
    if "start" not in named:
        raise InputError(f"{place}: it has a count but no time")
    kind, name = named.get("class", ""), named.get("name", "")
    if meaning(heading) in VEHICLE_CLASSES:
        kind = heading
    else:
        name = f"{name} {heading}"
    if kind and meaning(kind) not in VEHICLE_CLASSES and _role(kind) != "total":
        raise InputError(f"{place}: {kind!r} is none of {', '.join(VEHICLE_CLASSES)}")
    # Counts are whole, so a mark before three digits can only group thousands.
    digits = re.sub(r"[,.'\s](?=\d{3}(?!\d))", "", re.sub(r"[.,]0{1,2}$", "", cell))
    if not re.fullmatch(r"[0-9]{1,9}", digits) or re.match(r"0[.,]\d{3}", cell):
        column = f" under {heading!r}" if heading else ""
        raise InputError(f"{place}: {cell!r:.40}{column} is no count of vehicles")
    return Tally(
        place,
        named.get("date", ""),
        named["start"],
        named.get("end", ""),
        named.get("camera", ""),
        f"{name} {named.get('direction', '')}".strip(),
        meaning(kind) if meaning(kind) in VEHICLE_CLASSES else None,
        plain(kind),
        int(digits),
    )


def _role(cell: str) -> str | None:
    word = plain(re.sub(r"\(.*?\)", "", cell))
    roles = (role for role, names in _ROLES.items() if re.fullmatch(names, word))
    return next(roles, None) if word else "unused"


def _is_header(row: Sequence[str]) -> bool:
    """A title such as "Start time, 07:00" is none."""
    has_value = any(re.match(r"\d+[:/-]\d", cell) for cell in row)
    return "start" in map(_role, row) and sum(map(bool, row)) > 1 and not has_value


def _rows(path: Path) -> list[list[str]]:
    """Of the one sheet, or the first delimiter, that gives a header."""
    content = read_bytes(path, MAX_BYTES)
    is_excel = path.suffix.lower() == ".xlsx"
    try:
        readings = _sheets(content) if is_excel else _delimited(read_text(path))
        tables = [[list(map(_text, row)) for row in rows] for rows in readings]
    except (csv.Error, zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise InputError(f"{path}: not a table ({error})") from error
    tables = [rows for rows in tables if any(map(_is_header, rows))]
    if is_excel and len(tables) > 1:
        raise InputError(f"{path}: {len(tables)} sheets hold counts; save one alone")
    return tables[0] if tables else []


def _delimited(text: str) -> Iterator[Iterable[Sequence[object]]]:
    for mark in ",;\t|":
        lines = io.StringIO(text, newline=None)
        yield csv.reader(lines, delimiter=mark, skipinitialspace=mark != "\t")


def _sheets(content: bytes) -> Iterator[Iterable[Sequence[object]]]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return (sheet.iter_rows(values_only=True) for sheet in book.worksheets)


def _text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else normalize("NFKC", str(value)).strip()
