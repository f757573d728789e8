"""Reads a set of any layout as vehicles."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from roadsight.attributes import is_monochrome
from roadsight.errors import InputError
from roadsight.evaluation.crops import read_folders, read_identities
from roadsight.files import read_picture
from roadsight.records import Array
from roadsight.training.crops.recipe import VehicleSet
from roadsight.training.crops.scenes import original_name, vehicles_in_scenes
from roadsight.training.crops.vehicles import Vehicle, View, cut_view


def read_vehicles(
    source: VehicleSet, random: Generator, kept_out: Container[str] = ()
) -> list[Vehicle]:
    """In an order that keeps the vehicles of one scene or video together.

    `kept_out` holds the `original_name` of pictures that must not be learned from.
    """
    if source.layout == "boxes":
        vehicles = vehicles_in_scenes(source, kept_out, random)
    else:
        groups = [
            (label, paths)
            for label, paths in _crops(source)
            if source.allowed_types(label).any()
            and not any(original_name(path) in kept_out for path in paths)
        ]
        chosen = random.permutation(len(groups))[: source.max_vehicles]
        vehicles = [_vehicle(*groups[int(index)], source) for index in chosen]
    if not any(vehicle.allowed_types.any() for vehicle in vehicles):
        raise InputError(
            f"{source.path}: no vehicles; check `body_types`, `only`, `skip` and "
            "`min_size_px`"
        )
    return vehicles


def _crops(source: VehicleSet) -> Iterator[tuple[str, list[Path]]]:
    """Each vehicle's label and pictures."""
    if source.layout == "folders":
        for label, path in read_folders(source.path):
            if source.takes(path):
                yield label, [path]
        return
    paths_of = defaultdict(list)
    for identity, path in read_identities(source.path):
        if source.takes(path):
            paths_of[identity].append(path)
    for identity, paths in paths_of.items():
        label = identity.partition("_")[0]
        yield label if source.allowed_types(label).any() else "vehicle", paths


def _vehicle(label: str, paths: Sequence[Path], source: VehicleSet) -> Vehicle:
    views = [_whole_view(read_picture(path), source.fill) for path in paths]
    views.sort(key=lambda view: -view.size_px)
    return Vehicle(
        tuple(views), source.allowed_types(label), source.other_labels(label)
    )


def _whole_view(picture: Array, fill: float) -> View:
    sides = np.array(picture.shape[1::-1])
    xyxy = np.concatenate([sides * (1 - fill), sides * (1 + fill)]) / 2
    return cut_view(picture, xyxy, is_monochrome(picture))
