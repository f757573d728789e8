"""Makes examples of sets that label wheels, and of sets that label only vehicles."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from roadsight import boxes
from roadsight.detection.detector import ModelSettings, load_detector
from roadsight.detection.labels import Named, read_named
from roadsight.detection.subject import hull
from roadsight.errors import InputError
from roadsight.files import read_picture
from roadsight.records import Array
from roadsight.training.wheels.examples import OWN, UNSURE, Example, example_from
from roadsight.training.wheels.recipe import WheelSet
from roadsight.training.wheels.teacher import Teacher
from roadsight.video.frame import StillFrame

_WHEEL_WORDS = ("wheel", "tyre", "tire", "axle")
_TWO_WHEELER_WORDS = ("bike", "cycle", "scooter")
_HEAVY_WORDS = ("truck", "lorry", "bus", "transport")
_MIN_LENGTH_PX = 100
_SIDE_ON_ASPECT, _TWO_WHEELER_ASPECT, _END_ON_ASPECT = 1.55, 1.25, 0.92
_END_ON_SHARE = 0.12


def labelled_pictures(wheel_set: WheelSet) -> Iterator[tuple[Array, Array]]:
    """Each picture that has wheels, and their (N, 4) xyxy in pixels."""
    count = 0
    for path, named in _listed(wheel_set):
        wheels = [box for name, box in named if _says(name, _WHEEL_WORDS)]
        if wheels := [box for box in wheels if boxes.areas(box.clip(0, 1)) > 0]:
            picture = _shown(path, wheel_set)
            count += 1
            yield picture, np.clip(wheels, 0, 1) * np.tile(picture.shape[1::-1], 2)
    if not count:
        raise InputError(
            f"{wheel_set.path}: no box has a class named {', '.join(_WHEEL_WORDS)}"
        )


def labelled_examples(wheel_set: WheelSet) -> list[Example]:
    """The labelled wheels of a picture are all those of one vehicle's near side."""
    detector = load_detector(ModelSettings(input_width=512))
    examples = []
    for picture, wheels in labelled_pictures(wheel_set):
        found = detector(StillFrame(picture), 0.3).xyxy
        holds = (boxes.covered_share(wheels, found) > 0.8).any(axis=0)
        diameter = np.median(wheels[:, 3] - wheels[:, 1])
        least = hull(wheels) + diameter * np.array([-0.4, -1.5, 0.4, 0])
        vehicle = hull(np.vstack([least, found[holds]]))
        vehicle[3] = least[3] + 0.1 * diameter
        # Other vehicles' wheels have no labels.
        others = found[boxes.covered_share(found, vehicle[None])[:, 0] < 0.7]
        kinds = np.repeat([OWN, UNSURE], [len(wheels), len(others)])
        vehicle = boxes.clipped(vehicle, *picture.shape[1::-1])
        examples.append(
            example_from(picture, vehicle, np.vstack([wheels, others]), kinds)
        )
    return examples


def taught_examples(wheel_set: WheelSet, teacher: Teacher) -> list[Example]:
    """Side-on vehicles with the teacher's wheels, and a few end-on ones with none."""
    light: list[Example] = []
    heavy: list[Example] = []
    end_on: list[Example] = []
    listed = list(_listed(wheel_set))
    for index in np.random.default_rng(0).permutation(len(listed)):
        if len(light) + len(heavy) >= wheel_set.limit:
            break
        path, named = listed[index]
        picture = _shown(path, wheel_set)
        for name, box in named:
            vehicle = box * np.tile(picture.shape[1::-1], 2)
            length, height = vehicle[2:] - vehicle[:2]
            if length < _MIN_LENGTH_PX or box.min() < 0.003 or box.max() > 0.997:
                continue
            slim = _says(name, _TWO_WHEELER_WORDS)
            if length > height * (_TWO_WHEELER_ASPECT if slim else _SIDE_ON_ASPECT):
                group = heavy if _says(name, _HEAVY_WORDS) else light
            elif length < height * _END_ON_ASPECT and not slim:
                group = end_on
            else:
                continue
            if group is not end_on or len(end_on) < _END_ON_SHARE * wheel_set.limit:
                none = np.zeros(0, int)
                group.append(example_from(picture, vehicle, none, none, None, False))
    examples = teacher.labelled(light, True) + teacher.labelled(heavy, False)
    if not examples:
        raise InputError(f"{wheel_set.path}: the teacher found no side-on vehicle")
    return examples + end_on


def _listed(wheel_set: WheelSet) -> Iterator[tuple[Path, Named]]:
    only, skip = wheel_set.only, wheel_set.skip
    for path, named in read_named(wheel_set.path):
        if (not only or only.search(path.name)) and not (
            skip and skip.search(path.name)
        ):
            yield path, named


def _shown(path: Path, wheel_set: WheelSet) -> Array:
    picture = read_picture(path)
    if wheel_set.aspect is None:
        return picture
    return cv2.resize(picture, (round(len(picture) * wheel_set.aspect), len(picture)))


def _says(name: str, words: tuple[str, ...]) -> bool:
    return any(word in name.casefold() for word in words)
