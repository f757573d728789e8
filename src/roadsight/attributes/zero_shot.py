"""Reads attributes from SigLIP's vector of a picture, by its likeness to words."""

import hashlib
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.special import softmax

from roadsight.attributes.catalogue import Catalogue, Entry
from roadsight.attributes.crop_net import VALUES
from roadsight.attributes.siglip import mean_direction
from roadsight.records import COLOURS, VEHICLE_CLASSES, Array

WORDS: dict[str, dict[str, tuple[str, ...]]] = {
    "body_type": {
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
    },
    "colour": {
        colour: tuple(f"{colour} {noun}" for noun in ("car", "vehicle", "truck"))
        for colour in COLOURS
    },
    "service": {
        "none": ("private car", "truck", "van", "city bus", "motorcycle"),
        "taxi": ("taxi", "taxi cab with a roof sign"),
        "police": ("police car", "police vehicle"),
        "ambulance": ("ambulance",),
        "fire": ("fire engine", "fire truck"),
        "school_bus": ("school bus",),
    },
}
_TEMPLATES = ("a photo of a {}.", "a blurry traffic camera photo of a {}.")
_LOGIT_SCALE = 117
"""SigLIP's own."""
_BLENDS = {"body_type": (1, 0), "colour": (0.5, 0.7), "service": (1, 0)}
"""The powers of the crop net's and SigLIP's chances, whose product is taken."""
_MAKE_SCALE, _MODEL_SCALE, _HALF_DETAIL_PX = 125, 62, 20
"""Fitted to public labels: SigLIP is too sure of a model, and of a small picture."""
_CLASS_DOUBT = 0.02
_TINY = 1e-4


class ZeroShot:
    def __init__(
        self, catalogue: Catalogue, vectors_of: Callable[[Sequence[str]], Array]
    ) -> None:
        self.catalogue = catalogue
        entries, texts = catalogue.entries, texts_of(catalogue)
        self.id = hashlib.sha256(repr(entries).encode()).hexdigest()[:12]
        vectors = dict(zip(texts, vectors_of(texts), strict=True))
        self._meanings = {
            name: np.array(
                [
                    mean_direction([vectors[text] for text in _wordings(words[value])])
                    for value in VALUES[name]
                ]
            )
            for name, words in WORDS.items()
        }
        self._models = np.array([vectors[_caption(entry)] for entry in entries])
        rows = {make: row for row, make in enumerate(catalogue.makes)}
        self._make_rows = np.array([rows[entry.make] for entry in entries])
        self._classes = np.array(
            [
                [entry.vehicle_class in (name, "any") for name in VEHICLE_CLASSES]
                for entry in entries
            ]
        )
        self.values = {
            "make": catalogue.makes,
            "model": tuple(entry.model for entry in entries),
        }

    def blended(self, embedding: Array, ours: Mapping[str, Array]) -> dict[str, Array]:
        """The crop net's chances, improved by SigLIP's."""
        return {
            name: softmax(
                our_power * np.log(ours[name] + _TINY)
                + its_power * _LOGIT_SCALE * self._meanings[name] @ embedding
            )
            for name, (our_power, its_power) in _BLENDS.items()
        }

    def make_and_model(
        self, embedding: Array, classes: Array, size_px: float
    ) -> dict[str, Array]:
        """`classes` holds the chance of each of VEHICLE_CLASSES."""
        odds = (self._classes @ classes).clip(max=1) + _CLASS_DOUBT
        likeness = self._models @ embedding * size_px / (size_px + _HALF_DETAIL_PX)
        rows = self._make_rows
        makes = np.bincount(rows, softmax(_MAKE_SCALE * likeness + np.log(odds)))
        models = np.exp(_MODEL_SCALE * likeness) * odds
        within_make = models / np.bincount(rows, models)[rows]
        return {"make": makes, "model": makes[rows] * within_make}


def texts_of(catalogue: Catalogue) -> list[str]:
    """All that pictures are compared with."""
    texts = [
        text
        for words in WORDS.values()
        for names in words.values()
        for text in _wordings(names)
    ]
    return list(dict.fromkeys([*texts, *map(_caption, catalogue.entries)]))


def _wordings(names: Sequence[str]) -> list[str]:
    return [template.format(name) for name in names for template in _TEMPLATES]


def _caption(entry: Entry) -> str:
    return f"a photo of a {entry.make} {entry.model}."
