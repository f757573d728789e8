"""Counts of axles against the true ones."""

import csv
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from roadsight.errors import InputError
from roadsight.files import read_text


@dataclass(frozen=True, slots=True)
class AxleScores:
    right: int
    over: int
    under: int
    unanswered: int

    @property
    def answers(self) -> int:
        return self.right + self.over + self.under

    @property
    def accuracy(self) -> float:
        """Of all. No answer counts as wrong."""
        return self.right / max(self.answers + self.unanswered, 1)

    def __str__(self) -> str:
        return (
            f"{self.right} right, {self.over} over, {self.under} under, "
            f"{self.unanswered} unanswered: {self.accuracy:.1%} of all, "
            f"{self.right / max(self.answers, 1):.1%} of answers"
        )


def score_axles(pairs: Iterable[tuple[int | None, int]]) -> AxleScores:
    """Takes each answer with its true count."""
    signs = Counter(
        None if count is None else (count > true) - (count < true)
        for count, true in pairs
    )
    return AxleScores(signs[0], signs[1], signs[-1], signs[None])


def read_counts(folder: Path) -> list[tuple[Path, int]]:
    """From the folder's counts.csv, which has the columns `image` and `axles`."""
    path = folder / "counts.csv"
    rows = csv.DictReader(read_text(path).splitlines(), skipinitialspace=True)
    try:
        counts = [
            (folder / row["image"].replace("\\", "/"), int(row["axles"]))
            for row in rows
            if any(row.values())
        ]
    except (KeyError, AttributeError, TypeError, ValueError, csv.Error) as error:
        raise InputError(
            f"{path}, line {rows.line_num}: expected the columns image,axles, with "
            "commas between, and a whole number of axles"
        ) from error
    if not counts:
        raise InputError(f"{path}: it lists no picture")
    return counts
