"""Matches counted crossings one by one with the true ones."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

MAX_APART_S = 0.6
AT_THE_ENDS_S = 0.5
"""A crossing this near the footage's start or end may not show, so it is not judged."""


class Timed(Protocol):
    @property
    def line(self) -> str: ...
    @property
    def direction(self) -> str: ...
    @property
    def time_s(self) -> float: ...


def paired(found: Sequence[Timed], true: Sequence[Timed]) -> dict[int, int]:
    """The index of the true crossing for each found one that has one, closest first."""
    candidates = sorted(
        (apart_s, row, column)
        for row, ours in enumerate(found)
        for column, theirs in enumerate(true)
        if (ours.line, ours.direction) == (theirs.line, theirs.direction)
        and (apart_s := abs(ours.time_s - theirs.time_s)) <= MAX_APART_S
    )
    pairs: dict[int, int] = {}
    for _, row, column in candidates:
        if row not in pairs and column not in pairs.values():
            pairs[row] = column
    return pairs


def score_crossings(
    found: Sequence[Timed], true: Sequence[Timed], duration_s: float
) -> Counter[str]:
    """How many of one camera's are `matched`, `missed` and `extra`."""
    pairs = paired(found, true)
    extra = [each for row, each in enumerate(found) if row not in pairs]
    missed = [each for column, each in enumerate(true) if column not in pairs.values()]
    counts = Counter(matched=len(pairs))
    for name, left in (("extra", extra), ("missed", missed)):
        counts[name] = sum(
            AT_THE_ENDS_S < each.time_s < duration_s - AT_THE_ENDS_S for each in left
        )
    return counts
