"""One vehicle with its wheels, as the wheel net is taught it."""

from dataclasses import dataclass

import cv2
import numpy as np

from roadsight import boxes
from roadsight.files import encode_jpeg
from roadsight.records import Array

OWN, OTHER, UNSURE = range(3)
"""A wheel is on the vehicle's near side, or is any other: a neighbour's, a spare or a
load. An unsure box is neither taught nor held against the net."""
_MARGIN = (0.25, 0.3)
_MAX_SIZE_PX = (800, 288)


@dataclass(frozen=True, slots=True)
class Example:
    jpeg: bytes
    vehicle: Array
    """(4,) xyxy in pixels."""
    wheels: Array
    """(N, 4) xyxy in pixels."""
    kinds: Array
    """(N,) OWN, OTHER or UNSURE."""
    visible: Array
    """(N,) the share of each wheel that nothing hides."""
    complete: bool = True
    """Every wheel of the near side is listed, hidden or not."""

    @property
    def aspect(self) -> float:
        """The vehicle's length over its height."""
        left, top, right, bottom = self.vehicle
        return float((right - left) / (bottom - top))


def example_from(
    picture: Array,
    vehicle: Array,
    wheels: Array,
    kinds: Array,
    visible: Array | None = None,
    complete: bool = True,
) -> Example:
    """Keeps only the vehicle's surroundings, and no larger than the net sees them."""
    reach = np.tile((vehicle[2:] - vehicle[:2]) * _MARGIN, 2) * [-1, -1, 1, 1]
    region = boxes.clipped(vehicle + reach, *picture.shape[1::-1]).round().astype(int)
    left, top, right, bottom = region
    sides = region[2:] - region[:2]
    size = np.ceil(sides * min(1, *(_MAX_SIZE_PX / sides))).astype(int)
    kept = cv2.resize(
        picture[top:bottom, left:right], size.tolist(), interpolation=cv2.INTER_AREA
    )
    corner, scale = np.tile(region[:2], 2), np.tile(size / sides, 2)
    return Example(
        encode_jpeg(kept, 88),
        (vehicle - corner) * scale,
        (wheels.reshape(-1, 4) - corner) * scale,
        kinds,
        np.ones(len(kinds)) if visible is None else visible,
        complete,
    )
