"""Runs the centre-heatmap nets that `train detector` makes."""

import math

import cv2
import numpy as np

from roadsight.detection.suppression import suppress, within
from roadsight.inference import Model
from roadsight.records import Array, Detections
from roadsight.video.frame import BLANK, Frame, Region

OUTPUT_NAMES = ("centres", "sides", "classes")
STRIDE = 8
SIDE_MULTIPLE = 32
MAX_ENLARGEMENT = 2.0
MAX_ASPECT = 8
_WINDOW_MARGIN_PX, _WINDOW_MARGIN_SHARE = 32, 0.1
"""What the net sees around a change, in its own pixels and as a share of the change."""
_WINDOW_LEAST_PX, _WINDOW_STEP_PX = (256, 160), (128, 64)
"""A runtime prepares anew for each size, so there are few."""
_WINDOW_MOST_SHARE = 0.65
_MAX_CELLS = 2000
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class HeatmapDetector:
    def __init__(self, model: Model, input_width: int) -> None:
        """A frame is scaled to the area of a 16:9 picture `input_width` wide."""
        self.id = f"{model.id}@{input_width}"
        self._model = model
        self._area = input_width**2 * 9 / 16

    def __call__(
        self, frame: Frame, min_score: float, window: Region | None = None
    ) -> Detections:
        picture, scale = self.net_input(frame, window)
        outputs = self._model(picture)
        centres, sides, classes = (outputs[name] for name in OUTPUT_NAMES)
        found = decode(centres, sides, classes, min_score)
        xyxy = found.xyxy / np.tile(scale, 2) + (window[:2] * 2 if window else 0)
        return distinct(
            Detections(xyxy, found.scores, found.class_ids), frame.width, frame.height
        )

    def window(self, frame: Frame, fractions: Array) -> Region | None:
        """It lies on the whole frame's grid of cells, so that boxes come out alike."""
        size, padded = self._sizes(frame)
        core = fractions.reshape(2, 2) * size
        wanted = (core[1] - core[0]) * (1 + 2 * _WINDOW_MARGIN_SHARE)
        wanted += 2 * _WINDOW_MARGIN_PX + SIDE_MULTIPLE
        steps = np.ceil((wanted - _WINDOW_LEAST_PX) / _WINDOW_STEP_PX).clip(0)
        sides = np.minimum(_WINDOW_LEAST_PX + steps * _WINDOW_STEP_PX, size)
        if (size != padded).any() or sides.prod() > _WINDOW_MOST_SHARE * size.prod():
            return None
        cells = ((core.mean(axis=0) - sides / 2) / SIDE_MULTIPLE).round()
        corner = (cells * SIDE_MULTIPLE).clip(0, size - sides)
        edges = np.array([corner, corner + sides]) / size * [frame.width, frame.height]
        left, top, right, bottom = edges.round().astype(int).ravel().tolist()
        return left, top, right, bottom

    def net_input(
        self, frame: Frame, window: Region | None = None
    ) -> tuple[Array, Array]:
        """The picture for the net, and its scale across and down."""
        size, padded = self._sizes(frame)
        sides = np.array([frame.width, frame.height])
        if window:
            shown = np.subtract(window[2:], window[:2])
            size = padded = _on_grid(shown * size / sides)
            sides = shown
        picture = frame.picture((int(size[0]), int(size[1])), window)
        right, bottom = (int(each) for each in padded - size)
        if right or bottom:
            picture = cv2.copyMakeBorder(
                picture, 0, bottom, 0, right, cv2.BORDER_CONSTANT, value=BLANK
            )
        return picture, size / sides

    def _sizes(self, frame: Frame) -> tuple[Array, Array]:
        """Of the whole frame as the net sees it, without and with padding."""
        sides = np.array([frame.width, frame.height])
        area = sides.max() * max(sides.min(), sides.max() / MAX_ASPECT)
        wanted = sides * min(math.sqrt(self._area / area), MAX_ENLARGEMENT)
        padded = _on_grid(wanted)
        # A slight stretch fills the net's grid; more than that would distort.
        return np.where(wanted > 0.9 * padded, padded, np.ceil(wanted)), padded


def _on_grid(sides: Array) -> Array:
    nearest: Array = np.maximum((sides / SIDE_MULTIPLE).round(), 1) * SIDE_MULTIPLE
    return nearest


def distinct(found: Detections, width: int, height: int) -> Detections:
    """One box for each vehicle, inside the frame."""
    return suppress(within(found, width, height), 0.5, merge_iou=0.6)


def decode(
    centres: Array, sides: Array, classes: Array, min_score: float
) -> Detections:
    """A box for each cell at or near a peak. The maps are (channels, rows, columns)."""
    heat = 1 / (1 + np.exp(-centres[0].clip(-30, 30)))
    near_peak = heat >= 0.85 * cv2.dilate(heat, _NEIGHBOURS)
    rows, columns = np.nonzero(near_peak & (heat >= max(min_score, 0.01)))
    best = np.argsort(-heat[rows, columns], kind="stable")[:_MAX_CELLS]
    rows, columns = rows[best], columns[best]
    distances = np.exp(np.minimum(sides[:, rows, columns].T, 6)) - 0.5
    cells = np.column_stack([columns, rows, columns, rows]) + 0.5
    xyxy = (cells + distances * [-1, -1, 1, 1]) * STRIDE
    return Detections(
        xyxy, heat[rows, columns], classes[:, rows, columns].argmax(axis=0)
    )
