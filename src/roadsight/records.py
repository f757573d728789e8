"""The words that the stages share, and the records that pass between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""Shape and type are given where one is used. Pictures are (H, W, 3) uint8, BGR."""

VEHICLE_CLASSES = ("car", "van", "bus", "truck", "motorcycle", "bicycle")
BODY_TYPES = (
    "sedan",
    "hatchback",
    "wagon",
    "coupe",
    "suv",
    "minivan",
    "pickup",
    "van",
    "minibus",
    "bus",
    "rigid_truck",
    "articulated_truck",
    "motorcycle",
    "bicycle",
)
COLOURS = (
    "black",
    "white",
    "grey",
    "silver",
    "red",
    "orange",
    "yellow",
    "green",
    "blue",
    "brown",
    "beige",
    "purple",
    "pink",
)
SERVICES = ("none", "taxi", "police", "ambulance", "fire", "school_bus")
VIEWPOINTS = ("front", "front_side", "side", "rear_side", "rear", "above")
"""The part of the vehicle that faces the camera."""


@dataclass(frozen=True, slots=True)
class Detections:
    """The vehicles in one frame, as parallel arrays."""

    xyxy: Array
    """(N, 4) left, top, right and bottom, in pixels."""
    scores: Array
    """(N,) from 0 to 1."""
    class_ids: Array
    """(N,) indices into VEHICLE_CLASSES."""

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros((0, 4)), np.zeros(0), np.zeros(0, np.int64))

    @classmethod
    def joined(cls, parts: Sequence[Detections]) -> Self:
        return cls(
            np.concatenate([part.xyxy for part in parts]),
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.class_ids for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: Array | slice) -> Detections:
        return Detections(self.xyxy[rows], self.scores[rows], self.class_ids[rows])


@dataclass(frozen=True, slots=True)
class Crop:
    """One vehicle cut from one frame at full resolution, with a little margin."""

    time_s: float
    xyxy: tuple[float, float, float, float]
    """The detection's box, in pixels of the frame."""
    score: float
    jpeg: bytes
    descriptor: Array
    """(D,) float32 unit vector."""
    sharpness: float
    """From 0 (blurred) to 1."""
    overlap: float
    """The share of the box that nearer vehicles cover."""


@dataclass(frozen=True, slots=True)
class AnalysedFrame:
    """What detection says of one frame: all that tracking is given."""

    time_s: float
    detections: Detections
    crops: dict[int, Crop]
    """By row of `detections`. Most rows have none: a crop is cut at first sight and
    then at most twice a second."""
    camera_motion: Array | None = None
    """(2, 3) affine map from the last analysed frame's pixels to this one's, or None
    where it was not measured."""
    paused_s: float = 0
    """How long the picture was frozen before this frame, if it then went on from
    where it had stopped."""
    monochrome: bool = False
    """The footage is grey or infrared."""


@dataclass(frozen=True, slots=True)
class Sighting:
    """A detection whose track is decided for good."""

    track_id: int
    time_s: float
    xyxy: tuple[float, float, float, float]
    score: float
    class_id: int
    crop: Crop | None


@dataclass(frozen=True, slots=True)
class Attribute:
    """A recognised property. `value` is None where the models are unsure."""

    value: str | None = None
    confidence: float | None = None
