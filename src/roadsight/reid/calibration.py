"""What a model's cosines and a pair's attributes say about being one vehicle."""

from collections.abc import Mapping

import numpy as np
from pydantic import Field
from scipy.special import logsumexp

from roadsight.records import Array, Attribute
from roadsight.settings import Settings

RIVALS = 12
"""The nearest passages at a camera, which show how common a look is there."""
UNKNOWN = 0

_SHADES = (
    ("black",),
    ("white",),
    ("grey", "silver"),
    ("red", "pink"),
    ("orange",),
    ("yellow",),
    ("green",),
    ("blue",),
    ("brown", "beige"),
    ("purple",),
)
_SHAPES = (
    ("car", "sedan", "hatchback", "wagon", "coupe", "suv", "minivan"),
    ("pickup",),
    ("van", "minibus"),
    ("bus",),
    ("truck", "rigid_truck", "articulated_truck"),
    ("motorcycle",),
    ("bicycle",),
)
_CODES = {
    attribute: {name: code for code, names in enumerate(groups, 1) for name in names}
    for attribute, groups in (("colour", _SHADES), ("body_type", _SHAPES))
}


def traits(attributes: Mapping[str, Attribute]) -> tuple[int, ...]:
    """Codes of the colour and the shape, as coarse as two cameras agree on them."""
    return tuple(
        codes.get(attributes.get(name, Attribute()).value or "", UNKNOWN)
        for name, codes in _CODES.items()
    )


def conflicts(first: Array, second: Array) -> Array:
    """Whether traits (..., 2) are both known and differ."""
    differ: Array = (first != second) & (first != UNKNOWN) & (second != UNKNOWN)
    return differ


class Calibration(Settings):
    """Fitted for one descriptor model. Evidence is the log of a likelihood ratio."""

    model: str
    slope: float = Field(gt=0, description="Evidence lost with each unit of distance.")
    offset: float = Field(description="Evidence of a pair as alike as its crowd.")
    crowding: float = Field(
        ge=0, le=1, description="How far the rivals, not the usual, set the crowd."
    )
    usual_distance: float = Field(
        description="Of the crowd, where there are no rivals."
    )
    colour_conflict: float = Field(le=0)
    shape_conflict: float = Field(le=0)
    fitted_on: dict[str, int] = Field({}, description="Each set's number of vehicles.")

    def likeness(self, cosines: Array) -> Array:
        """From 0, for equal descriptors, downwards. NaN stands for no passage."""
        distances = np.sqrt(np.maximum(2 - 2 * cosines, 0))
        scores: Array = np.where(np.isnan(cosines), -np.inf, -self.slope * distances)
        return scores

    def crowd(self, nearest: Array, count: Array | int) -> Array:
        """(Q,) the likeness at which a pair is no evidence either way.

        `nearest` is (Q, RIVALS or fewer) falling cosines among `count` passages. The
        first is left out, as it may be the vehicle itself.
        """
        usual = -self.slope * self.usual_distance
        rivals = np.column_stack(
            [self.likeness(nearest[:, 1:RIVALS]), np.full(len(nearest), usual)]
        )
        mean = logsumexp(rivals, axis=1) - np.log(np.maximum(count, 1))
        level: Array = self.crowding * mean + (1 - self.crowding) * usual - self.offset
        return level

    def disagreement(self, conflicting: Array) -> Array:
        """The evidence of `conflicts`: 0 or less."""
        evidence: Array = conflicting @ (self.colour_conflict, self.shape_conflict)
        return evidence

    def probabilities(
        self,
        nearest: Array,
        conflicting: Array,
        count: Array | int,
        prior: Array | float = 0.0,
    ) -> Array:
        """(Q, K) that each of a camera's nearest passages is the vehicle sought.

        With a `prior` of 0, the vehicle is as likely to have passed that camera as not,
        and any of its `count` passages is as likely as another. It adds to log odds.
        """
        evidence = self.likeness(nearest) - self.crowd(nearest, count)[:, None]
        evidence += self.disagreement(conflicting) + prior
        absent = np.broadcast_to(np.log(np.maximum(count, 1)), len(nearest))
        claims = np.column_stack([evidence[:, :RIVALS], absent])
        total = logsumexp(claims, axis=1, keepdims=True)
        # Those beyond the rivals change no other's share, so that no filter does.
        beyond = np.where(np.arange(nearest.shape[1]) < RIVALS, -np.inf, evidence)
        shares: Array = np.exp(evidence - np.logaddexp(total, beyond))
        return shares
