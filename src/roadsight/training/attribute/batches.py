"""Batches in which rare values get more than their share."""

import numpy as np
import torch
from numpy.random import Generator

from roadsight.files import decode_jpeg
from roadsight.inference.stretching import stretched
from roadsight.records import Array
from roadsight.training.attribute.examples import Examples
from roadsight.training.attribute.net import SIDE_PX
from roadsight.training.attribute.plan import Plan
from roadsight.training.degrade import degraded
from roadsight.training.loop import Batch

BATCH_SIZE = 32
_PLAIN_SHARE = 0.5


class Batches:
    def __init__(self, examples: Examples, plan: Plan) -> None:
        self._examples, self._plan = examples.training, plan
        indices = {value: index for index, value in enumerate(examples.values)}
        self._labels = np.array([indices[each.value] for each in self._examples])
        boosts = np.bincount(self._labels) ** -0.5
        self._chances = boosts[self._labels] / boosts[self._labels].sum()
        self._log_boosts = torch.from_numpy(np.log(boosts)).float()

    def __call__(self, step: int) -> Batch:
        random = np.random.default_rng([self._plan.seed, step])
        rows = random.choice(len(self._labels), BATCH_SIZE, p=self._chances)
        pictures = [
            self._varied(decode_jpeg(self._examples[row].jpeg), random) for row in rows
        ]
        return {
            "pictures": torch.from_numpy(np.stack(pictures)),
            "labels": torch.from_numpy(self._labels[rows]),
            "log_boosts": self._log_boosts,
        }

    def _varied(self, picture: Array, random: Generator) -> Array:
        """Framed and filmed otherwise, but in its own colours, which may matter."""
        height, width = picture.shape[:2]
        cuts = random.uniform(0, 0.12, 4) * [width, height, width, height]
        left, top, right, bottom = cuts.astype(int)
        picture = picture[top : height - bottom, left : width - right]
        picture = stretched(picture, SIDE_PX, SIDE_PX)
        if self._plan.mirror and random.random() < 0.5:
            picture = picture[:, ::-1]
        gain = np.exp(random.normal(0, 0.1))
        picture = (picture * np.float32(gain)).clip(0, 255).astype(np.uint8)
        if random.random() < _PLAIN_SHARE:
            return picture
        return degraded(picture, random, max_shrink=3)
