"""Which pictures of the gallery say nothing about a query."""

import posixpath
import re
from typing import Literal

import numpy as np

from roadsight.errors import InputError
from roadsight.evaluation.reid import Excluder, codes
from roadsight.records import Array
from roadsight.reid.lists import PictureList

ExcluderName = Literal["diagonal", "market1501", "duke", "scene"]

_JUNK = "-1"
_CAMERA = re.compile(r"_c(?:am)?(\d+)")


def excluder_for(
    name: ExcluderName, query: PictureList, gallery: PictureList
) -> Excluder:
    """Every one drops the query's own file."""
    sought_files, known_files = codes(query.paths, gallery.paths)
    rule = None
    if name != "diagonal":
        rule = (_other_groups if name == "scene" else _same_camera)(query, gallery)

    def excluded(index: int) -> Array:
        own: Array = known_files == sought_files[index]
        return own if rule is None else own | rule(index)

    return excluded


def _other_groups(query: PictureList, gallery: PictureList) -> Excluder:
    if query.groups is None or gallery.groups is None:
        file = query.file if query.groups is None else gallery.file
        raise InputError(f"{file}: the excluder `scene` needs identity,path,group")
    sought, known = codes(query.groups, gallery.groups)
    return lambda index: known != sought[index]


def _same_camera(query: PictureList, gallery: PictureList) -> Excluder:
    sought, known = codes(_sightings(query), _sightings(gallery))
    junk = np.array(gallery.identities) == _JUNK
    return lambda index: (known == sought[index]) | junk


def _sightings(pictures: PictureList) -> list[tuple[str, int]]:
    """Each picture's identity and camera."""
    cameras = [_CAMERA.search(posixpath.basename(path)) for path in pictures.paths]
    if unnamed := [index for index, camera in enumerate(cameras) if camera is None]:
        raise InputError(
            f"{pictures.place(unnamed)}: {pictures.paths[unnamed[0]]} names no camera, "
            "as 0002_c1s1_000451_03.jpg does; try --excluder diagonal"
        )
    numbers = [int(camera[1]) for camera in cameras if camera]
    return list(zip(pictures.identities, numbers, strict=True))
