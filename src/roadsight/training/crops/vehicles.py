"""The examples that the crop net learns from."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from roadsight import boxes
from roadsight.attributes.crop_net import VALUES
from roadsight.records import Array

USUAL_MARGIN = 0.06
_KEPT_MARGIN = 0.3
_KEPT_SIZE_PX = 144
_MAX_VIEWS = 6


@dataclass(frozen=True, slots=True)
class View:
    """One picture of a vehicle, with enough around it for a loose crop."""

    picture: Array
    xyxy: Array
    """(4,) the vehicle, in pixels of `picture`."""
    monochrome: bool
    ill_lit: bool = False
    """Whether darkness or lamps hide the true colour of its paint."""
    viewpoint: Array | None = None
    """Probabilities, by VIEWPOINTS."""

    @property
    def size_px(self) -> float:
        return math.sqrt(boxes.areas(self.xyxy))

    def crop(self, margin: float = USUAL_MARGIN) -> Array:
        left, top, right, bottom = _widened(self.xyxy, margin, self.picture)
        return self.picture[top:bottom, left:right]


@dataclass(frozen=True, slots=True)
class Vehicle:
    views: tuple[View, ...]
    """The largest first."""
    allowed_types: Array
    """(14,) bool: the body types that its public label leaves open. A patch of
    background has none."""
    labels: Mapping[str, Array] = field(default_factory=dict)
    """The same for other attributes, where it has labels of them."""
    taught: Mapping[str, Array] = field(default_factory=dict)
    """The teacher's probabilities, within what the labels leave open."""
    meaning: Array | None = None
    """The gist of the teacher's embedding, as a unit vector."""

    def allowed(self, attribute: str) -> Array:
        if attribute == "body_type":
            return self.allowed_types
        return self.labels.get(attribute, np.ones(len(VALUES[attribute]), bool))


def cut_view(scene: Array, xyxy: Array, monochrome: bool, stretch: float = 1) -> View:
    """`stretch` widens a scene that its publisher squeezed."""
    left, top, right, bottom = _widened(xyxy, _KEPT_MARGIN, scene)
    shrink = min(1, _KEPT_SIZE_PX / math.sqrt(boxes.areas(xyxy) * stretch))
    width = max(2, round((right - left) * shrink * stretch))
    height = max(2, round((bottom - top) * shrink))
    picture = cv2.resize(
        scene[top:bottom, left:right],
        (width, height),
        interpolation=cv2.INTER_AREA if shrink < 0.7 else cv2.INTER_LINEAR,
    )
    scale = np.tile([width / (right - left), height / (bottom - top)], 2)
    return View(picture, (xyxy - [left, top, left, top]) * scale, monochrome)


def spread_views(views: Sequence[View]) -> tuple[View, ...]:
    """A few of them, evenly from the largest to the smallest."""
    by_size = sorted(views, key=lambda view: -view.size_px)
    spread = np.linspace(0, len(views) - 1, min(len(views), _MAX_VIEWS))
    return tuple(by_size[int(at)] for at in spread)


def _widened(xyxy: Array, margin: float, picture: Array) -> list[int]:
    reach = margin * (xyxy[2:] - xyxy[:2])
    wider = np.concatenate([np.floor(xyxy[:2] - reach), np.ceil(xyxy[2:] + reach)])
    height, width = picture.shape[:2]
    return [int(side) for side in boxes.clipped(wider, width, height)]
