"""Scores answers of one attribute against labels: accuracy and calibration."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

import numpy as np

from roadsight.attributes.description import COARSE_BODY_TYPES, COARSER, SHADES
from roadsight.errors import InputError
from roadsight.files import PICTURE_SUFFIXES, natural_order
from roadsight.records import Attribute

CALIBRATION_BINS = 10
_PARTS = {"train", "training", "val", "valid", "validation", "test"}


@dataclass(frozen=True, slots=True)
class AttributeScores:
    count: int
    accuracy: float
    """Of all pictures: no answer counts as wrong."""
    answer_rate: float
    accuracy_of_answers: float | None
    calibration_error: float | None = None
    """Of the answers: how far their confidence is from their accuracy."""


def read_values(root: Path, known: Sequence[str] = ()) -> dict[str, list[Path]]:
    """The pictures in each folder of `root`, at any depth, by the folder's name; or by
    the `known` value that it spells in another way."""
    spellings = {_plain(value): value for value in known}
    pictures: dict[str, list[Path]] = {}
    for path in sorted(root.glob("*/**/*"), key=natural_order):
        parts = path.relative_to(root).parts
        hidden = any(part.startswith((".", "__MACOSX", "@eaDir")) for part in parts)
        if path.suffix.lower() in PICTURE_SUFFIXES and not hidden:
            name = normalize("NFC", parts[0]).strip()
            value = spellings.setdefault(_plain(name), name)
            pictures.setdefault(value, []).append(path)
    if not pictures:
        raise InputError(f"{root}: expected a folder of pictures for each value in it")
    if {value.casefold() for value in pictures} <= _PARTS:
        raise InputError(
            f"{root}: its folders are parts of a set, not values; "
            f"name one of them, such as {root / max(pictures)}"
        )
    return pictures


def attribute_named_by(root: Path) -> str:
    """Such as `body_type` for "Body type", and for body_type/train."""
    folder = root.resolve()
    return _plain((folder.parent if folder.name.casefold() in _PARTS else folder).name)


def with_coarse(attribute: str, values: Sequence[str]) -> tuple[str, ...]:
    """All that an answer or a label may be."""
    coarse = [name for name in COARSE_BODY_TYPES if attribute == "body_type"]
    return tuple(dict.fromkeys([*values, *coarse]))


def is_right(answer: str | None, label: str) -> bool | None:
    """None for no answer, and for one that is only coarser than its label."""
    if answer is None or (answer != label and answer == COARSER.get(label)):
        return None
    same_shade = SHADES.get(answer, answer) == SHADES.get(label, label)
    return same_shade or COARSER.get(answer) == label


def score_labels(
    answers: Sequence[Attribute], labels: Sequence[str]
) -> AttributeScores:
    marks = [
        is_right(answer.value, label)
        for answer, label in zip(answers, labels, strict=True)
    ]
    return score_marks(marks, [answer.confidence for answer in answers])


def score_marks(
    marks: Sequence[bool | None], confidences: Sequence[float | None] | None = None
) -> AttributeScores:
    """A mark says whether an answer is right, and is None for no answer."""
    rows = [row for row, mark in enumerate(marks) if mark is not None]
    right = [bool(marks[row]) for row in rows]
    return AttributeScores(
        len(marks),
        sum(right) / len(marks),
        len(right) / len(marks),
        sum(right) / len(right) if right else None,
        calibration_error([confidences[row] or 0 for row in rows], right)
        if right and confidences
        else None,
    )


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The expected calibration error, over equal bins of confidence."""
    sure = np.array(confidences)
    bins = np.minimum(sure * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, sure - np.array(right))).sum() / len(sure))


def _plain(name: str) -> str:
    plain = re.sub(r"[\s_-]+", "_", name.casefold())
    return {"gray": "grey", "color": "colour"}.get(plain, plain)
