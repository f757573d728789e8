"""Lets a large net of our own family complete the labels that it was trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import torch
from torch import Tensor

from roadsight import boxes
from roadsight.detection.heatmap import SIDE_MULTIPLE, decode, distinct
from roadsight.detection.labels import LabelledPicture
from roadsight.records import VEHICLE_CLASSES, Array
from roadsight.training.detector.net import HeatmapNet
from roadsight.training.detector.recipe import PictureSet
from roadsight.training.detector.teacher import merged
from roadsight.training.loop import Batch, best_device, made_ahead, quick_precision

_UNSURE, _SURE = 0.27, 0.42
"""From the first score a box is a region to ignore, and from the second a label."""
_SAME_IOU = 0.6
_SHOWN_SHARE = 0.85
"""Of the widest that a set is shown: far vehicles are found best when enlarged."""
_BATCH = 16


def relabelled(
    net: HeatmapNet,
    source: PictureSet,
    pictures: Sequence[LabelledPicture],
    workers: int,
) -> list[LabelledPicture]:
    answers = zip(pictures, _found(net, source, pictures, workers), strict=True)
    return [
        merged(_narrowed(picture, rows), rows, _SURE, VEHICLE_CLASSES, source.subject)
        for picture, rows in answers
    ]


def _narrowed(picture: LabelledPicture, rows: Array) -> LabelledPicture:
    """Where a label leaves several classes open, the teacher chooses."""
    classes = picture.classes.copy()
    rows = rows[rows[:, 4] >= _SURE]
    for label, row in np.argwhere(boxes.iou(picture.xyxy, rows[:, :4]) >= _SAME_IOU):
        if classes[label, class_id := int(rows[row, 5])]:
            classes[label] = np.arange(len(VEHICLE_CLASSES)) == class_id
    return replace(picture, classes=classes)


@torch.inference_mode()
def _found(
    net: HeatmapNet,
    source: PictureSet,
    pictures: Sequence[LabelledPicture],
    workers: int,
) -> Iterator[Array]:
    """For each picture, rows of xyxy in fractions, score and class."""
    shapes = np.array([source.shown(each).shape for each in pictures[:9]])
    sides = np.array([1, np.median(shapes[:, 0] / shapes[:, 1])]) * source.widths[1]
    cells = np.ceil(_SHOWN_SHARE * sides / SIDE_MULTIPLE).astype(int)
    width, height = (cells * SIDE_MULTIPLE).tolist()
    batch = partial(_batch, source, pictures, (width, height))
    device = best_device()
    net.to(device)
    for each in made_ahead(batch, range(-(-len(pictures) // _BATCH)), workers):
        with quick_precision(device):
            maps = _both_ways(net, each["pictures"].to(device))
        for centres, distances, classes in zip(*maps, strict=True):
            found = distinct(
                decode(centres, distances, classes, _UNSURE), width, height
            )
            fractions = found.xyxy / [width, height, width, height]
            yield np.column_stack([fractions, found.scores, found.class_ids])


def _batch(
    source: PictureSet,
    pictures: Sequence[LabelledPicture],
    size: tuple[int, int],
    number: int,
) -> Batch:
    chosen = pictures[number * _BATCH : (number + 1) * _BATCH]
    scaled = [cv2.resize(source.shown(each), size) for each in chosen]
    return {"pictures": torch.from_numpy(np.stack(scaled))}


def _both_ways(net: HeatmapNet, pictures: Tensor) -> list[Array]:
    """The mean of the maps for the pictures and for their mirror images."""
    centres, sides, classes = (each.flip(3) for each in net(pictures.flip(2)))
    mirrored = centres, sides[:, [2, 1, 0, 3]], classes
    return [
        ((first + second) / 2).cpu().numpy()
        for first, second in zip(net(pictures), mirrored, strict=True)
    ]
