"""How sure an attribute must be, and how a track's bestshots are joined."""

from typing import Annotated, Literal

from pydantic import Field

from roadsight.settings import Settings

Aggregation = Literal["highest", "mean", "vote"]
Chance = Annotated[float, Field(ge=0, le=1)]

_MIN_CONFIDENCES = {"service": 0.7, "viewpoint": 0.5, "make": 0.6, "model": 0.6}
_OWN_MIN_CONFIDENCE = 0.6


class AttributeSettings(Settings):
    min_confidence: dict[str, Chance] = Field(
        {}, description="Higher gives fewer answers, and fewer wrong ones."
    )
    aggregation: dict[str, Aggregation] = {}
    min_body_type_confidence: Chance = 0.5
    min_colour_confidence: Chance = 0.5
    min_fine_confidence: Chance = Field(
        0.7,
        description="Higher says `car` or `van` more often than the kind of either.",
    )
    min_truck_kind_confidence: Chance = Field(
        0.5, description="Higher says `truck` more often than rigid or articulated."
    )
    min_quality: Chance = Field(
        0.3, description="Higher takes more dim or hidden vehicles for no vehicle."
    )
    min_size_px: float = Field(
        16, ge=0, description="Smaller crops are not used. Higher leaves more unknown."
    )
    min_fine_size_px: float = Field(
        40, ge=0, description="With no crop this large, a sedan is only a `car`."
    )
    min_make_size_px: float = Field(
        80, ge=0, description="Smaller crops give no make or model."
    )
    class_odds: float = Field(
        5,
        ge=1,
        description="How much the detector's class favours its own body types. Higher "
        "agrees with the detector more, also where it is wrong.",
    )

    def min_confidence_of(self, attribute: str) -> float:
        defaults = _MIN_CONFIDENCES | {
            "body_type": self.min_body_type_confidence,
            "colour": self.min_colour_confidence,
        }
        return (defaults | self.min_confidence).get(attribute, _OWN_MIN_CONFIDENCE)

    def aggregation_of(self, attribute: str) -> Aggregation:
        # A vehicle turns, so only one picture's viewpoint can be the passage's.
        default: Aggregation = "highest" if attribute == "viewpoint" else "mean"
        return self.aggregation.get(attribute, default)
