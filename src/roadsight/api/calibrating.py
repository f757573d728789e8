"""`reid calibrate`: what a descriptor's cosines are worth, from known vehicles."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from roadsight.api.arguments import PathLike
from roadsight.api.options import overridden
from roadsight.attributes import describe
from roadsight.detection.detector import ModelSettings
from roadsight.drafts import write_whole
from roadsight.errors import InputError, UsageError
from roadsight.files import decode_jpeg
from roadsight.pipeline.calibrations import own_file
from roadsight.pipeline.models import load_crop_net, load_descriptor
from roadsight.records import Array, Attribute
from roadsight.reid.calibration import traits
from roadsight.reid.descriptor_net import unit
from roadsight.reid.fitting import Looks, fit
from roadsight.reid.lists import PictureList, read_list

MOST_PICTURES = 4
"""Of each vehicle. The others would add time, and little else."""
_SEED = 999_000
"""No net trains on its traffic, and no test or benchmark draws it."""
_SIMULATED_S = 240

Look = tuple[Array, dict[str, Attribute]]


def calibrate(
    lists: PathLike | Iterable[PathLike] = (),
    *,
    descriptor: PathLike | None = None,
    image_root: PathLike | None = None,
    every: int = 1,
    simulated: bool = False,
    out: PathLike | None = None,
) -> Path:
    """Returns the file written: by default, where searches look for it.

    The lists are of `identity,path`, with one picture from each camera that saw a
    vehicle. The model must not have trained on them. `every` takes only the identities
    whose number is a multiple of it.
    """
    files = [lists] if isinstance(lists, str | os.PathLike) else list(lists)
    if not files and not simulated:
        raise UsageError("give a list of identity,path, or --simulated")
    if every < 1:
        raise UsageError(f"--every must be 1 or more, not {every}")
    chosen = [_chosen(read_list(Path(file)), every) for file in files]
    settings = overridden(
        ModelSettings(), descriptor=descriptor and os.fspath(descriptor)
    )
    looker = Looker(settings)
    root = None if image_root is None else Path(image_root)
    names = [each.file.name for each in chosen]
    if len(set(names)) < len(names):
        names = [str(each.file) for each in chosen]
    sets = {
        name: _looks(
            pictures.identities,
            _places_in_turn(pictures.identities),
            pictures.each_picture(root, lambda picture: looker([picture])),
        )
        for name, pictures in zip(names, chosen, strict=True)
    }
    if simulated:
        sets["simulated"] = _simulated(looker)
    calibration = fit(looker.model, sets)
    path = own_file(looker.model) if out is None else Path(out)
    write_whole(path, f"{calibration.model_dump_json(indent=2)}\n".encode())
    return path


class Looker:
    """The descriptor and attributes of one vehicle, from its pictures."""

    def __init__(self, settings: ModelSettings) -> None:
        self._descriptor = load_descriptor(settings)
        self._crop_net = load_crop_net(settings)
        self.model = self._descriptor.id

    def __call__(self, pictures: Sequence[Array]) -> Look:
        outputs = [self._crop_net(each) for each in pictures]
        descriptors = [each.descriptor for each in outputs]
        if self.model != self._crop_net.id:
            descriptors = [self._descriptor(each) for each in pictures]
        return unit(np.sum(descriptors, axis=0)), describe(outputs, None, False)


def _chosen(pictures: PictureList, every: int) -> PictureList:
    kept = []
    for row, place in enumerate(_places_in_turn(pictures.identities)):
        numbers = re.findall(r"[0-9]{1,18}", pictures.identities[row])
        if every > 1 and not numbers:
            raise InputError(f"{pictures.place([row])}: the identity has no number")
        if place < MOST_PICTURES and (every == 1 or int(numbers[-1]) % every == 0):
            kept.append(row)
    return replace(
        pictures,
        rows=[pictures.rows[row] for row in kept],
        identities=[pictures.identities[row] for row in kept],
        paths=[pictures.paths[row] for row in kept],
        groups=None,
    )


def _places_in_turn(identities: Sequence[str]) -> list[int]:
    """A vehicle's first picture stands for one camera, its second for another."""
    seen = Counter[str]()
    places = []
    for identity in identities:
        places.append(seen[identity])
        seen[identity] += 1
    return places


def _simulated(looker: Looker) -> Looks:
    from roadsight.simulation import make_scenes
    from roadsight.simulation.glimpses import glimpses

    seen = [
        (scene.id, glimpse)
        for scene in make_scenes(seed=_SEED, duration_s=_SIMULATED_S)
        for glimpse in glimpses(scene, _SIMULATED_S)
    ]
    return _looks(
        [glimpse.vehicle.id for _, glimpse in seen],
        [camera for camera, _ in seen],
        (looker([*map(decode_jpeg, glimpse.jpegs)]) for _, glimpse in seen),
    )


def _looks(
    vehicles: Sequence[object], cameras: Sequence[object], looks: Iterable[Look]
) -> Looks:
    found = list(looks)
    return Looks(
        np.array(vehicles),
        np.array(cameras),
        np.array([descriptor for descriptor, _ in found]),
        np.array([traits(attributes) for _, attributes in found]),
    )
