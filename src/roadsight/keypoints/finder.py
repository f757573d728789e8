"""Runs the heatmap nets that `keypoints train` makes."""

import json
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from roadsight.errors import ModelError
from roadsight.inference import Runtime, load_model
from roadsight.records import Array
from roadsight.video.frame import BLANK, Frame

MODEL_NAME = "keypoints.onnx"
OUTPUT_NAMES = ("heat", "offsets")
STRIDE = 4
_WINDOW = np.arange(-3, 4)
"""The cells about a peak that have a say in its place."""


class KeypointFinder:
    """Loads a net once. It may be called from many threads."""

    def __init__(
        self, model: str | os.PathLike[str], runtime: Runtime = "auto"
    ) -> None:
        """`model` is the ONNX file, or the folder that training wrote."""
        path = Path(model, MODEL_NAME) if Path(model).is_dir() else Path(model)
        self._model = load_model(path, runtime)
        notes = self._model.session.metadata
        if "parts" not in notes or self._model.session.output_names != OUTPUT_NAMES:
            raise ModelError(f"{path}: not a model that `keypoints train` made")
        self.parts: tuple[str, ...] = tuple(json.loads(notes["parts"]))
        self._size = np.array(self._model.session.input_shape[2:0:-1])

    def __call__(self, frame: Frame) -> Array:
        """(parts, 3): x and y from the first pixel's centre, and the likelihood."""
        sides = np.array([frame.width, frame.height])
        size = fitted_size(sides, self._size)
        right, bottom = (self._size - size).tolist()
        picture = cv2.copyMakeBorder(
            frame.picture((int(size[0]), int(size[1]))),
            *(0, bottom, 0, right),
            cv2.BORDER_CONSTANT,
            value=BLANK,
        )
        outputs = self._model(picture)
        points = decode(*(outputs[name] for name in OUTPUT_NAMES))
        points[:, :2] = (points[:, :2] * sides / size).clip(0, sides) - 0.5
        return points

    def each(self, frames: Iterable[Frame]) -> Iterator[tuple[Frame, Array]]:
        """In order, on every core, with only a few frames in memory."""
        remaining, cores = iter(frames), os.cpu_count() or 1
        with ThreadPoolExecutor(cores) as pool:
            ahead = [(one, pool.submit(self, one)) for one in islice(remaining, cores)]
            while ahead:
                ahead += [(one, pool.submit(self, one)) for one in islice(remaining, 1)]
                frame, points = ahead.pop(0)
                yield frame, points.result()


def fitted_size(sides: Array, room: Array) -> Array:
    """The largest width and height of the same shape as `sides` that fit in `room`."""
    size: Array = np.maximum((sides * (room / sides).min()).round(), 1).astype(int)
    return size


def decode(heat: Array, offsets: Array) -> Array:
    """Each part's x and y from the input's corner, and its likelihood.

    `heat` is (parts, rows, columns) logits that a part is in each cell, against a logit
    of 0 that it is in none. `offsets` is (2 * parts, rows, columns): from each cell's
    centre to the part, in cells. The cells about the peak vote by their probability.
    """
    count, height, width = heat.shape
    flat = heat.reshape(count, -1)
    row, column = np.divmod(flat.argmax(axis=1), width)
    top = flat.max(axis=1, keepdims=True)
    total = np.exp(flat - top).sum(axis=1) + np.exp(np.minimum(-top[:, 0], 50))

    y = row[:, None, None] + _WINDOW[:, None]
    x = column[:, None, None] + _WINDOW
    rows, columns = y.clip(0, height - 1), x.clip(0, width - 1)
    part = np.arange(count)[:, None, None]
    votes = np.exp(heat[part, rows, columns] - top[..., None])
    votes *= (rows == y) & (columns == x)
    mass = votes.sum(axis=(1, 2))
    places = (
        cells + 0.5 + offsets[2 * part + axis, rows, columns]
        for axis, cells in enumerate((x, y))
    )
    means = [STRIDE * (votes * place).sum(axis=(1, 2)) / mass for place in places]
    return np.column_stack([*means, np.minimum(mass / total, 1)])
