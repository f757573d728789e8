"""How much of its score a model keeps on corrupted pictures."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from roadsight.errors import InputError, UsageError
from roadsight.evaluation.corruptions import (
    CORRUPTIONS,
    SEVERITIES,
    corrupted,
    library,
)
from roadsight.files import read_picture
from roadsight.records import Array

CLEAN = "clean"
MEAN = "mean"


@dataclass(frozen=True)
class Trial:
    """A model and its labelled pictures."""

    measure: str
    paths: Sequence[Path]
    answer: Callable[[Array], Any]
    score: Callable[[list[int], list[Any]], float]
    """From the indices of some pictures and their answers to a fraction."""


@dataclass(frozen=True, slots=True)
class Kept:
    corruption: str
    """Or `clean`, or the `mean` of the corruptions."""
    severity: int | None
    """0 for clean pictures; None for the mean over the severities."""
    score: float
    kept: float | None
    """As a share of the clean score, unless that is 0."""


@dataclass(frozen=True, slots=True)
class Robustness:
    measure: str
    pictures: int
    rows: tuple[Kept, ...]
    """The first is the clean score, and the last the mean of all."""


def measure_robustness(
    trial: Trial,
    corruptions: Sequence[str] = CORRUPTIONS,
    severities: Sequence[int] = SEVERITIES,
    *,
    sample: int | None = None,
    seed: int = 0,
    workers: int = 1,
    progress: Callable[[float, float | None, int | None], None] = lambda *_: None,
) -> Robustness:
    """`seed` chooses the `sample` of pictures and the noise. With several `workers`,
    processes corrupt the pictures, to the same result."""
    for given, known in ((corruptions, CORRUPTIONS), (severities, SEVERITIES)):
        if unknown := [each for each in given if each not in known]:
            raise UsageError(f"{unknown[0]} is none of {', '.join(map(str, known))}")
    if not corruptions or not severities or (sample is not None and sample < 1):
        raise UsageError("at least one corruption, severity and picture is needed")
    library()
    order = np.random.default_rng(seed).permutation(len(trial.paths))
    rows = sorted(order[:sample].tolist())
    if not rows:
        raise InputError("no picture is labelled")
    # First, so that a bad picture or label stops the run before its slow part.
    clean = trial.score(
        rows, [trial.answer(read_picture(trial.paths[r])) for r in rows]
    )

    conditions = list(product(dict.fromkeys(corruptions), sorted(set(severities))))
    answers: dict[tuple[str, int], list[Any]] = {each: [] for each in conditions}
    with _mapping(workers) as mapped:
        for done, row in enumerate(rows, 1):
            spoil = partial(corrupted, read_picture(trial.paths[row]), seed=seed)
            pictures = mapped(spoil, *zip(*conditions, strict=True))
            for condition, picture in zip(conditions, pictures, strict=True):
                answers[condition].append(trial.answer(picture))
            progress(done, len(rows), None)
    scores = {each: trial.score(rows, answers[each]) for each in conditions}
    return Robustness(trial.measure, len(rows), tuple(_table(clean, scores)))


@contextmanager
def _mapping(workers: int) -> Iterator[Callable[..., Iterator[Array]]]:
    if workers == 1:
        yield map
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def _table(clean: float, scores: dict[tuple[str, int], float]) -> Iterator[Kept]:
    yield Kept(CLEAN, 0, clean, 1.0 if clean else None)
    names, levels = (list(dict.fromkeys(each)) for each in zip(*scores, strict=True))
    for name, level in product([*names, MEAN], [*levels, None]):
        score = fmean(
            value
            for (corruption, severity), value in scores.items()
            if name in (corruption, MEAN) and level in (severity, None)
        )
        yield Kept(name, level, score, score / clean if clean else None)
