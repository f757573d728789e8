"""Joins the outputs of a track's bestshots into its attributes."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from roadsight.attributes.crop_net import CropOutputs
from roadsight.records import BODY_TYPES, COLOURS, VEHICLE_CLASSES, Array, Attribute
from roadsight.settings import Settings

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
_SHADES = (("grey", "silver"), ("brown", "beige"))
"""Colours that differ by little more than the camera's exposure."""
_FULL_WEIGHT_PX = 96
_DOUBT = 0.1
"""Added to both nets' shares, so that neither alone can rule a class out."""


class AttributeSettings(Settings):
    min_body_type_confidence: float = Field(
        0.6, ge=0, le=1, description="Higher gives fewer answers, and fewer wrong ones."
    )
    min_fine_confidence: float = Field(
        0.7,
        ge=0,
        le=1,
        description="Higher says `car` or `truck` more often than the kind of either.",
    )
    min_colour_confidence: float = Field(
        0.5, ge=0, le=1, description="Higher gives fewer answers, and fewer wrong ones."
    )
    min_size_px: float = Field(
        16, ge=0, description="Smaller crops are not used. Higher leaves more unknown."
    )
    min_fine_size_px: float = Field(
        40, ge=0, description="With no crop this large, a sedan is only a `car`."
    )
    class_odds: float = Field(
        5,
        ge=1,
        description="How much the detector's class favours its own body types. Higher "
        "agrees with the detector more, also where it is wrong.",
    )


_DEFAULTS = AttributeSettings()


def describe(
    outputs: Sequence[CropOutputs],
    vehicle_class: str | None,
    monochrome: bool,
    settings: AttributeSettings = _DEFAULTS,
) -> dict[str, Attribute]:
    """The `body_type` and `colour` of the one vehicle that all `outputs` show.

    `vehicle_class` is the detector's opinion, if there is one.
    """
    usable = [each for each in outputs if each.size_px >= settings.min_size_px]
    if not usable:
        return {"body_type": Attribute(), "colour": Attribute()}
    return {
        "body_type": _body_type(usable, vehicle_class, settings),
        "colour": Attribute() if monochrome else _colour(usable, settings),
    }


def likeliest_class(
    votes: Array,
    outputs: Sequence[CropOutputs],
    settings: AttributeSettings = _DEFAULTS,
) -> str:
    """Weighs the detector's `votes`, by VEHICLE_CLASSES, with the body types seen."""
    odds = votes / votes.sum() + _DOUBT
    if usable := [
        each for each in outputs if each.size_px >= settings.min_fine_size_px
    ]:
        members = [
            np.isin(BODY_TYPES, BODY_TYPES_OF_CLASS[name]) for name in VEHICLE_CLASSES
        ]
        odds *= members @ _mean(usable, "body_type") + _DOUBT
    return VEHICLE_CLASSES[int(odds.argmax())]


def _body_type(
    outputs: Sequence[CropOutputs],
    vehicle_class: str | None,
    settings: AttributeSettings,
) -> Attribute:
    favoured = np.isin(BODY_TYPES, BODY_TYPES_OF_CLASS.get(vehicle_class or "", ()))
    odds = _mean(outputs, "body_type") * np.where(favoured, settings.class_odds, 1)
    chances = dict(zip(BODY_TYPES, (odds / odds.sum()).tolist(), strict=True))
    best = max(chances, key=chances.__getitem__)
    large = max(each.size_px for each in outputs) >= settings.min_fine_size_px
    if large and chances[best] >= settings.min_fine_confidence:
        return Attribute(best, chances[best])
    for coarse, members in COARSE_BODY_TYPES.items():
        chances[coarse] = sum([chances.pop(member) for member in members])
    best = max(chances, key=chances.__getitem__)
    if chances[best] >= settings.min_body_type_confidence:
        return Attribute(best, min(chances[best], 1))
    return Attribute()


def _colour(outputs: Sequence[CropOutputs], settings: AttributeSettings) -> Attribute:
    chances = dict(zip(COLOURS, _mean(outputs, "colour").tolist(), strict=True))
    for shades in _SHADES:
        likelier = max(shades, key=chances.__getitem__)
        chances[likelier] = sum([chances.pop(shade) for shade in shades])
    best = max(chances, key=chances.__getitem__)
    if chances[best] >= settings.min_colour_confidence:
        return Attribute(best, min(chances[best], 1))
    return Attribute()


def _mean(outputs: Sequence[CropOutputs], attribute: str) -> Array:
    mean: Array = np.average(
        [each.probabilities[attribute] for each in outputs],
        axis=0,
        weights=[min(each.size_px, _FULL_WEIGHT_PX) for each in outputs],
    )
    return mean
