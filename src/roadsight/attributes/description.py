"""Joins the outputs of a track's bestshots into its attributes."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from roadsight.attributes.aggregation import aggregated
from roadsight.attributes.crop_net import VALUES, CropOutputs
from roadsight.attributes.settings import AttributeSettings
from roadsight.records import BODY_TYPES, VEHICLE_CLASSES, Array, Attribute

Values = Mapping[str, tuple[str, ...]]
"""Each attribute's values, in the order of its probabilities."""

CARS = ("sedan", "hatchback", "wagon", "coupe", "suv", "minivan")
TRUCKS = ("rigid_truck", "articulated_truck")
COARSE_BODY_TYPES = {"car": CARS, "van": ("van", "minibus"), "truck": TRUCKS}
BODY_TYPES_OF_CLASS = {
    "car": (*CARS, "pickup"),
    "van": ("van", "minibus", "minivan"),
    "bus": ("bus", "minibus"),
    "truck": (*TRUCKS, "pickup"),
    "motorcycle": ("motorcycle",),
    "bicycle": ("bicycle",),
}
COARSER = {fine: name for name, kinds in COARSE_BODY_TYPES.items() for fine in kinds}
SHADES = {"grey": "silver", "beige": "brown"}
"""Colours that differ by little more than the camera's exposure."""
_FULL_WEIGHT_PX = 96
_DOUBT = 0.1
"""Added to both nets' shares, so that neither alone can rule a class out."""
_DEFAULTS = AttributeSettings()


def describe(
    outputs: Sequence[CropOutputs],
    vehicle_class: str | None,
    monochrome: bool,
    settings: AttributeSettings = _DEFAULTS,
    values: Values = VALUES,
) -> dict[str, Attribute]:
    """The attributes of the one vehicle that all `outputs` show.

    `vehicle_class` is the detector's opinion, if there is one.
    """
    attributes = dict.fromkeys(values, Attribute())
    for name, names in values.items():
        usable = [
            each
            for each in outputs
            if name in each.probabilities and is_usable(each, settings)
        ]
        if not usable or (name == "colour" and monochrome):
            continue
        if name == "body_type":
            answer = _body_type(usable, names, vehicle_class, settings)
        elif name == "colour":
            answer = _colour(usable, names, settings)
        else:
            answer = _chosen(_chances(usable, name), usable, name, names, settings)
        if (answer.confidence or 0) >= settings.min_confidence_of(name):
            attributes[name] = answer
    return attributes


def is_usable(outputs: CropOutputs, settings: AttributeSettings) -> bool:
    """Whether the crop is large enough, and shows a vehicle."""
    return (
        outputs.size_px >= settings.min_size_px
        and outputs.quality >= settings.min_quality
    )


def likeliest_class(
    votes: Array,
    outputs: Sequence[CropOutputs],
    settings: AttributeSettings = _DEFAULTS,
    body_types: tuple[str, ...] = BODY_TYPES,
) -> str:
    """Weighs the detector's `votes`, by VEHICLE_CLASSES, with the body types seen."""
    odds = votes / (votes.sum() or 1) + _DOUBT
    min_size_px = settings.min_fine_size_px if votes.any() else 0
    if usable := [each for each in outputs if each.size_px >= min_size_px]:
        mean, _ = aggregated(_chances(usable, "body_type"), _weights(usable), "mean")
        odds *= class_members(body_types) @ mean + _DOUBT
    return VEHICLE_CLASSES[int(odds.argmax())]


@lru_cache(maxsize=8)
def class_members(body_types: tuple[str, ...]) -> Array:
    """(classes, body types) whether a vehicle of the class may have the body type."""
    return np.array(
        [
            np.isin(body_types, (name, *BODY_TYPES_OF_CLASS[name]))
            for name in VEHICLE_CLASSES
        ]
    )


def _body_type(
    outputs: Sequence[CropOutputs],
    names: tuple[str, ...],
    vehicle_class: str | None,
    settings: AttributeSettings,
) -> Attribute:
    chances = _chances(outputs, "body_type")
    if vehicle_class is not None:
        favoured = class_members(names)[VEHICLE_CLASSES.index(vehicle_class)]
        chances = chances * np.where(favoured, settings.class_odds, 1)
        chances /= chances.sum(axis=1, keepdims=True)
    fine = _chosen(chances, outputs, "body_type", names, settings)
    needed = max(
        settings.min_truck_kind_confidence
        if fine.value in TRUCKS
        else settings.min_fine_confidence,
        settings.min_confidence_of("body_type"),
    )
    large = max(each.size_px for each in outputs) >= settings.min_fine_size_px
    if large and (fine.confidence or 0) >= needed:
        return fine
    groups, members = _grouped(tuple(COARSER.get(name, name) for name in names))
    return _chosen(chances @ members, outputs, "body_type", groups, settings)


def _colour(
    outputs: Sequence[CropOutputs], names: tuple[str, ...], settings: AttributeSettings
) -> Attribute:
    chances = _chances(outputs, "colour")
    _, members = _grouped(tuple(SHADES.get(name, name) for name in names))
    likeliest = (members.T * (_weights(outputs) @ chances + 1)).argmax(axis=1)
    groups = tuple(names[index] for index in likeliest)
    return _chosen(chances @ members, outputs, "colour", groups, settings)


@lru_cache(maxsize=8)
def _grouped(group_of_each: tuple[str, ...]) -> tuple[tuple[str, ...], Array]:
    """The groups, and a (values, groups) matrix that sums chances into them."""
    groups = tuple(dict.fromkeys(group_of_each))
    return groups, np.array(group_of_each)[:, None] == np.array(groups)


def _chosen(
    chances: Array,
    outputs: Sequence[CropOutputs],
    attribute: str,
    names: Sequence[str],
    settings: AttributeSettings,
) -> Attribute:
    how = settings.aggregation_of(attribute)
    confidences, index = aggregated(chances, _weights(outputs), how)
    return Attribute(names[index], min(float(confidences[index]), 1))


def _chances(outputs: Sequence[CropOutputs], attribute: str) -> Array:
    return np.array([each.probabilities[attribute] for each in outputs], np.float64)


def _weights(outputs: Sequence[CropOutputs]) -> Array:
    return np.array(
        [
            min(each.size_px, _FULL_WEIGHT_PX) * max(each.quality, 1e-3)
            for each in outputs
        ]
    )
