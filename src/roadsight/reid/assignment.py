"""Shares passages out among rival links: each has at most one before and one after."""

import numpy as np
from scipy.sparse import csr_array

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


def allowing_for_swaps(
    earlier: Array, later: Array, odds: Array, shares: Array
) -> Array:
    """The shares, with each winning link's held to its odds against every exchange of
    partners. Belief propagation is far too sure of two look-alikes that drive together,
    as their four links make a loop."""
    size = max(earlier.max(), later.max()) + 1
    winners = np.flatnonzero(shares > 0.5)
    onward, inward = np.full((2, size), -1)
    onward[earlier[winners]] = inward[later[winners]] = winners
    own, other = onward[earlier], inward[later]
    crossing = np.flatnonzero((own >= 0) & (other >= 0) & (own != other))
    if not len(crossing):
        return shares
    own, other = own[crossing], other[crossing]
    between = csr_array((odds, (earlier, later)), shape=(size, size))
    exchanged = odds[crossing] * between[earlier[other], later[own]]
    against = np.bincount(own, exchanged / (odds[own] * odds[other]), len(shares))
    held: Array = np.minimum(shares, 1 / (1 + against))
    return held


def _rivalry(ends: Array, claims: Array) -> Array:
    """One for no link at all, plus the other claims on the same passage."""
    others: Array = np.maximum(np.bincount(ends, claims)[ends] - claims, 0)
    return 1 + others
