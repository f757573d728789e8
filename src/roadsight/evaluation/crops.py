"""Scores a crop net on labelled crops, as the pipeline runs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from roadsight.attributes import CropNet, describe, is_monochrome
from roadsight.attributes.description import COARSE_BODY_TYPES, SHADES
from roadsight.errors import InputError
from roadsight.evaluation.attributes import AttributeScores, score_marks
from roadsight.evaluation.reid import score_ranking
from roadsight.files import PICTURE_SUFFIXES, read_picture
from roadsight.records import Array
from roadsight.reid.lists import read_list

Labelled = list[tuple[str, Path]]

_MERGED = SHADES | {
    member: coarse for coarse in ("car", "van") for member in COARSE_BODY_TYPES[coarse]
}
"""Public labels do not tell these apart."""


@dataclass(frozen=True, slots=True)
class MatchScores:
    mean_average_precision: float
    rank_1: float
    same_cosines: tuple[float, ...]
    """The 5th, 50th and 95th percentiles over pairs that show one vehicle."""
    different_cosines: tuple[float, ...]
    """The same over all other pairs."""


def read_folders(root: Path) -> Labelled:
    """Every picture under `root`, labelled with the name of its folder."""
    labelled = [
        (path.parent.name, path)
        for path in sorted(root.rglob("*"))
        if path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".")
    ]
    if not labelled:
        raise InputError(f"{root}: not a folder with pictures in it")
    return labelled


def read_identities(path: Path) -> Labelled:
    """A list of `identity,path`, with paths that start from the list's folder."""
    pictures = read_list(path)
    return list(zip(pictures.identities, pictures.located(None), strict=True))


def score_attribute(net: CropNet, attribute: str, root: Path) -> AttributeScores:
    """Of the net alone. `root` holds a folder of crops for each value."""
    answers, labels = [], []
    for label, path in read_folders(root):
        picture = read_picture(path)
        answers.append(
            describe([net(picture)], None, is_monochrome(picture))[attribute]
        )
        labels.append(label)
    return score_answers(
        [each.value for each in answers], labels, [each.confidence for each in answers]
    )


def score_answers(
    answers: Sequence[str | None],
    labels: Sequence[str],
    confidences: Sequence[float | None] | None = None,
) -> AttributeScores:
    """As coarsely as public labels go."""
    marks = [
        None
        if answer is None
        else _MERGED.get(answer, answer) == _MERGED.get(label, label)
        for answer, label in zip(answers, labels, strict=True)
    ]
    return score_marks(marks, confidences)


def score_descriptor(net: CropNet, query: Path, gallery: Path) -> MatchScores:
    """`query` and `gallery` are lists of `identity,path` with no picture in common."""
    lists = read_identities(query), read_identities(gallery)
    sought, known = (np.array([name for name, _ in rows]) for rows in lists)
    same = sought[:, None] == known
    if not same.any() or same.all():
        raise InputError(f"{gallery}: must hold vehicles of {query}, and others too")
    queries, candidates = (
        np.array([net(read_picture(path)).descriptor for _, path in rows])
        for rows in lists
    )
    return score_matches(queries @ candidates.T, same)


def score_matches(cosines: Array, same: Array) -> MatchScores:
    """Both are (queries, gallery). A query with no true match is not ranked."""
    scores = score_ranking(-cosines, same)
    return MatchScores(
        scores.mean_average_precision,
        scores.top(1),
        tuple(np.percentile(cosines[same], (5, 50, 95)).tolist()),
        tuple(np.percentile(cosines[~same], (5, 50, 95)).tolist()),
    )
