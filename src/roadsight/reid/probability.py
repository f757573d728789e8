"""How likely each passage that a search found is the vehicle sought."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from roadsight.passages import Passage
from roadsight.records import Array, Attribute
from roadsight.reid.calibration import UNKNOWN, Calibration, conflicts, traits
from roadsight.reid.places import Places
from roadsight.reid.routes import Journey

_CAMERAS_PASSED = 4
"""Over the number of cameras, the odds before looking that the vehicle sought passed
any one of them. In a large network it passes about this many."""
_OVERLAP_S = 2.0
"""The pieces of one broken track may overlap by this much."""


@dataclass(frozen=True, slots=True)
class Sought:
    descriptor: Array
    model: str
    attributes: Sequence[Mapping[str, Attribute]]
    """As each of its pictures or passages has them."""
    passages: Sequence[Passage] = ()

    @property
    def traits(self) -> Array:
        """Unknown where they disagree."""
        columns = zip(*map(traits, self.attributes), strict=True)
        known = [set(column) - {UNKNOWN} for column in columns]
        return np.array([each.pop() if len(each) == 1 else UNKNOWN for each in known])


def at_one_camera(
    sought: Sought,
    nearest: Sequence[tuple[Passage, float]],
    count: int,
    cameras: int,
    calibration: Calibration,
    places: Places,
) -> dict[str, float]:
    """By id. `nearest` holds cosines, and begins with the nearest of all `count`.
    The camera is one of so many."""
    passages, cosines = zip(*nearest, strict=True)
    theirs = np.array([traits(each.attributes) for each in passages])
    possible = [
        all(could_be_one(own, each, places) for own in sought.passages)
        for each in passages
    ]
    [shares] = calibration.probabilities(
        np.array([cosines]),
        conflicts(theirs, sought.traits)[None],
        count,
        np.where(possible, math.log(_CAMERAS_PASSED / cameras), -np.inf),
    )
    return dict(zip((each.id for each in passages), shares.tolist(), strict=True))


def could_be_one(first: Passage, second: Passage, places: Places) -> bool:
    """Whether there was time for the journey. Undated footage rules nothing out, but
    for two vehicles that one recording shows at once."""
    shift_s = 0.0
    if first.recording != second.recording:
        if first.recording_start is None or second.recording_start is None:
            return True
        shift_s = (second.recording_start - first.recording_start).total_seconds()
    unseen_s = max(
        second.first_seen_s + shift_s - first.last_seen_s,
        first.first_seen_s - shift_s - second.last_seen_s,
    )
    if first.camera == second.camera:
        return unseen_s > -min(_OVERLAP_S, _stay_s(first) / 2, _stay_s(second) / 2)
    least_s = places.least_s(first.camera, second.camera)
    return not least_s or unseen_s >= least_s


class Itineraries:
    """What the linked journeys say, whose times were weighed against learned ones."""

    def __init__(self, journeys: Iterable[Journey]) -> None:
        self._places = {
            stop.passage: (journey, index)
            for journey in journeys
            for index, stop in enumerate(journey.stops)
        }

    def revised(
        self, chance: float, sought: Sequence[Passage], found: Passage
    ) -> float:
        """`chance` is by appearance, and by whether there was time at all."""
        joined = max((self._joined(each, found) for each in sought), default=0)
        if joined and chance:
            return max(joined, chance)
        elsewhere = (
            max(self._elsewhere(each, found), self._elsewhere(found, each))
            for each in sought
        )
        return chance * (1 - max(elsewhere, default=0))

    def _joined(self, first: Passage, second: Passage) -> float:
        if first.id not in self._places or second.id not in self._places:
            return 0
        (journey, one), (other_journey, other) = (
            self._places[each.id] for each in (first, second)
        )
        return _sure(journey, one, other) if journey is other_journey else 0

    def _elsewhere(self, own: Passage, other: Passage) -> float:
        """The chance that the journey of `own` goes on past `other`, or past a stop of
        its journey, without it."""
        began = other.time_at(other.first_seen_s)
        if own.id not in self._places or began is None:
            return 0
        first_s = began.timestamp()
        chances = [self._goes_past(own, first_s, first_s + _stay_s(other))]
        if other.id in self._places:
            journey, start = self._places[other.id]
            chances += [
                _sure(journey, start, at) * self._goes_past(own, time_s, time_s)
                for at, (_, _, time_s, _) in enumerate(journey.stops)
            ]
        return max(chances)

    def _goes_past(self, own: Passage, first_s: float, last_s: float) -> float:
        journey, start = self._places[own.id]
        stops = journey.stops
        if stops[start].epoch_s < first_s:
            past = [at for at, stop in enumerate(stops) if stop.epoch_s >= first_s][:1]
        else:
            past = [at for at in range(start) if stops[at].epoch_s <= last_s][-1:]
        return _sure(journey, start, past[0]) if past else 0


def _sure(journey: Journey, one: int, other: int) -> float:
    between = journey.links[min(one, other) : max(one, other)]
    return math.prod(link.probability for link in between)


def _stay_s(passage: Passage) -> float:
    return passage.last_seen_s - passage.first_seen_s
