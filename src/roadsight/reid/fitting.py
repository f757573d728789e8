"""Fits a calibration to searches whose answers are known."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy.optimize import minimize

from roadsight.errors import InputError
from roadsight.records import Array
from roadsight.reid.calibration import RIVALS, Calibration, conflicts

FEWEST_VEHICLES = 20
_SEARCHES = 4000
"""Drawn from each set, so that a small real set weighs as much as a large one."""
_BOUNDS = {
    "slope": (1.0, 200.0),
    "offset": (-20.0, 20.0),
    "crowding": (0.0, 1.0),
    "usual_distance": (0.0, 2.0),
    "colour_conflict": (-4.0, 0.0),
    "shape_conflict": (-4.0, 0.0),
}
_FIRST_GUESS = (15.0, 0.0, 0.5, 0.9, -1.0, -1.0)


@dataclass(frozen=True, slots=True)
class Looks:
    """Known vehicles, as parallel arrays with a row for each vehicle at each camera."""

    vehicles: Array
    cameras: Array
    descriptors: Array
    traits: Array

    @property
    def seen_twice(self) -> int:
        return int((np.unique(self.vehicles, return_counts=True)[1] > 1).sum())


@dataclass(frozen=True, slots=True)
class Searches:
    """Each of one vehicle at one other camera. Half of them have no right answer."""

    nearest: Array
    """(Q, RIVALS) falling cosines, then NaN."""
    conflicting: Array
    count: Array
    right: Array
    """(Q, RIVALS) whether each is the vehicle sought."""

    def probabilities(self, calibration: Calibration) -> Array:
        return calibration.probabilities(self.nearest, self.conflicting, self.count)

    def log_loss(self, calibration: Calibration) -> float:
        shares = self.probabilities(calibration)
        answer = np.where(
            self.right.any(axis=1),
            (shares * self.right).sum(axis=1),
            1 - shares.sum(axis=1),
        )
        return float(-np.log(np.maximum(answer, 0) + 1e-9).mean())


def draw_searches(looks: Looks, seed: int = 0) -> Searches:
    """Among any number of the other camera's vehicles, from two to all."""
    random = np.random.default_rng(seed)
    rows = [np.flatnonzero(looks.cameras == each) for each in np.unique(looks.cameras)]
    pairs = [
        (query, answer, gallery)
        for queries, gallery in permutations(rows, 2)
        for query, answer in _same_vehicles(looks, queries, gallery)
    ]
    nearest = np.full((_SEARCHES, RIVALS), np.nan)
    conflicting = np.zeros((_SEARCHES, RIVALS, looks.traits.shape[1]), bool)
    count, right = np.zeros(_SEARCHES), np.zeros((_SEARCHES, RIVALS), bool)
    for index in range(_SEARCHES):
        query, answer, gallery = pairs[random.integers(len(pairs))]
        others = gallery[looks.vehicles[gallery] != looks.vehicles[query]]
        size = int(np.ceil(len(gallery) ** random.uniform(0.1, 1.25)))
        shown = random.permutation(others)[:size]
        if index % 2:
            shown = np.append(shown[1:], answer)
        cosines = looks.descriptors[shown] @ looks.descriptors[query]
        order = np.argsort(-cosines)[:RIVALS]
        filled = (index, slice(len(order)))
        nearest[filled], right[filled] = cosines[order], shown[order] == answer
        conflicting[filled] = conflicts(looks.traits[shown[order]], looks.traits[query])
        count[index] = len(shown)
    return Searches(nearest, conflicting, count, right)


def fit(model: str, sets: Mapping[str, Looks]) -> Calibration:
    for name, looks in sets.items():
        if looks.seen_twice < FEWEST_VEHICLES:
            raise InputError(
                f"{name}: {looks.seen_twice} vehicles have two pictures; "
                f"a calibration needs {FEWEST_VEHICLES}"
            )
    searches = [draw_searches(looks) for looks in sets.values()]
    sizes = {name: looks.seen_twice for name, looks in sets.items()}

    def calibration(values: Array) -> Calibration:
        named = dict(zip(_BOUNDS, values.tolist(), strict=True))
        return Calibration(model=model, fitted_on=sizes, **named)

    def loss(values: Array) -> float:
        return sum(each.log_loss(calibration(values)) for each in searches)

    best = minimize(loss, _FIRST_GUESS, method="L-BFGS-B", bounds=[*_BOUNDS.values()])
    return calibration(best.x.round(3))


def _same_vehicles(looks: Looks, first: Array, second: Array) -> list[tuple[int, int]]:
    _, in_first, in_second = np.intersect1d(
        looks.vehicles[first], looks.vehicles[second], return_indices=True
    )
    return list(zip(first[in_first], second[in_second], strict=True))
