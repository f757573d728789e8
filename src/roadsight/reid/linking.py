"""The visits of a window of time go in, and the links among them come out.

Links and ways are estimated in turn, each from the other. Then all is done once more,
with each vehicle's look taken from the whole of its journey so far.
"""

from itertools import accumulate

import numpy as np
from scipy.sparse import csr_array

from roadsight.records import Array
from roadsight.reid import assignment
from roadsight.reid.calibration import Calibration
from roadsight.reid.candidates import Candidates, Comparison
from roadsight.reid.descriptor_net import unit
from roadsight.reid.links import MINUTE_S, Link
from roadsight.reid.places import Places
from roadsight.reid.visits import ALIKE, HEADINGS, Visits, table
from roadsight.reid.ways import Way

LEAST_PROBABILITY = 0.5
"""Of a link that is kept. Above a half, no passage can have two."""
_ROUNDS = 6
_PRIOR_SHARE = 0.3
"""Of a camera's vehicles, assumed to go on to each of its neighbours."""
_PASSING_ODDS = 0.3
"""That a vehicle passes a camera that stands between two others, and is not seen."""
_LEAST_FREE = 0.1
"""Some vehicles always turn off, or are missed."""
_FEWEST_LINKS = 0.2
"""A way with fewer after the first pass is left out of the second."""
_VIEW_DOUBT = 10
"""With so many vehicles, half of what a view adds to their looks is taken off."""
_MEMORY = 0.8
"""The weight in a vehicle's look of each camera, against that of the next nearer."""
_QUIET_S = 120.0
"""Assumed between vehicles at a camera that has seen only one."""

Pair = tuple[str, str]


def links_among(visits: Visits, places: Places, calibration: Calibration) -> list[Link]:
    """`visits` are in order of time, and described by the calibration's model."""
    window = _Window(visits, places)
    looks = window.looks()
    ways = window.ways(Comparison(visits, looks, looks, calibration), window.pairs)
    if not ways:
        return []
    found, shares = window.weigh(list(ways.values()))
    totals = [each.sum() for each in np.split(shares, _cuts(list(ways.values())))]
    used = [way for way, n in zip(ways, totals, strict=True) if n >= _FEWEST_LINKS]
    behind, ahead = _along_journeys(looks, found, shares)
    ways = window.ways(Comparison(visits, behind, ahead, calibration), used)
    if not ways:
        return []
    found, shares = window.weigh(
        list(ways.values()), _matrix(found, shares, len(looks))
    )
    kept = shares > LEAST_PROBABILITY
    earlier, later = visits[found.earlier[kept]], visits[found.later[kept]]
    columns = (
        (later.first_s // MINUTE_S).astype(int),
        *(earlier.ids, later.ids, earlier.cameras, later.cameras),
        *(earlier.middle_s.round(3), later.middle_s.round(3)),
        *(earlier.classes, later.classes, shares[kept].round(4)),
    )
    return list(map(Link, *(column.tolist() for column in columns), strict=True))


class _Window:
    def __init__(self, visits: Visits, places: Places) -> None:
        self._visits, self._places = visits, places
        names, self._cameras = np.unique(visits.cameras, return_inverse=True)
        self._rows = {
            name: np.flatnonzero(self._cameras == number)
            for number, name in enumerate(names.tolist())
        }
        self.pairs = {
            (origin, destination): _PASSING_ODDS ** min(between, 2)
            for origin in self._rows
            for destination, between in places.neighbours(origin, self._rows).items()
        }
        spans_s = [
            np.ptp(visits.first_s[rows]) + _QUIET_S / len(rows)
            for rows in self._rows.values()
        ]
        self._stream = self._in_stream(visits.arriving, np.ones(len(visits)))
        self._arrivals_hz = self._stream / np.array(spans_s)[self._cameras]

    def looks(self) -> Array:
        """The descriptors, less what all that are seen from one side have in common."""
        looks = self._visits.descriptors.copy()
        apart = looks - looks.mean(axis=0)
        for rows in self._rows.values():
            headings = self._visits.leaving[rows]
            weights = ALIKE[:, headings]
            views = weights @ apart[rows] / (weights.sum(axis=1)[:, None] + _VIEW_DOUBT)
            looks[rows] -= views[headings]
        return unit(looks)

    def ways(
        self, comparison: Comparison, pairs: list[Pair] | dict[Pair, float]
    ) -> dict[Pair, Way]:
        ways = {}
        for pair in pairs:
            origin, destination = (self._rows[camera] for camera in pair)
            limits_s = self._places.least_s(*pair), self._places.most_s(*pair)
            found = comparison.candidates(origin, destination, *limits_s)
            if len(found.earlier):
                share = _PRIOR_SHARE * self._stream[found.later] / len(destination)
                found.evidence[:] += np.log(self.pairs[pair])
                ways[pair] = Way(self._visits, origin, found, limits_s, share)
        return ways

    def weigh(
        self, ways: list[Way], begun: csr_array | None = None
    ) -> tuple[Candidates, Array]:
        """All the ways' candidates, and their probabilities."""
        parts = (way.candidates for way in ways)
        found = Candidates(*map(np.concatenate, zip(*parts, strict=True)))
        shares = np.zeros(len(found.earlier))
        if begun is not None:
            shares = begun[found.earlier, found.later]
        for _ in range(_ROUNDS):
            rates = [
                way.rates(own) if shares.any() else way.guess()
                for way, own in zip(ways, np.split(shares, _cuts(ways)), strict=True)
            ]
            odds = np.concatenate(rates) * np.exp(found.evidence)
            odds /= self._unlinked_hz(found, shares)
            shares = assignment.probabilities(found.earlier, found.later, odds)
        ends = found.earlier, found.later
        return found, assignment.allowing_for_swaps(*ends, odds, shares)

    def _unlinked_hz(self, found: Candidates, shares: Array) -> Array:
        """The rival account of each pair: one vehicle left for good, and a new came."""
        visits, earlier, later = self._visits, found.earlier, found.later
        unseen_s = (visits.first_s[later] - visits.last_s[earlier]).clip(1)
        left_s = visits.last_s.max() - visits.last_s
        gone_s = visits.first_s - visits.first_s.min()
        ending = self._free(earlier, visits.leaving, shares, unseen_s, left_s)
        new = self._free(later, visits.arriving, shares, unseen_s, gone_s)
        rates: Array = ending[earlier] * (new * self._arrivals_hz)[later]
        return rates

    def _free(
        self,
        ends: Array,
        headings: Array,
        shares: Array,
        unseen_s: Array,
        edge_s: Array,
    ) -> Array:
        """The chance that each visit has no link at this end. It rises towards the
        window's edge, which is `edge_s` away, since the other passage lies beyond."""
        linked = np.bincount(ends, shares, len(self._visits)).clip(max=1)
        free = self._in_stream(headings, 1 - linked) + 1
        free /= self._in_stream(headings, np.ones(len(linked))) + 2
        free = free.clip(min=_LEAST_FREE)
        total_s, count = (
            np.bincount(self._cameras[ends], weights, len(self._rows))
            for weights in (shares * unseen_s, shares)
        )
        usual_s = ((total_s + 10) / (count + 1))[self._cameras]
        chances: Array = free + (1 - free) * np.exp(-((edge_s / usual_s) ** 2))
        return chances

    def _in_stream(self, headings: Array, values: Array) -> Array:
        """For each visit, the sum over those at its camera with a like heading."""
        sums = table(self._cameras, headings, values, (len(self._rows), HEADINGS))
        each: Array = (sums @ ALIKE)[self._cameras, headings]
        return each


def _cuts(ways: list[Way]) -> list[int]:
    return list(accumulate(len(way.candidates.earlier) for way in ways))[:-1]


def _matrix(found: Candidates, values: Array, size: int) -> csr_array:
    return csr_array((values, (found.earlier, found.later)), shape=(size, size))


def _along_journeys(
    looks: Array, found: Candidates, shares: Array
) -> tuple[Array, Array]:
    """Each look with those of the three cameras before it, and of the three after."""
    weights = _MEMORY * shares**2 * (shares > LEAST_PROBABILITY)
    onward = _matrix(found, weights.astype(looks.dtype), len(looks))
    onward.eliminate_zeros()
    behind = ahead = looks
    for _ in range(3):
        behind, ahead = looks + onward.T @ behind, looks + onward @ ahead
    return unit(behind), unit(ahead)
