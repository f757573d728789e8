"""Runs the nets that `train wheels` makes."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit, logit

from roadsight import boxes
from roadsight.detection import heatmap
from roadsight.detection.suppression import suppress
from roadsight.errors import ModelError
from roadsight.inference import Model
from roadsight.records import Array, Detections

OUTPUT_NAMES = (*heatmap.OUTPUT_NAMES, "unseen")
SIZES = ((192, 192), (288, 192), (384, 192), (448, 160), (576, 160), (704, 160))
"""Width and height. A crop is stretched to the one nearest its shape."""
MIN_SCORE = 0.15
_FAINT_SCORE, _SURE_SCORE = 0.2, 0.55
_WANTED_LEVEL = 0.36
_UNSEEN_GAIN, _UNSEEN_EVEN = 2, logit([0.22, 0.35]).reshape(2, 1, 1)
"""The net spreads an unseen wheel over the cells where it may be, so at these peaks one
is as likely as not. Chosen on held-out vehicles."""


@dataclass(frozen=True, slots=True)
class Wheels:
    """What the net sees in a crop of one vehicle."""

    xyxy: Array
    """(N, 4) in pixels of the crop, best first."""
    scores: Array
    own: Array
    """(N,) the chance that each is on the near side of the crop's vehicle."""
    hidden: float
    """The chance that something stands in front of one of its wheels."""
    beyond: tuple[float, float]
    """The chance that it has a wheel outside the crop, to the left and to the right."""
    size: tuple[int, int]
    """Width and height of the crop."""


class WheelNet:
    """May be called from many threads."""

    def __init__(self, model: Model) -> None:
        if model.session.output_names != OUTPUT_NAMES:
            raise ModelError(f"{model.id}: not a net that `train wheels` made")
        self._model = model
        self.id = model.id

    def __call__(self, picture: Array) -> Wheels:
        height, width = picture.shape[:2]
        size = size_for(width / height)
        shrinks = width > 1.5 * size[0]
        scaled = cv2.resize(
            picture, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
        )
        scaled = brightened(scaled)
        maps = self._maps(scaled)
        found = _wheels_in(maps)
        if ((found.scores > _FAINT_SCORE) & (found.scores < _SURE_SCORE)).any():
            # In a mirror it makes other mistakes.
            others = _mirrored(self._maps(cv2.flip(scaled, 1)))
            maps = [(one + other) / 2 for one, other in zip(maps, others, strict=True)]
            found = _wheels_in(maps)
        centres, _, classes, unseen = maps
        cells = (boxes.centres(found.xyxy) // heatmap.STRIDE).astype(int)
        columns, rows = cells.clip(0, np.subtract(centres.shape[:0:-1], 1)).T
        hidden, beyond = expit(_UNSEEN_GAIN * (unseen - _UNSEEN_EVEN))
        left, right = np.array_split(beyond, 2, axis=1)
        return Wheels(
            found.xyxy * np.tile([width / size[0], height / size[1]], 2),
            found.scores,
            expit(classes[0, rows, columns] - classes[1, rows, columns]),
            float(hidden.max()),
            (float(left.max()), float(right.max())),
            (width, height),
        )

    def _maps(self, picture: Array) -> list[Array]:
        outputs = self._model(picture)
        return [outputs[name] for name in OUTPUT_NAMES]


def _wheels_in(maps: list[Array]) -> Detections:
    centres, sides, classes, _ = maps
    found = heatmap.decode(centres, sides, classes, MIN_SCORE)
    return suppress(found[boxes.areas(found.xyxy) > 0], 0.35, merge_iou=0.6)


def _mirrored(maps: list[Array]) -> list[Array]:
    centres, sides, classes, unseen = (each[..., ::-1] for each in maps)
    return [centres, sides[[2, 1, 0, 3]], classes, unseen]


def size_for(aspect: float) -> tuple[int, int]:
    return min(SIZES, key=lambda size: abs(math.log(aspect * size[1] / size[0])))


def brightened(picture: Array) -> Array:
    """Against the sun, a tyre in a truck's shadow spans a few grey levels, which int8
    would lose."""
    level = float(np.median(picture[len(picture) // 2 :: 4, ::4, 1])) / 255
    power = math.log(_WANTED_LEVEL) / math.log(min(max(level, 0.07), _WANTED_LEVEL))
    curve = 255 * np.linspace(0, 1, 256) ** power
    return cv2.LUT(picture, curve.round().astype(np.uint8))
