"""Counts of axles against the true ones."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from roadsight.errors import InputError
from roadsight.files import read_rows

_WHOLE = re.compile(r"([0-9]{1,2})(?:[.,]0+)?")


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

    @property
    def accuracy_of_answers(self) -> float | None:
        return self.right / self.answers if self.answers else None

    def as_json(self) -> dict[str, float | None]:
        return asdict(self) | {
            "accuracy": self.accuracy,
            "accuracy_of_answers": self.accuracy_of_answers,
        }

    def __str__(self) -> str:
        return (
            f"{self.right} right, {self.over} over, {self.under} under, "
            f"{self.unanswered} unanswered: {self.accuracy:.1%} of all, "
            f"{self.accuracy_of_answers or 0:.1%} of answers"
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
    header: list[str] = []
    counts = []
    for line, cells in read_rows(path):
        if not {"image", "axles"} <= set(header):
            header = [cell.casefold() for cell in cells]
            continue
        row = dict(zip(header, cells, strict=False))
        axles = _WHOLE.fullmatch(row.get("axles", ""))
        if not (row.get("image") and axles):
            raise InputError(
                f"{path}, line {line}: expected a picture and a whole number of axles"
            )
        picture = folder / row["image"].replace("\\", "/")
        # Scored as unanswered, a row such as a total would lower the accuracy.
        if not picture.is_file():
            raise InputError(f"{path}, line {line}: no such picture: {picture}")
        counts.append((picture, int(axles[1])))
    if not counts:
        raise InputError(f"{path}: expected pictures under the columns image,axles")
    return counts
