"""Shows a vehicle as another frame or another camera would, keeping its colour."""

import cv2
import numpy as np
from numpy.random import Generator

from roadsight.records import Array
from roadsight.training.crops.net import SIDE_PX
from roadsight.training.crops.vehicles import USUAL_MARGIN, View
from roadsight.training.degrade import add_glare, degraded

_SMALLEST_PX = 18
_LAMPS_BGR = ((0.62, 0.88, 1.1), (0.8, 0.92, 1.08), (1.12, 1.0, 0.85), (0.85, 1.0, 0.9))
"""Sodium light, a low sun, dusk, and a sensor that leans to green."""


def framed(view: View, random: Generator) -> tuple[Array, Array]:
    """A square crop, tight or loose and from a slightly other angle, and the (4,)
    xyxy of the vehicle in it."""
    margin = random.uniform(-0.06, 0.3) if random.random() < 0.4 else USUAL_MARGIN
    margins = margin + random.normal(0, 0.035, 4)
    if random.random() < 0.12:
        # The edge of the frame cuts it off.
        margins[random.integers(4)] = -random.uniform(0.1, 0.5)
    sides = np.tile(view.xyxy[2:] - view.xyxy[:2], 2)
    window = view.xyxy + margins * sides * [-1, -1, 1, 1]
    window = window.clip(0, np.tile(view.picture.shape[1::-1], 2))
    corners = window[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(4, 2)
    corners += random.normal(0, 0.035, (4, 2)) * sides[:2]
    square = SIDE_PX * np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    if random.random() < 0.5:
        square = square[[1, 0, 3, 2]]
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), square)
    picture = cv2.warpPerspective(
        view.picture, warp, (SIDE_PX, SIDE_PX), borderMode=cv2.BORDER_REPLICATE
    )
    ends = cv2.perspectiveTransform(view.xyxy.reshape(1, 2, 2), warp)[0]
    return picture, np.concatenate([ends.min(axis=0), ends.max(axis=0)])


def among_others(picture: Array, xyxy: Array, other: View, random: Generator) -> Array:
    """With another vehicle's surroundings, or partly behind it. Two views of one
    picture could otherwise be matched by their road."""
    draw = random.random()
    if draw < 0.35:
        steps = np.arange(SIDE_PX, dtype=np.float32)
        centre, half = (xyxy[:2] + xyxy[2:]) / 2, (xyxy[2:] - xyxy[:2]) / 2 + 1
        across, down = (np.abs((steps[:, None] - centre) / half) ** 3).T
        weight = (3.2 - 2.4 * (across + down[:, None])).clip(0, 1).astype(np.float32)
        behind = cv2.resize(other.picture, (SIDE_PX, SIDE_PX))
        return cv2.blendLinear(picture, behind, weight, 1 - weight)
    if draw < 0.47:
        width, height = (random.uniform(0.2, 0.7, 2) * SIDE_PX).astype(int).tolist()
        left = (SIDE_PX - width) * int(random.integers(2))
        nearer = cv2.resize(other.crop(0), (width, 2 * height))
        picture[-height:, left : left + width] = nearer[:height]
    return picture


def random_lamp(random: Generator) -> Array:
    """(3,) gains of the light that a scene is in."""
    if random.random() < 0.85:
        return np.ones(3)
    lamp: Array = random.choice(_LAMPS_BGR) ** random.uniform(0.3, 1)
    return lamp


def filmed(picture: Array, size_px: float, lamp: Array, random: Generator) -> Array:
    """Through another camera, whose changes are too mild to rename the paint."""
    saturation = np.exp(random.normal(-0.05, 0.18))
    grey = np.tile([0.114, 0.587, 0.299], (3, 1))
    picture = cv2.transform(picture, saturation * np.eye(3) + (1 - saturation) * grey)
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(random.normal(0, 0.15))
    gain = lamp * np.exp(random.normal(0, 0.11) + random.normal(0, 0.025, 3))
    haze = random.uniform(0, 0.25) if random.random() < 0.25 else 0.0
    curve = (levels * gain * (1 - haze) + haze * 0.55).clip(0, 1)
    picture = cv2.LUT(picture, (255 * curve).astype(np.uint8).reshape(256, 1, 3))
    if random.random() < 0.2:
        blurred = cv2.GaussianBlur(picture, (0, 0), max(1, SIDE_PX / size_px))
        picture = cv2.addWeighted(picture, 1.8, blurred, -0.8, 0)
    if random.random() < 0.06:
        add_glare(picture, random.integers(0, SIDE_PX, 2), random.uniform(8, 40))
    return degraded(picture, random, max_shrink=SIDE_PX / _SMALLEST_PX)
