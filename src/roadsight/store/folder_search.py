"""The nearest descriptors in a folder: the cache proposes, and the database decides."""

import math
from collections.abc import Sequence

import numpy as np

from roadsight.records import Array
from roadsight.store.filters import Selection
from roadsight.store.sql import Sql

_ROUNDING = 0.005
"""What 8 bits can take from a cosine: about five standard deviations."""
_MOST_TIES = 5000
"""Beyond so many passages within that of the answer, any of them will do."""


def nearest(
    sql: Sql,
    proposals: Sequence[tuple[Array, Array]],
    cached_to: int,
    descriptor: Array,
    model: str,
    selection: Selection,
    limit: int,
) -> dict[int, float]:
    """`proposals` are the cache's keys and scores, up to the change `cached_to`."""
    where, parameters = selection.where()

    def checked(index: str, condition: str, parameter: object) -> dict[int, float]:
        rows = sql.rows(
            f"SELECT key, vector FROM passages {index} "
            "CROSS JOIN descriptors ON passage = key AND model = ? "
            f"WHERE {condition} AND {where}",
            model,
            parameter,
            *parameters,
        )
        if not rows:
            return {}
        products = sql.unpacked([row.vector for row in rows]) @ descriptor
        return dict(zip((row.key for row in rows), products.tolist(), strict=True))

    cosines = checked("INDEXED BY passages_by_change", "change > ?", cached_to)
    count = 2 * limit + 50
    while proposals:
        keys, unseen = _best(proposals, count)
        cosines |= checked("NOT INDEXED", "key IN ?", keys)
        best = sorted(cosines.values(), reverse=True)[limit - 1 : limit]
        doubt = _ROUNDING if count < limit + _MOST_TIES else -_ROUNDING
        if unseen == -math.inf or (best and best[0] >= unseen + doubt):
            break
        count *= 4
    ranked = sorted(cosines, key=lambda key: (-cosines[key], key))[:limit]
    return {key: cosines[key] for key in ranked}


def _best(
    proposals: Sequence[tuple[Array, Array]], count: int
) -> tuple[list[int], float]:
    """Keys, and a score that none of the others exceeds."""
    floor = -math.inf
    keys, scores = np.zeros(0, np.int64), np.zeros(0, np.float32)
    for more_keys, more_scores in proposals:
        above = np.flatnonzero(more_scores > floor)
        keys = np.concatenate([keys, more_keys[above]])
        scores = np.concatenate([scores, more_scores[above]])
        if len(keys) > count:
            kept = np.argpartition(scores, -count)[-count:]
            keys, scores = keys[kept], scores[kept]
            floor = float(scores.min())
    return keys.tolist(), floor
