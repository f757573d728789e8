"""Measures the hue of a vehicle's paint, and gives it another."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from roadsight.records import Array
from roadsight.training.crops.vehicles import View

_Range = tuple[float, float]

PAINTS: dict[str, tuple[_Range, _Range, _Range]] = {
    "red": ((-12, 4), (0.6, 0.95), (0.35, 0.9)),
    "orange": ((17, 31), (0.7, 0.95), (0.7, 0.98)),
    "yellow": ((44, 60), (0.55, 0.95), (0.7, 0.98)),
    "green": ((80, 160), (0.3, 0.9), (0.22, 0.8)),
    "blue": ((195, 232), (0.3, 0.95), (0.25, 0.9)),
    "brown": ((14, 32), (0.3, 0.6), (0.22, 0.48)),
    "beige": ((30, 48), (0.16, 0.33), (0.58, 0.82)),
    "purple": ((265, 295), (0.35, 0.8), (0.28, 0.75)),
    "pink": ((308, 342), (0.2, 0.85), (0.7, 0.98)),
}
"""The hue in degrees, saturation and value that each colour has in daylight."""

_SAME_PAINT_DEGREES = 28


@dataclass(frozen=True, slots=True)
class Paint:
    hue_degrees: float
    saturation: float
    value: float
    share: float
    """How much of the middle of the vehicle has it."""


def main_paint(view: View) -> Paint:
    """The commonest saturated colour; its share is 0 where there is none."""
    middle = cv2.resize(view.crop(-0.12), (20, 20), interpolation=cv2.INTER_NEAREST)
    pixels = _hsv(middle).reshape(-1, 3)
    coloured = pixels[(pixels[:, 1] > 0.25) & (pixels[:, 1] * pixels[:, 2] > 0.09)]
    if not len(coloured):
        return Paint(0, 0, 0, 0)
    hues = np.arange(0, 360, 10)
    nearness = 1 - np.abs(_turn(coloured[:, :1], hues)) / _SAME_PAINT_DEGREES
    peak = hues[nearness.clip(0).sum(axis=0).argmax()]
    coloured[:, 0] = peak + _turn(coloured[:, 0], peak)
    paint = coloured[np.abs(coloured[:, 0] - peak) < _SAME_PAINT_DEGREES]
    hue, saturation, value = np.median(paint, axis=0).tolist()
    return Paint(hue % 360, saturation, value, len(paint) / len(pixels))


def random_paint(colour: str, random: Generator) -> Paint:
    hue, saturation, value = (random.uniform(*each) for each in PAINTS[colour])
    return Paint(hue % 360, saturation, value, 1)


def repainted(picture: Array, old: Paint, new: Paint) -> Array:
    """Glass, tyres, road and whatever has another hue stay as they are."""
    hue, saturation, value = cv2.split(_hsv(picture))
    turn = _turn(hue, old.hue_degrees)
    weight = (2 - np.abs(turn) / _SAME_PAINT_DEGREES).clip(0, 1)
    weight *= (3 * saturation / old.saturation - 0.6).clip(0, 1)
    channels = [
        (new.hue_degrees + 360 + 0.3 * turn) % 360,
        np.minimum(saturation * (new.saturation / old.saturation), 1),
        np.minimum(value * (new.value / old.value), 1),
    ]
    painted = cv2.cvtColor(cv2.merge(channels), cv2.COLOR_HSV2BGR)
    return cv2.blendLinear(
        cv2.convertScaleAbs(painted, alpha=255), picture, weight, 1 - weight
    )


def _hsv(picture: Array) -> Array:
    return cv2.cvtColor(picture.astype(np.float32) / 255, cv2.COLOR_BGR2HSV)


def _turn(hue_degrees: Array, origin_degrees: Array | float) -> Array:
    """From -180 to 180."""
    turn: Array = hue_degrees - origin_degrees
    wrapped: Array = turn - 360 * np.rint(turn / 360)
    return wrapped
