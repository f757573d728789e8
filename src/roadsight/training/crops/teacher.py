"""Asks SigLIP for the attributes that public labels lack."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.special import softmax

from roadsight.attributes.crop_net import VALUES
from roadsight.attributes.zero_shot import WORDS
from roadsight.records import BODY_TYPES, Array
from roadsight.training.crops.net import MEANING_SIZE
from roadsight.training.crops.paint import main_paint
from roadsight.training.crops.probe import Probe, fit_probe
from roadsight.training.crops.siglip import Siglip
from roadsight.training.crops.vehicles import Vehicle

_TWO_WHEELED = np.isin(BODY_TYPES, ("motorcycle", "bicycle"))
_LOGIT_SCALE = 117
"""SigLIP's own."""
_SERVICE_WORDS = {
    "none": ("private car", "plain van", "lorry", "city bus"),
    "taxi": ("taxi", "taxi cab with a roof sign"),
    "police": ("police car", "police vehicle"),
    "ambulance": ("ambulance",),
    "fire": ("fire engine",),
    "school_bus": ("school bus",),
}
_VIEWPOINT_WORDS = {
    "front": ("vehicle seen head-on",),
    "front_side": ("vehicle in front three-quarter view",),
    "side": ("vehicle in side profile",),
    "rear_side": ("vehicle in rear three-quarter view",),
    "rear": ("vehicle seen from behind",),
    "above": ("vehicle seen from straight above",),
}
_WORDS: dict[str, Mapping[str, Sequence[str]]] = {
    "body_type": WORDS["body_type"],
    "colour": WORDS["colour"],
    "service": _SERVICE_WORDS,
    "viewpoint": _VIEWPOINT_WORDS,
}
_TRUSTED_WORDS = ("body_type", "colour")
_COLOUR_SHARPNESS = 1.4
"""SigLIP hedges between colours even where the paint is plain."""
_ODDS = {
    "sedan": 2.0,
    "wagon": 0.5,
    "coupe": 0.4,
    "minivan": 0.25,
    "pickup": 0.4,
    "minibus": 0.7,
    "articulated_truck": 0.2,
    "bicycle": 0.3,
    "brown": 0.5,
    "beige": 0.3,
    "purple": 0.3,
    "pink": 0.25,
}
"""Corrects the words that SigLIP picks more, or less, often than roads bear out."""
_TEMPLATES = ("a photo of a {}.", "a blurry traffic camera photo of a {}.")


class Teacher:
    """With no examples it goes by the words alone, and teaches no service or
    viewpoint, at which they fail."""

    def __init__(self, siglip: Siglip, examples: Sequence[Vehicle]) -> None:
        self._siglip = siglip
        self._probes: dict[str, Probe] = {}
        self._gist: tuple[Array, Array] | None = None
        if not examples:
            return
        pictures = self._embed(examples)
        mean = pictures.mean(axis=0)
        axes = np.linalg.svd(pictures - mean, full_matrices=False)[2]
        self._gist = mean, np.resize(axes, (MEANING_SIZE, len(mean))).T
        for name in VALUES:
            allowed = np.array([vehicle.allowed(name) for vehicle in examples])
            self._probes[name] = fit_probe(
                pictures, self._by_words(pictures, name), allowed
            )

    def taught(
        self, vehicles: Sequence[Vehicle], count: int, random: Generator
    ) -> list[Vehicle]:
        """The same vehicles, `count` of them with the teacher's labels."""
        labelled = list(vehicles)
        rows = worth_teaching(vehicles, count, random)
        if not rows:
            return labelled
        pictures = self._embed([vehicles[row] for row in rows])
        logits = {name: self._by_words(pictures, name) for name in _TRUSTED_WORDS} | {
            name: probe(pictures, self._by_words(pictures, name))
            for name, probe in self._probes.items()
        }
        for index, row in enumerate(rows):
            vehicle = vehicles[row]
            chances = {
                name: softmax(np.where(vehicle.allowed(name), each[index], -np.inf))
                for name, each in logits.items()
            }
            largest = replace(
                vehicle.views[0], viewpoint=chances.pop("viewpoint", None)
            )
            labelled[row] = replace(
                vehicle,
                views=(largest, *vehicle.views[1:]),
                taught=chances,
                meaning=self._meaning(pictures[index]),
            )
        return labelled

    def _embed(self, vehicles: Sequence[Vehicle]) -> Array:
        return self._siglip.embed_pictures([each.views[0].crop() for each in vehicles])

    def _by_words(self, pictures: Array, attribute: str) -> Array:
        words = _WORDS[attribute]
        scale = _LOGIT_SCALE * (_COLOUR_SHARPNESS if attribute == "colour" else 1)
        log_odds = np.log([_ODDS.get(value, 1) for value in words])
        logits: Array = scale * pictures @ _meanings(self._siglip, words).T + log_odds
        return logits

    def _meaning(self, picture: Array) -> Array | None:
        if self._gist is None:
            return None
        mean, axes = self._gist
        gist = (picture - mean) @ axes
        unit: Array = gist / max(np.linalg.norm(gist), 1e-9)
        return unit


def _meanings(siglip: Siglip, words: Mapping[str, Sequence[str]]) -> Array:
    """(values, D) unit vectors, each the mean of several wordings."""
    wordings = (
        [template.format(name) for name in names for template in _TEMPLATES]
        for names in words.values()
    )
    means = np.array([siglip.embed_texts(texts).mean(axis=0) for texts in wordings])
    units: Array = means / np.linalg.norm(means, axis=1, keepdims=True)
    return units


def worth_teaching(
    vehicles: Sequence[Vehicle], count: int, random: Generator
) -> list[int]:
    """Indices of `count` vehicles, favouring large ones and rare hues and labels."""
    rows = [
        row
        for row, vehicle in enumerate(vehicles)
        if vehicle.allowed_types.any() and not vehicle.views[0].monochrome
    ]
    if count == 0 or count >= len(rows):
        return rows[:count]
    hues = [_hue_bin(vehicles[row]) for row in rows]
    labels = [vehicles[row].allowed_types.tobytes() for row in rows]
    hue_counts, label_counts = Counter(hues), Counter(labels)
    weights = np.array(
        [
            _usefulness(vehicles[row])
            / (hue_counts[hue] ** 0.55 * label_counts[label] ** 0.15)
            for row, hue, label in zip(rows, hues, labels, strict=True)
        ]
    )
    chosen = random.choice(rows, count, False, weights / weights.sum())
    return sorted(chosen.tolist())


def _hue_bin(vehicle: Vehicle) -> int | None:
    paint = main_paint(vehicle.views[0])
    return int(paint.hue_degrees // 30) if paint.share > 0.25 else None


def _usefulness(vehicle: Vehicle) -> float:
    """Cars differ by little but colour and shape; a rider hides a bike's paint."""
    detail = min(vehicle.views[0].size_px, 100) ** 2
    if vehicle.allowed_types[BODY_TYPES.index("suv")]:
        return 3 * detail
    return detail if vehicle.allowed_types[~_TWO_WHEELED].any() else 0.25 * detail
