"""Fits a crop to the input of a net."""

import math

import cv2
import numpy as np

from roadsight.errors import ModelError
from roadsight.inference.model import Model
from roadsight.records import Array


def stretched(picture: Array, width: int, height: int) -> Array:
    """To exactly this size, whatever its shape, without aliasing."""
    shrink = max(picture.shape[0] / height, picture.shape[1] / width)
    if shrink <= 1.5:
        return cv2.resize(picture, (width, height))
    # Averaging over areas is fast only by a whole factor.
    factor = min(math.ceil(shrink / 2 + 0.5), 8)
    larger = cv2.resize(picture, (factor * width, factor * height))
    return cv2.resize(larger, (width, height), interpolation=cv2.INTER_AREA)


def input_size(model: Model) -> tuple[int, int]:
    """Width and height."""
    match model.session.input_shape:
        case (_, int(height), int(width), 3) if model.session.input_dtype == np.uint8:
            return width, height
    raise ModelError(
        f"{model.id}: it must take uint8 pictures of one size, with the channels last"
    )
