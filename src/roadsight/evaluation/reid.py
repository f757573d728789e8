"""Mean average precision and the cumulative matching curve of a ranking by distance."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from roadsight.records import Array
from roadsight.reid.descriptor_net import unit
from roadsight.reid.experiment import Metric

_BLOCK_CELLS = 2_000_000

Excluder = Callable[[int], Array]
"""From a query's index to the indices, or mask, of the gallery that does not count."""


@dataclass(frozen=True, slots=True)
class RankingScores:
    """Fractions, over the queries that have a true match."""

    queries: Array
    """(Q,) their indices."""
    average_precisions: Array
    """(Q,)"""
    cmc: Array
    """(G,) the share whose first true match comes at or before each rank."""

    @property
    def mean_average_precision(self) -> float:
        return float(self.average_precisions.mean())

    def top(self, rank: int) -> float:
        return float(self.cmc[min(rank, len(self.cmc)) - 1])

    def as_json(self) -> dict[str, object]:
        return {
            "mAP": self.mean_average_precision,
            "CMC": self.cmc.tolist(),
            "aps": self.average_precisions.tolist(),
        }


def distances(queries: Array, gallery: Array, metric: Metric) -> Iterator[Array]:
    """For each query, (G,) float32 that rise as `metric` does. Euclidean ones are left
    squared. Summing in float64 and then rounding lets equal vectors tie."""
    queries, gallery = queries.astype(np.float64), gallery.astype(np.float64)
    if metric == "cosine":
        queries, gallery = unit(queries), unit(gallery)
    squares = (gallery**2).sum(axis=1)
    step = max(1, _BLOCK_CELLS // len(gallery))
    for start in range(0, len(queries), step):
        block = queries[start : start + step]
        if metric == "cityblock":
            from scipy.spatial.distance import cdist

            apart = cdist(block, gallery, metric)
        elif metric == "cosine":
            apart = 1 - block @ gallery.T
        else:
            apart = -2 * block @ gallery.T
            apart += squares
            apart += (block**2).sum(axis=1, keepdims=True)
        yield from apart.astype(np.float32)


def score_ranking(
    rows: Iterable[Array],
    matches: Iterable[Array],
    excluder: Excluder | None = None,
    market_ap: bool = False,
) -> RankingScores:
    """`rows` are each query's distances to the gallery, and `matches` the masks of
    its identity there. Average precision is scikit-learn's, for which pictures at one
    distance share a rank; for the curve they keep the gallery's order."""
    gallery_size = 0
    queries, precisions, first_ranks = [], [], []
    for query, (row, same) in enumerate(zip(rows, matches, strict=True)):
        gallery_size = len(row)
        if excluder is not None:
            row = row.copy()
            row[excluder(query)] = np.inf
        right = np.flatnonzero(same)
        right = right[row[right] < np.inf]
        if not len(right):
            continue
        right = right[np.argsort(row[right], kind="stable")]
        ordered = np.sort(row)
        if market_ap:
            precisions.append(
                _trapezoid([_rank(row, ordered, each) for each in right.tolist()])
            )
        else:
            found = np.searchsorted(row[right], row[right], "right")
            shown = np.searchsorted(ordered, row[right], "right")
            precisions.append(float((found / shown).mean()))
        queries.append(query)
        first_ranks.append(_rank(row, ordered, right[0]))
    firsts = np.bincount(np.array(first_ranks, int), minlength=gallery_size)
    return RankingScores(
        np.array(queries, int),
        np.array(precisions),
        firsts.cumsum() / max(len(queries), 1),
    )


def same_identity(sought: Sequence[object], known: Sequence[object]) -> Iterator[Array]:
    """For each of `sought`, a mask of `known`."""
    sought_codes, known_codes = codes(sought, known)
    return (known_codes == code for code in sought_codes)


def codes(first: Sequence[object], second: Sequence[object]) -> tuple[Array, Array]:
    """Equal values get equal integers, which compare far faster than text."""
    numbers: dict[object, int] = {}
    one, other = (
        np.array([numbers.setdefault(each, len(numbers)) for each in values], np.int32)
        for values in (first, second)
    )
    return one, other


def _rank(row: Array, ordered: Array, index: int) -> int:
    """From 0."""
    nearer = np.searchsorted(ordered, row[index])
    return int(nearer + np.count_nonzero(row[:index] == row[index]))


def _trapezoid(right_ranks: Sequence[int]) -> float:
    """Market-1501's own rule: the precisions just before and at each true match."""
    ranks, found = np.array(right_ranks), np.arange(len(right_ranks))
    before = np.where(ranks > 0, found / np.maximum(ranks, 1), 1)
    return float(((before + (found + 1) / (ranks + 1)) / 2).mean())
