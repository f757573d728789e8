"""Labelled or predicted points, by picture and part."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

import numpy as np

from roadsight.errors import InputError
from roadsight.records import Array

LABELLED_FOLDER = "labeled-data"


@dataclass(frozen=True)
class Poses:
    parts: tuple[str, ...]
    names: tuple[str, ...]
    """Of the pictures, as `picture_name` spells them."""
    xy: Array
    """(pictures, parts, 2) pixels from the first pixel's centre; NaN where missing."""
    paths: tuple[Path, ...] = ()
    """Where each picture should be."""

    @property
    def individuals(self) -> list[str]:
        return [individual_of(name) for name in self.names]

    def column(self, part: str) -> int | None:
        """Whatever its case, unless that is all that tells two parts apart."""
        if part in self.parts:
            return self.parts.index(part)
        folded = [each.casefold() for each in self.parts]
        return folded.index(part.casefold()) if part.casefold() in folded else None

    def rows(self, rows: Iterable[int]) -> Poses:
        chosen = list(rows)
        names = tuple(self.names[row] for row in chosen)
        paths = tuple(self.paths[row] for row in chosen if self.paths)
        return Poses(self.parts, names, self.xy[chosen], paths)

    def only(self, names: Sequence[str]) -> Poses:
        row_of = {name: row for row, name in enumerate(self.names)}
        if unknown := [name for name in names if name not in row_of]:
            raise InputError(f"the split lists {some(unknown)}, which the labels lack")
        return self.rows(row_of[name] for name in names)

    def labelled(self) -> Poses:
        """Without the pictures that have no point: nobody got round to those."""
        return self.rows(np.flatnonzero(np.isfinite(self.xy).any(axis=(1, 2))))

    def require_pictures(self) -> None:
        if missing := [str(path) for path in self.paths if not path.is_file()]:
            raise InputError(f"a labelled picture is missing: {some(missing)}")


def picture_name(path: str) -> str:
    """With forward slashes, and from `labeled-data` on where it lies in that folder."""
    steps = [step for step in path.replace("\\", "/").split("/") if step != "."]
    starts = [at for at, step in enumerate(steps) if step == LABELLED_FOLDER]
    start = starts[-1] if starts else 0
    named = [step for at, step in enumerate(steps[start:]) if step or not at]
    return normalize("NFC", "/".join(named))


def individual_of(name: str) -> str:
    """The folder of `labeled-data` that holds a picture, or else its own folder."""
    *folders, _ = name.split("/")
    if folders[:1] == [LABELLED_FOLDER] and len(folders) > 1:
        return folders[1]
    return folders[-1] if folders else "."


def matching_rows(wanted: Sequence[str], offered: Sequence[str]) -> list[int | None]:
    """For each wanted name, the offered one that is the same picture: the same name,
    or else one that ends with the other, where no third could be meant."""
    exact = {name: row for row, name in enumerate(offered)}
    rows = [exact.get(name) for name in wanted]
    by_file: dict[str, list[str]] = defaultdict(list)
    for name in exact.keys() - set(wanted):
        by_file[name.rpartition("/")[2]].append(name)
    claims: dict[str, list[int]] = defaultdict(list)
    for index, name in enumerate(wanted):
        alike = [
            other
            for other in by_file.get(name.rpartition("/")[2], ())
            if other.endswith(f"/{name}") or name.endswith(f"/{other}")
        ]
        if rows[index] is None and len(alike) == 1:
            claims[alike[0]].append(index)
    for name, (index, *rivals) in claims.items():
        rows[index] = None if rivals else exact[name]
    return rows


def some(names: Sequence[str]) -> str:
    """For a message of one line."""
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(names[:3]) + more
