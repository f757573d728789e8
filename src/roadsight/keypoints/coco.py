"""COCO's keypoint labels."""

import json
import logging
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from roadsight.errors import InputError
from roadsight.files import read_text
from roadsight.keypoints.poses import Poses, picture_name, some
from roadsight.records import Array

log = logging.getLogger(__name__)


def read_coco(path: Path) -> Poses:
    """Categories share the parts that they name alike. A hidden point that has a
    place (visibility 1) counts as labelled."""
    try:
        parts, subjects = _subjects(json.loads(read_text(path)))
    except KeyError as error:
        raise InputError(f"{path}: not COCO keypoints: {error} is missing") from error
    except (AttributeError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: not COCO keypoints ({error})") from error
    alone = {name: poses[0] for name, poses in subjects.items() if len(poses) == 1}
    if crowded := [name for name in subjects if name not in alone]:
        problem = f"{path}: several subjects are labelled in {some(crowded)}"
        if not alone:
            raise InputError(f"{problem}; crop the pictures to one each")
        log.warning("%s; left out, since keypoints takes one to a picture", problem)
    xy = np.array(list(alone.values())).reshape(len(alone), len(parts), 2)
    return Poses(parts, tuple(alone), xy)


def _subjects(document: Any) -> tuple[tuple[str, ...], dict[str, list[Array]]]:
    kinds = {each["id"]: each.get("keypoints", []) for each in document["categories"]}
    parts = tuple(dict.fromkeys(str(part) for kind in kinds.values() for part in kind))
    if not parts:
        raise ValueError("no category names any")
    names = {each["id"]: picture_name(each["file_name"]) for each in document["images"]}
    subjects = defaultdict(list)
    for label in document["annotations"]:
        kind, name = kinds[label["category_id"]], names[label["image_id"]]
        numbers = np.array(label.get("keypoints", []), float)
        if numbers.size not in (0, 3 * len(kind)) or np.isinf(numbers).any():
            raise ValueError(f"{name} needs x, y, v for each of {len(kind)} parts")
        xy = np.full((len(parts), 2), np.nan)
        for part, (x, y, seen) in zip(kind, numbers.reshape(-1, 3), strict=False):
            if seen > 0 and np.isfinite(x + y):
                xy[parts.index(str(part))] = x, y
        if np.isfinite(xy).any():
            subjects[name].append(xy)
    return parts, subjects
