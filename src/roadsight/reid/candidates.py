"""The pairs of passages at two cameras that time and appearance leave possible."""

from typing import NamedTuple

import numpy as np

from roadsight.records import Array
from roadsight.reid.calibration import RIVALS, Calibration, conflicts
from roadsight.reid.visits import ALIKE, Visits

_ROWS = 128
"""Compared at once, with only those that came in time for one of them."""
_MOST_EACH = 32
_LEAST_EVIDENCE = -4.0
_SAME_STREAM = 0.1
"""The least ALIKE of headings that show one side of a vehicle."""


class Candidates(NamedTuple):
    earlier: Array
    later: Array
    """Rows of the visits."""
    evidence: Array
    """Of appearance and attributes, given how common the look is."""


class Comparison(NamedTuple):
    visits: Visits
    behind: Array
    ahead: Array
    """Each visit's look when it is the earlier of a pair, and when it is the later."""
    calibration: Calibration

    def candidates(
        self, origin: Array, destination: Array, least_s: float, most_s: float
    ) -> Candidates:
        """`origin` and `destination` are the rows of two cameras, in order of time."""
        visits = self.visits
        parts = [Candidates(origin[:0], destination[:0], np.zeros(0))]
        for rows in np.array_split(origin, -(-len(origin) // _ROWS)):
            columns = destination[
                (visits.middle_s[destination] > visits.middle_s[rows[0]])
                & (visits.first_s[destination] <= visits.last_s[rows].max() + most_s)
            ]
            if not len(columns):
                continue
            travel_s = visits.middle_s[columns] - visits.middle_s[rows, None]
            unseen_s = visits.first_s[columns] - visits.last_s[rows, None]
            in_time = (travel_s > least_s) & (unseen_s <= most_s)
            evidence = np.where(in_time, self._evidence(rows, columns), -np.inf)
            floor = np.sort(evidence)[:, -_MOST_EACH:][:, :1]
            row, column = np.nonzero(evidence >= floor.clip(min=_LEAST_EVIDENCE))
            parts.append(Candidates(rows[row], columns[column], evidence[row, column]))
        return Candidates(*map(np.concatenate, zip(*parts, strict=True)))

    def _evidence(self, rows: Array, columns: Array) -> Array:
        visits, calibration = self.visits, self.calibration
        cosines = self.behind[rows] @ self.ahead[columns].T
        evidence = calibration.likeness(cosines)
        arriving, leaving = visits.arriving[columns], visits.leaving[rows]
        peers = ALIKE[leaving[:, None], leaving]
        for heading in np.unique(arriving):
            stream = cosines[:, ALIKE[heading, arriving] > _SAME_STREAM]
            count = stream.shape[1]
            nearest = -np.sort(-stream)[:, :RIVALS]
            crowd = calibration.crowd(nearest, count)
            # A likelihood ratio averages 1 over strangers. Holding it to that allows
            # for two views that make every vehicle look more, or less, alike.
            ratios = np.exp(calibration.likeness(nearest) - crowd[:, None])
            means = ratios.clip(max=count).sum(axis=1) / count
            crowd += np.log((peers @ means + 1) / (peers.sum(axis=1) + 1))
            evidence[:, arriving == heading] -= crowd[:, None]
        differing = conflicts(visits.traits[rows, None], visits.traits[columns])
        total: Array = evidence + calibration.disagreement(differing)
        return total
