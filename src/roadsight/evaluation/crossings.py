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


def score_crossings(
    found: Sequence[Timed], true: Sequence[Timed], duration_s: float
) -> Counter[str]:
    """How many of one camera's are `matched`, `missed` and `extra`."""
    pairs = sorted(
        (apart_s, row, column)
        for row, ours in enumerate(found)
        for column, theirs in enumerate(true)
        if (ours.line, ours.direction) == (theirs.line, theirs.direction)
        and (apart_s := abs(ours.time_s - theirs.time_s)) <= MAX_APART_S
    )
    extra, missed = dict(enumerate(found)), dict(enumerate(true))
    for _, row, column in pairs:
        if row in extra and column in missed:
            del extra[row], missed[column]
    counts = Counter(matched=len(found) - len(extra))
    for name, left in (("extra", extra), ("missed", missed)):
        counts[name] = sum(
            AT_THE_ENDS_S < each.time_s < duration_s - AT_THE_ENDS_S
            for each in left.values()
        )
    return counts
