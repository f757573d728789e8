"""Reads a project or one file of points, and finds where its pictures are."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from roadsight.errors import InputError
from roadsight.files import natural_order
from roadsight.keypoints import hdf5
from roadsight.keypoints.coco import read_coco
from roadsight.keypoints.deeplabcut import read_table
from roadsight.keypoints.poses import LABELLED_FOLDER, Poses
from roadsight.records import Array

LABEL_SUFFIXES = (".csv", ".json", *hdf5.SUFFIXES)
_SAMPLED_PICTURES = 20


def read_poses(path: Path) -> Poses:
    """`path` is a DeepLabCut project or its config.yaml, one table in CSV or HDF5, or
    COCO's JSON. The pictures need not be there."""
    if path.name == "config.yaml" and path.is_file():
        path = path.parent
    files = label_files(path) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path}: holds no CollectedData file, in CSV or HDF5")
    poses = _joined([(file, _read(file)) for file in files])
    if not poses.names:
        raise InputError(f"{path}: lists no picture")
    return poses


def label_files(project: Path) -> list[Path]:
    """Those of labeled-data, or else the one that DeepLabCut gathered last. Of a CSV
    file and its HDF5 twin, the CSV, which is the one that people edit."""
    for pattern, count in (
        (f"{LABELLED_FOLDER}/*/CollectedData*", None),
        ("training-datasets/*/*/CollectedData*", 1),
        ("*/CollectedData*", None),
        ("CollectedData*", None),
    ):
        found = sorted(project.glob(pattern), key=natural_order, reverse=True)
        tables = {
            file.with_suffix(""): file
            for file in found
            if file.suffix.lower() in LABEL_SUFFIXES
        }
        if tables:
            return list(tables.values())[:count][::-1]
    return []


def _read(file: Path) -> Poses:
    poses = read_coco(file) if file.suffix.lower() == ".json" else read_table(file)
    return replace(poses, paths=_pictures(file, poses.names))


def _pictures(file: Path, names: Sequence[str]) -> tuple[Path, ...]:
    """From the nearest folder that holds the most of them."""
    folder = file.absolute().parent
    # annotations/person_keypoints_train.json describes train/ or images/train/.
    split = file.stem.rpartition("_")[2]
    roots = [folder, *folder.parents][:4]
    roots += [
        root / inner
        for root in roots[:2]
        for inner in ("images", split, f"images/{split}")
    ]
    sample = names[:: max(1, len(names) // _SAMPLED_PICTURES)]
    held = [sum((root / name).is_file() for name in sample) for root in roots]
    if not any(held) and len({name.rpartition("/")[0] for name in names}) == 1:
        # The folder was renamed or moved after it was labelled.
        return tuple(folder / name.rpartition("/")[2] for name in names)
    root = roots[held.index(max(held))]
    return tuple(root / name for name in names)


def _joined(tables: Sequence[tuple[Path, Poses]]) -> Poses:
    parts = tuple(dict.fromkeys(part for _, poses in tables for part in poses.parts))
    rows: dict[str, tuple[Array, Path]] = {}
    for file, poses in tables:
        xy = np.full((len(poses.names), len(parts), 2), np.nan)
        xy[:, [parts.index(part) for part in poses.parts]] = poses.xy
        for name, points, picture in zip(poses.names, xy, poses.paths, strict=True):
            if name in rows and not np.allclose(rows[name][0], points, equal_nan=True):
                raise InputError(f"{file}: {name} is given twice, with other points")
            rows[name] = points, picture
    xy = np.array([points for points, _ in rows.values()])
    return Poses(parts, tuple(rows), xy, tuple(path for _, path in rows.values()))
