"""Turned, scaled and relit pictures with their points."""

import cv2
import numpy as np
import torch
from numpy.random import Generator

from roadsight.files import read_picture
from roadsight.keypoints.finder import fitted_size
from roadsight.keypoints.poses import Poses
from roadsight.records import Array
from roadsight.training.degrade import degraded, relit
from roadsight.training.loop import Batch
from roadsight.video.frame import BLANK, StillFrame

BATCH_SIZE = 16
ZOOM = (0.7, 1.35)
TURN_DEGREES = 10
"""The standard deviation. Nothing is mirrored, since left and right parts differ."""
SHIFT = 0.15
CACHE_BYTES = 600_000_000
"""Of decoded pictures, in each process that makes batches."""


class Batches:
    def __init__(self, labels: Poses, size: tuple[int, int], seed: int) -> None:
        """`size` is the net's width and height."""
        self._labels, self._size, self._seed = labels, size, seed
        self._cache: dict[int, tuple[Array, Array]] = {}

    def __call__(self, step: int) -> Batch:
        random = np.random.default_rng([self._seed, step])
        rows = random.integers(len(self._labels.names), size=BATCH_SIZE)
        pictures, points = zip(*(self.sample(row, random) for row in rows), strict=True)
        return {
            "pictures": torch.from_numpy(np.stack(pictures)),
            "points": torch.from_numpy(np.stack(points)).float(),
        }

    def sample(self, row: int, random: Generator) -> tuple[Array, Array]:
        """A picture, and its points from its corner."""
        picture, scale = self._cache.get(row) or self._fitted(row)
        sides = np.array(picture.shape[1::-1])
        zoom = np.exp(random.uniform(*np.log(ZOOM)))
        angle = random.normal(0, TURN_DEGREES)
        matrix: Array = cv2.getRotationMatrix2D(tuple(sides / 2), angle, zoom)
        matrix[:, 2] += random.uniform(-SHIFT, SHIFT, 2) * self._size
        # OpenCV and the labels count from pixels' centres, and the net from corners.
        points = (self._labels.xy[row] + 0.5) * scale - 0.5
        points = points @ matrix[:, :2].T + matrix[:, 2] + 0.5
        picture = relit(picture, random)
        if random.random() < 0.5:
            picture = degraded(picture, random, 2)
        return cv2.warpAffine(picture, matrix, self._size, borderValue=BLANK), points

    def _fitted(self, row: int) -> tuple[Array, Array]:
        """As the finder scales it, and that scale across and down."""
        frame = StillFrame(read_picture(self._labels.paths[row]))
        sides = np.array([frame.width, frame.height])
        size = fitted_size(sides, np.array(self._size))
        fitted = frame.picture((int(size[0]), int(size[1]))), size / sides
        if len(self._cache) * 3 * self._size[0] * self._size[1] < CACHE_BYTES:
            self._cache[row] = fitted
        return fitted
