"""Reading users' text and pictures, with errors that name the file and the cause."""

import csv
import glob
import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import yaml
from pydantic import BaseModel, ValidationError

from roadsight.errors import InputError, UsageError
from roadsight.records import Array

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".webp", ".tif", ".tiff"}
)
MAX_PICTURE_BYTES = 200_000_000
MAX_TEXT_BYTES = 500_000_000
"""COCO's own labels are 470 MB."""
MAX_TABLE_BYTES = 100_000_000
MAX_YAML_BYTES = 5_000_000
MAX_YAML_VALUES = 500_000
"""With each alias counted as all that it stands for."""
MAX_YAML_DEPTH = 50


def natural_order(path: Path) -> list[str | int]:
    """A sort key under which clip9 comes before clip10."""
    parts = re.split(r"([0-9]+)", str(path).casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def expanded(arguments: Iterable[str]) -> Iterator[str]:
    """Windows shells leave wildcards to the program."""
    for argument in arguments:
        literal = os.path.lexists(argument) or "://" in argument
        matches = [] if literal else sorted(glob.glob(argument))  # noqa: PTH207
        yield from matches or [argument]


def pictures_in(argument: str) -> list[str]:
    """A folder's pictures in name order, or else the argument itself."""
    paths = sorted(Path(argument).glob("[!.]*"), key=natural_order)
    names = [str(path) for path in paths if path.suffix.lower() in PICTURE_SUFFIXES]
    return names or [argument]


def read_bytes(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> bytes:
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path}: larger than {max_bytes // 10**6} MB, the limit")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    try:
        return read_bytes(path, max_bytes).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error


def read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """The lines of a CSV file that hold anything, by number, split at the mark that
    splits the most of them."""
    text = read_text(path, MAX_TABLE_BYTES)

    def split(mark: str) -> Iterator[tuple[int, list[str]]]:
        lines = io.StringIO(text, newline=None)
        reader = csv.reader(lines, delimiter=mark, skipinitialspace=mark != "\t")
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells

    def rows_split(mark: str) -> int:
        return sum(sum(map(bool, cells)) > 1 for _, cells in islice(split(mark), 50))

    try:
        return list(split(max("\t;|,", key=rows_split)))
    except csv.Error as error:
        raise InputError(f"{path}: not a table ({error})") from error


def read_picture(path: Path) -> Array:
    """Upright, as its EXIF tag says."""
    content = read_bytes(path, MAX_PICTURE_BYTES)
    if not content:
        raise InputError(f"{path}: the file is empty")
    try:
        picture = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error as error:
        raise InputError(f"{path}: the picture is too large or damaged") from error
    if picture is None:
        raise InputError(f"{path}: not a picture, or a damaged one")
    return picture


def encode_jpeg(picture: Array, quality: int = 85) -> bytes:
    options = [cv2.IMWRITE_JPEG_QUALITY, quality]
    return cv2.imencode(".jpg", picture, options)[1].tobytes()


def decode_jpeg(jpeg: bytes) -> Array:
    content = np.frombuffer(jpeg, np.uint8)
    picture = cv2.imdecode(content, cv2.IMREAD_COLOR) if jpeg else None
    if picture is None:
        raise InputError("a stored picture is damaged")
    return picture


class _StrictLoader(yaml.CBaseLoader):
    """Leaves every value as text, so that the camera `03601` or the line `no` keeps
    its name, and refuses a repeated key, which would hide the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        entries = super().construct_mapping(node, deep)
        names = set()
        for key, _ in node.value:
            if key.value in names:
                raise _refusal(f"{key.value} is given twice", key.start_mark)
            names.add(key.value)
        return {
            key: value
            for key, value in entries.items()
            if value not in ("", "~", "null")
        }


def _refusal(problem: str, mark: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(None, None, problem, mark)


def _refuse_excess(content: bytes) -> None:
    """Before anything is built, since a few aliases can stand for billions."""
    values = 0
    sizes: dict[str | None, int] = {}
    unfinished: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, _StrictLoader):
        match event:
            case yaml.ScalarEvent():
                values += 1
            case yaml.AliasEvent():
                values += sizes.get(event.anchor, 1)
            case yaml.CollectionStartEvent():
                unfinished.append((event.anchor, values))
                values += 1
            case yaml.CollectionEndEvent():
                anchor, before = unfinished.pop()
                sizes[anchor] = values - before
        if len(unfinished) > MAX_YAML_DEPTH:
            problem = f"nested over {MAX_YAML_DEPTH} deep, the limit"
            raise _refusal(problem, event.start_mark)
        if values > MAX_YAML_VALUES:
            problem = f"over {MAX_YAML_VALUES:,} values, the limit"
            raise _refusal(problem, event.start_mark)


def read_yaml(path: Path) -> Any:
    """Lists, mappings and strings. Keys with no value are left out."""
    content = read_bytes(path, MAX_YAML_BYTES)
    try:
        _refuse_excess(content)
        return yaml.load(content, _StrictLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        tabbed = b"\t" in b"".join(content.splitlines()[line - 1 : line])
        hint = "; use spaces, not tabs" if tabbed else ""
        raise InputError(f"{path}, line {line}: {error.problem}{hint}") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error


def read_settings[Document: BaseModel](path: Path, kind: type[Document]) -> Document:
    try:
        return kind.model_validate(read_yaml(path) or {})
    except InputError as error:
        raise UsageError(str(error)) from error
    except ValidationError as error:
        raise UsageError(f"{path}: {explain(error)}") from error


def explain(error: ValidationError) -> str:
    """The key, value and reason of the most telling problem, on one line."""
    # A misspelt key also shows as a missing one; the misspelling is the cause.
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = "".join(
        f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]
    ).lstrip(".")
    if problem["type"] == "extra_forbidden":
        return f"{key}: unknown setting"
    # An address may hold a password.
    if isinstance(problem["input"], str | int | float) and "://" not in str(
        problem["input"]
    ):
        key = f"{key} = {problem['input']!r:.60}"
    reason = problem["msg"].removeprefix("Value error, ")
    return f"{key}: {reason}" if key else reason
