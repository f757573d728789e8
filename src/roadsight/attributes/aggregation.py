"""Joins what K pictures say of one attribute."""

import numpy as np

from roadsight.attributes.settings import Aggregation
from roadsight.records import Array


def aggregated(chances: Array, weights: Array, how: Aggregation) -> tuple[Array, int]:
    """`chances` is (K, values) and `weights` (K,). Returns the (values,) confidences
    and the index of the chosen value.

    A vote's confidence is the mean, not its share of the votes: three pictures that
    each barely favour a value do not make it certain.
    """
    if how == "highest":
        surest = chances[chances.max(axis=1).argmax()]
        return surest, int(surest.argmax())
    mean = weights @ chances / weights.sum()
    if how == "mean":
        return mean, int(mean.argmax())
    votes = np.bincount(chances.argmax(axis=1), minlength=len(mean))
    return mean, int(np.where(votes == votes.max(), mean, -1).argmax())
