"""Cuts augmented training crops from labelled pictures."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator

from roadsight import boxes
from roadsight.detection.labels import LabelledPicture
from roadsight.files import decode_jpeg, encode_jpeg, read_picture
from roadsight.records import Array
from roadsight.training.degrade import degraded, draw_clutter, relit
from roadsight.training.detector.loss import targets
from roadsight.training.detector.pasting import Piece, donors, pasted
from roadsight.training.detector.recipe import PictureSet
from roadsight.training.loop import Batch
from roadsight.training.weather import weathered

SHAPES = ((16, 256, 288), (4, 448, 768), (12, 224, 416), (4, 448, 768), (6, 352, 576))
"""Count, height and width. A net that has seen only small crops takes the whole road of
a full frame for one truck."""
FULL_FRAME_PX = 768
MIN_SIDE_PX = 5
MIN_VISIBLE_SHARE = 0.25
"""A vehicle with less in the crop is neither taught nor held against the net."""


class Batches:
    def __init__(
        self,
        sets: Sequence[tuple[PictureSet, list[LabelledPicture]]],
        seed: int,
        multiple: int = 1,
    ) -> None:
        """A batch has `multiple` times the pictures of SHAPES."""
        self._multiple = multiple
        self._sets = sets
        shares = np.array([picture_set.share for picture_set, _ in sets])
        self._shares = shares / shares.sum()
        self._seed = seed

    def __call__(self, step: int) -> Batch:
        random = np.random.default_rng([self._seed, step])
        count, height, width = SHAPES[step % len(SHAPES)]
        rows = []
        for _ in range(count * self._multiple):
            picture, xyxy, classes = self.crop(random, height, width)
            rows.append({"pictures": picture} | targets(xyxy, classes, height, width))
        return {
            key: torch.from_numpy(np.stack([row[key] for row in rows]))
            for key in rows[0]
        }

    def crop(
        self, random: Generator, height: int, width: int
    ) -> tuple[Array, Array, Array]:
        """One picture, or two side by side, so that few pixels are spent on padding."""
        cut = int(width * random.uniform(0.3, 0.7)) if random.random() < 0.35 else 0
        left, left_xyxy, left_classes = self._piece(random, height, width - cut)
        if cut:
            right, right_xyxy, right_classes = self._piece(random, height, cut)
            right_xyxy[:, ::2] += width - cut
            left = np.hstack([left, right])
            left_xyxy = np.concatenate([left_xyxy, right_xyxy])
            left_classes = np.concatenate([left_classes, right_classes])
        if random.random() < 0.45:
            scene = Piece(left, left_xyxy, left_classes)
            left, left_xyxy, left_classes = self._with_strangers(scene, random)
        draw_clutter(left, random)
        left = weathered(left, left_xyxy[left_classes.any(axis=1)], random)
        small = np.sqrt(boxes.areas(left_xyxy)).min(initial=100) < 14
        return degraded(left, random, 1.8 if small else 3), left_xyxy, left_classes

    def _with_strangers(self, scene: Piece, random: Generator) -> Piece:
        """Mostly side-on ones, which road cameras' sets have few of."""
        side_on = random.random() < 0.7
        for _ in range(3):
            source = Piece(*self._piece(random, 288, 448))
            if len(rows := donors(source, side_on)):
                for row in random.choice(
                    rows, 1 + scene.picture.size // 300_000
                ).tolist():
                    scene = pasted(scene, source, row, random)
                break
        return scene

    def _piece(
        self, random: Generator, height: int, width: int
    ) -> tuple[Array, Array, Array]:
        picture_set, pictures = self._sets[
            random.choice(len(self._sets), p=self._shares)
        ]
        labelled = pictures[random.integers(len(pictures))]
        picture = decode_jpeg(_compact(labelled.path, picture_set.widths[1]))
        aspect = picture_set.aspect or picture.shape[1] / picture.shape[0]
        shown_width = np.exp(random.uniform(*np.log(picture_set.widths)))
        if width == FULL_FRAME_PX and random.random() < 0.7:
            shown_width = max(shown_width, width)
        stretch = np.exp(random.normal(0, 0.13))
        size = np.array([shown_width * stretch, shown_width / aspect / stretch])
        while (picture.shape[1::-1] >= 1.7 * size).all():
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5)
        xyxy = labelled.xyxy * np.tile(size, 2)

        window = np.array([width, height])
        slack = size - window
        corner = random.random(2) * slack
        if len(xyxy) and random.random() < 0.75:
            # Large vehicles are the rare ones in most pictures, so they are aimed at.
            odds = boxes.areas(xyxy) ** 0.4
            aim = boxes.centres(xyxy[random.choice(len(xyxy), p=odds / odds.sum())])
            corner = aim - window * random.uniform(0.1, 0.9, 2)
            corner = corner.clip(np.minimum(slack, 0), np.maximum(slack, 0))
        angle = random.normal(0, 3) if random.random() < 0.3 else 0.0
        matrix = cv2.getRotationMatrix2D(tuple(corner + window / 2), angle, 1)
        matrix[:, 2] -= corner.round()
        if random.random() < 0.5:
            matrix[0] *= -1
            matrix[0, 2] += width
        # Boxes count from pixels' edges, and OpenCV from their centres.
        warp = matrix * [*(size / picture.shape[1::-1]), 1]
        warp[:, 2] += warp[:, :2].sum(axis=1) / 2 - 0.5
        border = [int(random.integers(0, 160))] * 3
        piece = cv2.warpAffine(picture, warp, (width, height), borderValue=border)

        centres = boxes.centres(xyxy) @ matrix[:, :2].T + matrix[:, 2]
        whole = boxes.from_centres(np.hstack([centres, xyxy[:, 2:] - xyxy[:, :2]]))
        seen = boxes.clipped(whole, width, height)
        visible = boxes.areas(seen) / boxes.areas(whole)
        fair = (visible >= MIN_VISIBLE_SHARE) & (boxes.areas(seen) >= MIN_SIDE_PX**2)
        classes = labelled.classes & fair[:, None]
        return relit(piece, random), seen[visible > 0], classes[visible > 0]


@lru_cache(maxsize=30_000)
def _compact(path: Path, max_width: int) -> bytes:
    """The picture no wider than it is ever shown: decoding is much of a step's cost."""
    picture = read_picture(path)
    if (scale := max_width / picture.shape[1]) < 1:
        picture = cv2.resize(
            picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
        )
    return encode_jpeg(picture, 92)
