"""Cuts crops of one vehicle each, as an imperfect detector would, with targets."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator

from roadsight import boxes
from roadsight.axles.wheel_net import SIZES, brightened
from roadsight.detection.heatmap import STRIDE
from roadsight.records import Array
from roadsight.training.degrade import degraded, draw_clutter, relit
from roadsight.training.detector.loss import targets
from roadsight.training.loop import Batch
from roadsight.training.weather import weathered
from roadsight.training.wheels import altering
from roadsight.training.wheels.altering import Shown
from roadsight.training.wheels.examples import OTHER, OWN, UNSURE, Example

_SEEN_SHARE, _TRACE_SHARE = 0.42, 0.25
"""Where less shows, a wheel is taught as unseen; with a trace, it may be found too."""
_CORNERS = np.array([[0, 1], [2, 1], [2, 3], [0, 3]])
_MID_SIDES = np.array([[0, 0.5], [0.5, 0], [1, 0.5], [0.5, 1]])


class Batches:
    def __init__(
        self, sets: Sequence[tuple[float, Sequence[Example]]], size: int, seed: int
    ) -> None:
        """`sets` have their shares. A batch has `size` crops of one shape."""
        self._examples = [example for _, examples in sets for example in examples]
        odds = np.concatenate(
            [np.full(len(each), share / len(each)) for share, each in sets]
        )
        aspects = np.log([each.aspect for each in self._examples])
        shapes = np.log([width / height for width, height in SIZES])
        aspects = aspects.clip(shapes.min(), shapes.max())
        suits = np.exp(-0.5 * ((aspects - shapes[:, None]) / 0.2) ** 2)
        self._odds = odds * suits / suits.sum(axis=0) / odds.sum()
        self._cars = [
            each
            for each in self._examples
            if (each.kinds == OWN).sum() == 2 and each.aspect > 1.7
        ] or self._examples
        self._size, self._seed = size, seed

    def __call__(self, step: int) -> Batch:
        random = np.random.default_rng([self._seed, step])
        shares = self._odds.sum(axis=1)
        shape = random.choice(len(SIZES), p=shares / shares.sum())
        chosen = random.choice(
            len(self._examples), self._size, p=self._odds[shape] / shares[shape]
        )
        rows = [self.crop(self._examples[row], SIZES[shape], random) for row in chosen]
        return {
            key: torch.from_numpy(np.stack([row[key] for row in rows]))
            for key in rows[0]
        }

    def crop(
        self, example: Example, size: tuple[int, int], random: Generator
    ) -> dict[str, Array]:
        shown = Shown.of(example)
        if example.complete and random.random() < 0.3:
            shown = altering.spliced(shown, random)
        if random.random() < 0.08:
            shown = altering.with_spare(shown, random)
        for alter, rate, others in (
            (altering.queued, 0.08, self._examples),
            (altering.queued, 0.12, self._cars),
            (altering.overlapped, 0.17, self._cars),
            (altering.obstructed, 0.1, self._examples),
        ):
            if random.random() < rate:
                other = Shown.of(others[random.integers(len(others))])
                shown = alter(shown, other, random)
        matrix = _view(shown, size, random)
        # Boxes count from pixels' edges, and OpenCV from their centres.
        half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
        picture = cv2.warpPerspective(
            shown.picture,
            np.linalg.inv(half) @ matrix @ half,
            size,
            borderMode=cv2.BORDER_REPLICATE,
        )
        if random.random() < 0.25:
            draw_clutter(picture, random)
        picture = _shaded(relit(picture, random), random)
        if random.random() < 0.4:
            picture = weathered(picture, np.zeros((0, 4)), random)
        picture = degraded(picture, random, 3)
        wheels = _moved(shown.wheels, matrix)
        in_source = _share_inside(shown.wheels, shown.picture.shape[1::-1])
        inside = np.minimum(_share_inside(wheels, size), in_source)
        # What lies outside the example's own picture is out of view, not hidden.
        visible = np.minimum(shown.visible / np.maximum(in_source, 1e-3), 1)
        return {
            "pictures": brightened(picture),
            "complete": np.array(example.complete, np.float32),
        } | _targets(wheels, shown.kinds, inside, visible, size)


def _view(shown: Shown, size: tuple[int, int], random: Generator) -> Array:
    """The homography to the crop: some slant, then a loose, tight or partial box."""
    frame = np.array([0, 0, *shown.picture.shape[1::-1]])
    corners = shown.vehicle[_CORNERS]
    middle, sides = boxes.centres(shown.vehicle), shown.vehicle[2:] - shown.vehicle[:2]
    slant: Array = np.eye(3)
    if random.random() < 0.5:
        taper, slope = random.normal(0, (0.12, 0.07))
        moved = corners - middle
        moved[:, 1] *= 1 + taper * np.array([-1, 1, 1, -1])
        moved[:, 1] += slope * moved[:, 0] * min(1, 3 * sides[1] / sides[0])
        moved[:, 0] += random.normal(0, 0.04) * moved[:, 1]
        slant = cv2.getPerspectiveTransform(
            corners.astype(np.float32), (moved + middle).astype(np.float32)
        )
    margins = random.normal(0.055, (0.04, 0.07, 0.04, 0.055)).clip(-0.03)
    chance = random.random()
    if chance < 0.25:
        margins += random.uniform(0, 0.27, 4)
    elif chance < 0.48:
        # Mostly the cab or the last axles are lost.
        margins[random.choice([0, 2])] = -random.triangular(0, 0.12, 0.45)
    box = shown.vehicle + margins * np.tile(sides, 2) * [-1, -1, 1, 1]
    box = boxes.clipped(box, *frame[2:])
    outline = cv2.perspectiveTransform(box[_CORNERS][None], slant)[0]
    low, high = outline.min(axis=0), outline.max(axis=0)
    scale = size / np.maximum(high - low, 1)
    matrix = np.vstack([np.column_stack([np.diag(scale), -low * scale]), [0, 0, 1]])
    if random.random() < 0.5:
        matrix[0] = [0, 0, size[0]] - matrix[0]
    product: Array = matrix @ slant
    return product


def _shaded(picture: Array, random: Generator) -> Array:
    """At times with the wheels in deep shadow."""
    if random.random() > 0.2:
        return picture
    height, width = picture.shape[:2]
    gains = np.linspace(1, random.uniform(0.15, 0.6), 4)[:, None].repeat(5, axis=1)
    gains = (200 * gains * random.uniform(0.7, 1.2, (4, 5))).astype(np.uint8)
    shade = cv2.cvtColor(cv2.resize(gains, (width, height)), cv2.COLOR_GRAY2BGR)
    return cv2.multiply(picture, shade, scale=1 / 200)


def _targets(
    wheels: Array, kinds: Array, inside: Array, visible: Array, size: tuple[int, int]
) -> dict[str, Array]:
    width, height = size
    shares = inside * visible
    taught = (shares >= _SEEN_SHARE) & (kinds != UNSURE)
    classes = np.column_stack([kinds == OWN, kinds == OTHER]) & taught[:, None]
    listed = (shares >= _TRACE_SHARE) | ((kinds == UNSURE) & (inside > 0))
    seen = boxes.clipped(wheels, width, height)
    maps = targets(seen[listed], classes[listed], height, width)

    unseen = np.zeros((2, height // STRIDE, width // STRIDE), np.float32)
    last = np.tile(unseen.shape[:0:-1], 2)
    for row in np.flatnonzero((kinds == OWN) & ~taught):
        beyond = inside[row] < 0.7
        # Just where a hidden wheel is cannot be told.
        reach = (0 if beyond else 0.7) * (wheels[row, 2] - wheels[row, 0])
        cells = (wheels[row] + reach * np.array([-1, 0, 1, 0])) / STRIDE
        left, top, right, bottom = (
            cells.round().astype(int).clip([0, 0, 2, 2], last - [2, 2, 0, 0])
        )
        unseen[int(beyond), top:bottom, left:right] = 1
    return maps | {"unseen": unseen}


def _moved(xyxy: Array, matrix: Array) -> Array:
    """By the middles of their sides, since a wheel does not reach its box's corners."""
    if not len(xyxy):
        return xyxy
    points = xyxy[:, None, :2] + _MID_SIDES * (xyxy[:, None, 2:] - xyxy[:, None, :2])
    points = cv2.perspectiveTransform(points, matrix)
    return np.hstack([points.min(axis=1), points.max(axis=1)])


def _share_inside(xyxy: Array, size: Sequence[int]) -> Array:
    return boxes.covered_share(xyxy, np.array([[0, 0, *size]]))[:, 0]
