"""Asks SigLIP for the colours and finer body types that public labels lack."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.special import softmax

from roadsight.records import BODY_TYPES, COLOURS, Array
from roadsight.training.crops.paint import main_paint
from roadsight.training.crops.siglip import Siglip
from roadsight.training.crops.vehicles import Vehicle

_TWO_WHEELED = np.isin(BODY_TYPES, ("motorcycle", "bicycle"))
_LOGIT_SCALE = 117
"""SigLIP's own."""
_BODY_TYPE_WORDS = {
    "sedan": ("sedan car", "saloon car with a boot"),
    "hatchback": ("hatchback car", "small hatchback"),
    "wagon": ("station wagon", "estate car"),
    "coupe": ("two-door coupe", "sports coupe"),
    "suv": ("suv", "crossover suv"),
    "minivan": ("minivan", "mpv people carrier"),
    "pickup": ("pickup truck", "pickup with an open bed"),
    "van": ("cargo van", "panel van"),
    "minibus": ("minibus", "passenger van"),
    "bus": ("bus", "coach bus"),
    "rigid_truck": ("box truck", "lorry", "dump truck"),
    "articulated_truck": ("semi-trailer truck", "articulated lorry"),
    "motorcycle": ("motorcycle", "motor scooter"),
    "bicycle": ("bicycle", "cyclist"),
}
_COLOUR_WORDS = {
    colour: tuple(f"{colour} {noun}" for noun in ("car", "vehicle", "truck"))
    for colour in COLOURS
}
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


def taught(
    vehicles: Sequence[Vehicle], count: int, siglip: Siglip, random: Generator
) -> list[Vehicle]:
    """The same vehicles, `count` of them with the teacher's labels."""
    labelled = list(vehicles)
    rows = worth_teaching(vehicles, count, random)
    if not rows:
        return labelled
    pictures = siglip.embed_pictures([vehicles[row].views[0].crop() for row in rows])
    type_logits = _logits(pictures, siglip, _BODY_TYPE_WORDS)
    colour_logits = _COLOUR_SHARPNESS * _logits(pictures, siglip, _COLOUR_WORDS)
    for row, body_type, colour in zip(rows, type_logits, colour_logits, strict=True):
        labelled[row] = replace(
            vehicles[row],
            body_type=softmax(
                np.where(vehicles[row].allowed_types, body_type, -np.inf)
            ),
            colour=softmax(colour),
        )
    return labelled


def _logits(
    pictures: Array, siglip: Siglip, words: Mapping[str, Sequence[str]]
) -> Array:
    log_odds = np.log([_ODDS.get(value, 1) for value in words])
    logits: Array = _LOGIT_SCALE * pictures @ _meanings(siglip, words).T + log_odds
    return logits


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
    if count == 0 or not rows:
        return []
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
    chosen = random.choice(rows, min(count, len(rows)), False, weights / weights.sum())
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
