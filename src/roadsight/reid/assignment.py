"""Shares passages out among rival links: each has at most one before and one after."""

import numpy as np

from roadsight.records import Array

_ROUNDS = 12


def probabilities(earlier: Array, later: Array, odds: Array) -> Array:
    """Of each link, from its odds were it alone, by belief propagation.

    The method is that of Williams and Lau (2014), "Approximate evaluation of marginal
    association probabilities with belief propagation".
    """
    free = np.ones(len(odds))
    for _ in range(_ROUNDS):
        offered = odds / _rivalry(earlier, odds * free)
        free = 1 / _rivalry(later, offered)
    claims = odds * free
    shares: Array = claims / (_rivalry(earlier, claims) + claims)
    return shares


def _rivalry(ends: Array, claims: Array) -> Array:
    """One for no link at all, plus the other claims on the same passage."""
    others: Array = np.maximum(np.bincount(ends, claims)[ends] - claims, 0)
    return 1 + others
