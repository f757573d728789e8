"""Learns, from likely links, who goes from one camera to another and in what time.

No link is evidence for itself: each is judged by what the other vehicles did.
"""

from functools import cached_property, partial

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.sparse import csr_array

from roadsight.records import Array
from roadsight.reid.candidates import Candidates
from roadsight.reid.visits import ALIKE, HEADINGS, Visits, table

_BEND_S = 4.0
"""Times are binned evenly up to about this, and then in proportion."""
_BIN = 0.03
_BLURS = (2.0, 8.0)
"""In bins: one for free flow, and one for signals or few vehicles."""
_PLATOON = 10
_PLATOON_S = 6.0
"""Vehicles that leave within about this time meet the same signals and queues."""
_PLATOON_DOUBT = 0.6
"""The weight, in vehicles, of the usual travel times against those of a platoon."""
_PRIOR_VEHICLES = 2.0
"""The weight of what is assumed before any vehicle is linked."""
_PRIOR_FADES = 15
"""A way that none of so many vehicles took is half as likely to exist."""
_OVERLAP_S = 3.0
_OVERLAP_ODDS = 0.02
"""That two cameras see one vehicle at once for much longer than that."""
_FEWEST_LINKS = 0.05


class Way:
    """From one camera to another, within one window of time."""

    def __init__(
        self,
        visits: Visits,
        origin: Array,
        found: Candidates,
        limits_s: tuple[float, float],
        prior_share: Array,
    ) -> None:
        """`prior_share` of the `origin` rows are assumed to go each candidate's way."""
        self.candidates = found
        earlier, later = found.earlier, found.later
        self._prior_share = prior_share
        self._row = np.searchsorted(origin, earlier)
        self._left_s, self._leaving = visits.last_s[origin], visits.leaving[origin]
        self._headings = visits.leaving[earlier], visits.arriving[later]
        left = ALIKE @ np.bincount(self._leaving, minlength=HEADINGS)
        self._others = left[self._headings[0]] - 1
        # Time out of sight is the steadier where vehicles wait in view, and time from
        # middle to middle where tracks begin and end far off.
        unseen_s = visits.first_s[later] - visits.last_s[earlier]
        travel_s = visits.middle_s[later] - visits.middle_s[earlier]
        odds = np.exp(unseen_s.clip(max=0) / _OVERLAP_S).clip(min=_OVERLAP_ODDS)
        self._clocks = [_Clock(each, limits_s, odds) for each in (unseen_s, travel_s)]
        self._mixture = np.ones((len(self._clocks) * (len(_BLURS) + 1), 1))

    def guess(self) -> Array:
        """What `rates` gives before anything is learned."""
        rates: Array = self._prior_share * self._clocks[0].vague
        return rates

    def rates(self, shares: Array) -> Array:
        """For each candidate, the chance in each second that its earlier vehicle shows
        at the other camera with that heading. `shares` are their probabilities."""
        if shares.sum() < _FEWEST_LINKS:
            return self._share(shares) * self._clocks[0].vague
        densities = np.array(
            [each for clock in self._clocks for each in self._densities(clock, shares)]
        )
        for _ in range(2):
            parts = self._mixture * densities
            credit = (parts / parts.sum(axis=0)) @ shares + 1
            self._mixture = credit[:, None] / credit.sum()
        rates: Array = self._share(shares) * (self._mixture * densities).sum(axis=0)
        return rates

    def _share(self, shares: Array) -> Array:
        leaving, arriving = self._headings
        flows = table(leaving, arriving, shares, (HEADINGS, HEADINGS))
        own = table(self._row, arriving, shares, (len(self._leaving), HEADINGS))
        went = (ALIKE @ flows @ ALIKE)[leaving, arriving]
        went -= (own @ ALIKE)[self._row, arriving]
        assumed = (
            _PRIOR_VEHICLES * self._prior_share / (1 + self._others / _PRIOR_FADES)
        )
        share: Array = (went.clip(0) + assumed) / (self._others + _PRIOR_VEHICLES)
        return share

    def _densities(self, clock: _Clock, shares: Array) -> list[Array]:
        """Among all that left with that heading, at each blur; and in its platoon."""
        row, leaving, bins = self._row, self._headings[0], clock.bins
        each = table(row, bins, shares, (len(self._leaving), clock.size))
        linked = each.sum(axis=1)
        by_heading = ALIKE @ table(leaving, bins, shares, (HEADINGS, clock.size))
        others = (by_heading.sum(axis=1)[leaving] - linked[row]).clip(0)
        blur = partial(gaussian_filter1d, mode="constant", truncate=3)
        blurred = [blur(each, width) for width in _BLURS]
        densities = []
        for width, own in zip(_BLURS, blurred, strict=True):
            seen = (blur(by_heading, width)[leaving, bins] - own[row, bins]).clip(0)
            total = seen / clock.widths_s + _PRIOR_VEHICLES * clock.vague
            densities.append(total / (others + _PRIOR_VEHICLES))
        near = (self._platoons @ blurred[0])[row, bins] / clock.widths_s
        weight = (self._platoons @ linked)[row] + _PLATOON_DOUBT
        return [*densities, (near + _PLATOON_DOUBT * densities[-1]) / weight]

    @cached_property
    def _platoons(self) -> csr_array:
        """How far each vehicle speaks for each of those that left around it."""
        order = np.argsort(self._left_s, kind="stable")
        steps = [step for step in range(-_PLATOON, _PLATOON + 1) if step]
        places = np.arange(len(order))[:, None] + steps
        place, step = np.nonzero((places >= 0) & (places < len(order)))
        one, other = order[place], order[places[place, step]]
        apart_s = np.abs(self._left_s[one] - self._left_s[other])
        weights = ALIKE[self._leaving[one], self._leaving[other]]
        weights *= np.exp(-apart_s / _PLATOON_S)
        return csr_array((weights, (one, other)), shape=(len(order), len(order)))


class _Clock:
    """One measure of the candidates' travel times, in bins."""

    def __init__(
        self, times_s: Array, limits_s: tuple[float, float], odds: Array
    ) -> None:
        bins = np.round(np.arcsinh(times_s / _BEND_S) / _BIN).astype(int)
        self.bins = bins - bins.min()
        self.size = int(self.bins.max()) + 1
        self.widths_s = _BIN * np.hypot(times_s, _BEND_S)
        least, most = np.arcsinh(np.array(limits_s) / _BEND_S)
        self.vague = odds * _BIN / self.widths_s / max(most - least, 1)
        """The density where every bin within the limits is as likely as another."""
