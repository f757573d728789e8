"""Batches of P identities with K pictures each, drawn group by group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.random import Generator

from roadsight.inference.stretching import stretched
from roadsight.records import Array
from roadsight.reid.experiment import Experiment
from roadsight.training.crops.augment import filmed, random_lamp
from roadsight.training.loop import Batch

_CACHE_BYTES = 1_000_000_000

Identity = Sequence[int]
"""The numbers of its pictures."""
Group = Sequence[Identity]
"""Two or more identities that are known to differ, and alone are compared."""


@dataclass(frozen=True, slots=True)
class Examples:
    groups: Sequence[Group]
    read: Callable[[int], Array]
    """A picture by its number."""
    aspect: float
    """The usual width over height."""


def draw(
    groups: Sequence[Group], identities: int, views: int, random: Generator
) -> Array:
    """(B, 3): each picture's number, and its identity and group within the batch.

    A group too small to fill the batch is followed by others, since batch norm learns
    badly from a handful of pictures. The loss never compares across them.
    """
    sizes = np.array([len(group) for group in groups])
    count = min(len(groups), identities // 2)
    order = random.choice(len(groups), count, replace=False, p=sizes / sizes.sum())
    rows: list[tuple[int, int, int]] = []
    taken = 0
    for number in order.tolist():
        group = groups[number]
        if (room := min(identities - taken, len(group))) < 2:
            break
        for member in random.choice(len(group), room, replace=False).tolist():
            # Each of an identity's pictures is shown before any is shown twice.
            pictures = np.resize(random.permutation(group[member]), views)
            rows += [(picture, taken, number) for picture in pictures.tolist()]
            taken += 1
    return np.array(rows)


class Batches:
    """A function of the step alone."""

    def __init__(self, examples: Examples, experiment: Experiment) -> None:
        self._examples = examples
        self._experiment = experiment
        self._size = self._read_size = experiment.input_size
        if experiment.crop_augment:
            self._read_size = experiment.pre_crop_size(*self._size)
        self._cache: dict[int, Array] = {}
        self._cache_bytes = _CACHE_BYTES // max(1, experiment.loading_threads)

    def __call__(self, step: int) -> Batch:
        settings = self._experiment
        random = np.random.default_rng([settings.seed, step])
        rows = draw(self._examples.groups, settings.batch_p, settings.batch_k, random)
        pictures = [self._view(number, random) for number in rows[:, 0].tolist()]
        return {
            "pictures": torch.from_numpy(np.stack(pictures)),
            "identities": torch.from_numpy(rows[:, 1]),
            "groups": torch.from_numpy(rows[:, 2]),
        }

    def _view(self, number: int, random: Generator) -> Array:
        picture = self._picture(number)
        width, height = self._size
        top = random.integers(picture.shape[0] - height + 1)
        left = random.integers(picture.shape[1] - width + 1)
        picture = picture[top : top + height, left : left + width]
        if self._experiment.flip_augment and random.random() < 0.5:
            picture = cv2.flip(picture, 1)
        if self._experiment.camera_augment:
            picture = filmed(picture, width, random_lamp(random), random)
        return picture

    def _picture(self, number: int) -> Array:
        if (picture := self._cache.get(number)) is None:
            picture = stretched(self._examples.read(number), *self._read_size)
            if len(self._cache) * picture.nbytes < self._cache_bytes:
                self._cache[number] = picture
        return picture
