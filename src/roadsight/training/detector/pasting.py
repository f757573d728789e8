"""Pastes vehicles into other scenes, so that they are found off plain asphalt too:
before shop fronts, on wet roads and in front of trucks."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from roadsight import boxes
from roadsight.records import Array

WIDTHS_PX = (28, 220)
_MIN_SIDE_PX = 20
_SIDE_ON_ASPECT = 1.6
_MAX_COVERED = 0.45


class Piece(NamedTuple):
    picture: Array
    xyxy: Array
    classes: Array


def donors(piece: Piece, side_on: bool) -> Array:
    """The rows of its vehicles that are whole, alone and large enough."""
    xyxy = piece.xyxy
    sides = xyxy[:, 2:] - xyxy[:, :2]
    usable = piece.classes.any(axis=1) & (sides.min(axis=1) >= _MIN_SIDE_PX)
    usable &= (boxes.covered_share(xyxy, xyxy) > 0.1).sum(axis=0) <= 1
    usable &= (xyxy[:, :2] > 1).all(axis=1)
    usable &= (xyxy[:, 2:] + 1 < piece.picture.shape[1::-1]).all(axis=1)
    return np.flatnonzero(
        usable & (sides[:, 0] >= side_on * _SIDE_ON_ASPECT * sides[:, 1])
    )


def pasted(scene: Piece, source: Piece, row: int, random: Generator) -> Piece:
    """Draws on the scene's picture."""
    box = source.xyxy[row].round().astype(int)
    sides = box[2:] - box[:2]
    widest_px = min(WIDTHS_PX[1], max(2 * sides[0], WIDTHS_PX[0]))
    width_px = np.exp(random.uniform(*np.log([WIDTHS_PX[0], widest_px])))
    size = (sides * width_px / sides[0] * [random.uniform(1, 1.3), 1]).astype(int)
    if (size >= scene.picture.shape[1::-1]).any() or size.min() < 8:
        return scene
    place, decoy = (_anywhere(scene.picture, size, random) for _ in range(2))
    if boxes.covered_share(scene.xyxy, place[None]).max(initial=0) > _MAX_COVERED:
        return scene
    # Bare background is pasted too, or the seam would give the vehicles away.
    ground = _anywhere(source.picture, np.minimum(sides, size), random)
    if _is_bare(source, ground) and _is_bare(scene, decoy):
        _blend(scene.picture, decoy, source.picture, ground, random)
    _blend(scene.picture, place, source.picture, box, random)
    classes = np.vstack([scene.classes, source.classes[row]])
    return Piece(scene.picture, np.vstack([scene.xyxy, place]), classes)


def _anywhere(picture: Array, size: Array, random: Generator) -> Array:
    corner = random.integers(0, picture.shape[1::-1] - size)
    return np.concatenate([corner, corner + size])


def _is_bare(piece: Piece, box: Array) -> bool:
    return not boxes.intersections(piece.xyxy, box[None]).any()


def _blend(
    picture: Array, target: Array, source: Array, box: Array, random: Generator
) -> None:
    left, top, right, bottom = target
    cut = source[box[1] : box[3], box[0] : box[2]]
    patch = cv2.resize(cut, (right - left, bottom - top), interpolation=cv2.INTER_AREA)
    if random.random() < 0.3:
        patch = cv2.blur(
            patch, (1 + int((right - left) * random.uniform(0.02, 0.09)), 2)
        )
    y, x = (np.abs(np.linspace(-1, 1, count)) ** 3.5 for count in patch.shape[:2])
    opacity = ((1.15 - y[:, None] - x) / 0.35).clip(0, 1)[..., None]
    gain = random.uniform(0.35, 0.8) if random.random() < 0.35 else 1
    under = picture[top:bottom, left:right]
    under[:] = under * (1 - opacity) + patch * (gain * opacity)
