"""Completes a set's labels with what a stronger detector finds."""

import hashlib
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from os import cpu_count
from pathlib import Path

import numpy as np

from roadsight import boxes
from roadsight.detection.classes import ANY_VEHICLE, possible_classes
from roadsight.detection.detector import Detector, ModelSettings, load_detector
from roadsight.detection.detr import DETR, DetrDetector
from roadsight.detection.labels import LabelledPicture
from roadsight.inference import load_model
from roadsight.records import VEHICLE_CLASSES, Array
from roadsight.training.detector.recipe import PictureSet
from roadsight.video.frame import StillFrame

log = logging.getLogger(__name__)

THRESHOLDS = (0.38, 0.5)
"""From the first score a box is a region to ignore, and from the second a label."""
DETR_THRESHOLDS = (0.5, 0.9)
DETR_MEANINGS = ("car|van", "van", "bus", "truck|van|car", "motorcycle", "bicycle")
"""What each of its classes may be: it knows no vans. Our nets' are not taught."""


def completed(
    picture_set: PictureSet, pictures: Sequence[LabelledPicture], cache: Path
) -> list[LabelledPicture]:
    """The teachers' boxes are kept in `cache`, so a resumed run does not ask again."""
    for name in picture_set.teachers:
        pictures = _taught(picture_set, pictures, name, cache)
    return list(pictures)


def _taught(
    picture_set: PictureSet, pictures: Sequence[LabelledPicture], name: str, cache: Path
) -> list[LabelledPicture]:
    teacher = _load(name)
    unsure, sure = DETR_THRESHOLDS if name == "detr" else THRESHOLDS
    cache.mkdir(parents=True, exist_ok=True)

    def ask(picture: LabelledPicture) -> Array:
        key = f"{teacher.id} {picture.path.resolve()} {picture.path.stat().st_mtime_ns}"
        kept = cache / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.npy"
        if not kept.exists():
            frame = StillFrame(picture_set.shown(picture))
            found = teacher(frame, unsure)
            fractions = found.xyxy / ([frame.width, frame.height] * 2)
            np.save(
                kept.with_suffix(".part.npy"),
                np.column_stack([fractions, found.scores, found.class_ids]),
            )
            kept.with_suffix(".part.npy").replace(kept)
        rows: Array = np.load(kept)
        return rows[rows[:, 4] >= unsure]

    meanings = (
        DETR_MEANINGS if name == "detr" else (ANY_VEHICLE,) * len(VEHICLE_CLASSES)
    )
    with ThreadPoolExecutor(cpu_count()) as pool:
        answers = zip(pictures, pool.map(ask, pictures), strict=True)
        taught = [
            merged(picture, rows, sure, meanings, picture_set.subject)
            for picture, rows in answers
        ]
    before, after = (
        sum(int(picture.classes.any(axis=1).sum()) for picture in each)
        for each in (pictures, taught)
    )
    log.info("%s: the teacher added %d vehicles", picture_set.path, after - before)
    return taught


def merged(
    picture: LabelledPicture,
    rows: Array,
    sure: float,
    meanings: Sequence[str],
    subject: str | None,
) -> LabelledPicture:
    """Adds the teacher's (xyxy, score, class) rows that are no part of a known box."""
    if subject and len(rows):
        rows = _coupled(rows)
    new = (boxes.covered_share(rows[:, :4], picture.xyxy) < 0.6).all(axis=1)
    new &= (boxes.iou(rows[:, :4], picture.xyxy) < 0.3).all(axis=1)
    rows = rows[new]
    # Inside a surer box of its own class, a box is a cab, a load or a reflection.
    inside = np.tril(boxes.covered_share(rows[:, :4], rows[:, :4]) > 0.8, -1)
    rows = rows[~(inside & (rows[:, 5:] == rows[:, 5])).any(axis=1)]
    classes = np.array([possible_classes(each) for each in meanings])[
        rows[:, 5].astype(int)
    ]
    if subject and len(rows):
        classes[boxes.areas(rows[:, :4]).argmax()] = possible_classes(subject)
    classes &= rows[:, 4:5] >= sure
    return replace(
        picture,
        xyxy=np.concatenate([picture.xyxy, rows[:, :4]]),
        classes=np.concatenate([picture.classes, classes]),
    )


def _coupled(rows: Array) -> Array:
    """Joins the largest box with those that run on from it: its cab and trailers."""
    whole = rows[boxes.areas(rows[:, :4]).argmax()].copy()
    left, top, right, bottom = whole[:4]
    shared = np.minimum(rows[:, 3], bottom) - np.maximum(rows[:, 1], top)
    parts = (shared > 0.7 * (bottom - top)) & (abs(rows[:, 3] - bottom) < 0.1)
    parts &= (rows[:, 0] < right + 0.02) & (rows[:, 2] > left - 0.02)
    whole[:2], whole[2:5] = rows[parts, :2].min(0), rows[parts, 2:5].max(0)
    return np.vstack([whole, rows[~parts]])


def _load(name: str) -> Detector:
    if name == "detr":
        return DetrDetector(load_model(DETR.fetch()))
    if name in ("fast", "accurate"):
        return load_detector(ModelSettings.model_validate({"preset": name}))
    return load_detector(ModelSettings(detector=name))
