"""The vehicles that have labels of every attribute."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.random import Generator

from roadsight.attributes import is_monochrome
from roadsight.evaluation.crop_labels import LabelledBox, read_crop_labels
from roadsight.files import read_picture
from roadsight.training.crops.recipe import Examples, VehicleSet
from roadsight.training.crops.scenes import original_name
from roadsight.training.crops.vehicles import Vehicle, cut_view


@dataclass(frozen=True, slots=True)
class ExampleSplit:
    training: list[Vehicle]
    calibration: list[Vehicle]
    kept_out: set[str]
    """The pictures of calibration and test rows, which no other set may teach."""


def read_examples(
    examples: Examples, sets: Sequence[VehicleSet], random: Generator
) -> ExampleSplit:
    """`sets` tell which pictures were stretched square."""
    split = ExampleSplit([], [], set())
    held_out: dict[str, bool] = {}
    for box in read_crop_labels(examples.path, examples.root):
        name = original_name(box.picture)
        if box.is_test:
            split.kept_out.add(name)
            continue
        vehicle = _vehicle(box, sets)
        if held_out.setdefault(name, random.random() < examples.held_out):
            split.kept_out.add(name)
            split.calibration.append(vehicle)
        else:
            split.training.append(vehicle)
    return split


def _vehicle(box: LabelledBox, sets: Sequence[VehicleSet]) -> Vehicle:
    picture = read_picture(box.picture)
    height, width = picture.shape[:2]
    aspects = (each.aspect for each in sets if box.picture.is_relative_to(each.path))
    stretch = (next(aspects, None) or 1) if width == height else 1
    xyxy = box.xyxy * [width, height, width, height]
    view = cut_view(picture, xyxy, is_monochrome(picture), stretch)
    labels = dict(box.allowed)
    return Vehicle((view,), labels.pop("body_type"), labels)
