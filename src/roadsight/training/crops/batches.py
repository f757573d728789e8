"""Batches of pairs: two views of each vehicle, among others that look like it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.random import Generator

from roadsight.attributes.crop_net import VALUES
from roadsight.records import COLOURS, Array
from roadsight.training.crops import augment
from roadsight.training.crops.net import MEANING_SIZE
from roadsight.training.crops.paint import (
    PAINTS,
    Paint,
    main_paint,
    random_paint,
    repainted,
)
from roadsight.training.crops.vehicles import Vehicle
from roadsight.training.loop import Batch

_GROUP = 8
"""Vehicles drawn together from one set, so that the camera cannot tell them apart."""
_ONE_LABEL_RATE = 0.4
_REPAINT_RATE = 0.5
_GREY_RATE = 0.04
_TAUGHT_WEIGHT = 4
_TRUST_AT_NIGHT = 0.4
"""The teacher takes the colour of lamps for that of paint."""
_UNSURE = {name: np.full(len(each), 1 / len(each)) for name, each in VALUES.items()}
_REPAINTABLE = ("red", "orange", "yellow", "green", "blue")


@dataclass(frozen=True, slots=True)
class _Pool:
    vehicles: Sequence[Vehicle]
    weights: Array
    labels: Array
    """(N,) equal where the public labels are."""
    first_identity: int


class Batches:
    """A function of the step alone. Rows 2n and 2n + 1 show one vehicle."""

    def __init__(
        self,
        sets: Sequence[tuple[float, Sequence[Vehicle]]],
        pairs: int,
        seed: int,
        plain_rate: float = 0,
    ) -> None:
        """`sets` holds each set's share and its vehicles. `plain_rate` is the share of
        pictures that keep their own light and sharpness."""
        self._plain_rate = plain_rate
        self._pairs = pairs
        self._seed = seed
        shares = np.array([share for share, _ in sets])
        self._share_edges = shares.cumsum() / shares.sum()
        self._pools: list[_Pool] = []
        for _, vehicles in sets:
            first = sum(len(pool.vehicles) for pool in self._pools)
            self._pools.append(_pool(vehicles, first))

    def __call__(self, step: int) -> Batch:
        random = np.random.default_rng([self._seed, step])
        groups = -(-self._pairs // _GROUP)
        # Evenly spaced draws give every batch a like mix, which steadies batch norm.
        draws = (np.arange(groups) + random.random(groups)) / groups
        chosen = [
            (self._pools[index], row)
            for index in np.searchsorted(self._share_edges, draws)
            for row in _group(self._pools[index], random)
        ][: self._pairs]
        examples = []
        for pool, row in chosen:
            other_pool, other_row = chosen[random.integers(len(chosen))]
            other = other_pool.vehicles[other_row]
            pair = _pair(pool.vehicles[row], other, self._plain_rate, random)
            identity = {"identities": np.array(pool.first_identity + row)}
            examples += [example | identity for example in pair]
        return {
            key: torch.from_numpy(np.stack([example[key] for example in examples]))
            for key in examples[0]
        }


def _pool(vehicles: Sequence[Vehicle], first_identity: int) -> _Pool:
    allowed = np.array([vehicle.allowed_types for vehicle in vehicles])
    _, labels, counts = np.unique(
        allowed, axis=0, return_inverse=True, return_counts=True
    )
    weights = counts[labels] ** -0.25 * [
        (_TAUGHT_WEIGHT if vehicle.taught else 1) * (2 if len(vehicle.views) > 1 else 1)
        for vehicle in vehicles
    ]
    colours = [_sure_value(vehicle, "colour") for vehicle in vehicles]
    alike = Counter(colours) + Counter({None: len(vehicles) // 4})
    weights *= [alike[colour] ** -0.3 for colour in colours]
    if all(len(vehicle.views) > 1 for vehicle in vehicles):
        # Real pairs are scarce: each counts the same.
        weights = np.ones(len(vehicles))
    return _Pool(vehicles, weights, labels, first_identity)


def _group(pool: _Pool, random: Generator) -> list[int]:
    weights = pool.weights
    if random.random() < _ONE_LABEL_RATE:
        label = random.choice(pool.labels, p=weights / weights.sum())
        if np.count_nonzero(pool.labels == label) >= 2 * _GROUP:
            weights = weights * (pool.labels == label)
    too_few = len(weights) < _GROUP
    rows = random.choice(len(weights), _GROUP, too_few, weights / weights.sum())
    return [int(row) for row in rows]


def _pair(
    vehicle: Vehicle, other: Vehicle, plain_rate: float, random: Generator
) -> list[dict[str, Array]]:
    """Targets that are all zero are unknown."""
    taught = _targets(vehicle)
    meaning = np.zeros(MEANING_SIZE) if vehicle.meaning is None else vehicle.meaning
    old_paint = _repaintable(vehicle) if random.random() < _REPAINT_RATE else None
    if old_paint:
        name = str(random.choice(list(PAINTS)))
        new_paint = random_paint(name, random)
        taught["colour"] = np.array(COLOURS) == name
    if grey := random.random() < _GREY_RATE:
        taught["colour"] = np.zeros(len(COLOURS))
    lamp = augment.random_lamp(random)
    examples = []
    for index in np.resize(random.permutation(len(vehicle.views)), 2):
        view = vehicle.views[index]
        picture, xyxy = augment.framed(view, random)
        if old_paint:
            picture = repainted(picture, old_paint, new_paint)
        if vehicle.allowed_types.any():
            picture = augment.among_others(picture, xyxy, other.views[0], random)
        if plain_rate == 0 or random.random() >= plain_rate:
            picture = augment.filmed(picture, view.size_px, lamp, random)
        if grey:
            picture = cv2.merge([cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)] * 3)
        targets = {f"taught_{name}": each for name, each in taught.items()}
        if view.viewpoint is not None:
            targets["taught_viewpoint"] = view.viewpoint
        targets["meanings"] = meaning * (not grey and not old_paint)
        examples.append(
            {"pictures": picture, "allowed_types": vehicle.allowed_types}
            | {key: each.astype(np.float32) for key, each in targets.items()}
        )
    return examples


def _targets(vehicle: Vehicle) -> dict[str, Array]:
    if not vehicle.allowed_types.any():
        # Background teaches the net to be unsure where there is no vehicle.
        return dict(_UNSURE)
    taught = {name: 0 * each for name, each in _UNSURE.items()} | {
        name: label for name, label in vehicle.labels.items() if label.sum() == 1
    }
    taught |= vehicle.taught
    if vehicle.views[0].ill_lit:
        seen = vehicle.taught.get("colour", _UNSURE["colour"])
        taught["colour"] = (
            _TRUST_AT_NIGHT * seen + (1 - _TRUST_AT_NIGHT) * _UNSURE["colour"]
        )
    return taught


def _sure_value(vehicle: Vehicle, attribute: str) -> str | None:
    chances = vehicle.taught.get(attribute, _UNSURE[attribute])
    return VALUES[attribute][chances.argmax()] if chances.max() >= 0.6 else None


def _repaintable(vehicle: Vehicle) -> Paint | None:
    """Its paint, if the teacher and the pixels agree on a strong colour."""
    name = _sure_value(vehicle, "colour")
    if name not in _REPAINTABLE or vehicle.views[0].ill_lit:
        return None
    if _sure_value(vehicle, "service") not in (None, "none"):
        return None
    paint = main_paint(vehicle.views[0])
    least, most = PAINTS[name][0]
    agrees = (paint.hue_degrees - least + 15) % 360 <= most - least + 30
    return paint if agrees and paint.share > 0.25 and paint.saturation > 0.4 else None
