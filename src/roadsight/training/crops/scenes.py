"""Cuts vehicles out of labelled scenes, following them where the scenes are a video."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from roadsight import boxes
from roadsight.attributes import is_monochrome
from roadsight.detection.labels import read_named as read_named_boxes
from roadsight.files import read_picture
from roadsight.records import BODY_TYPES, Array
from roadsight.training.crops.recipe import VehicleSet
from roadsight.training.crops.vehicles import Vehicle, View, cut_view, spread_views

_MAX_COVERED_SHARE = 0.45
_MAX_ELONGATION = 3.5
_MAX_TWO_WHEELERS_IN_SCENE = 1
"""Some streets hold ten for each car, and would fill the set."""
_BACKGROUND_RATE = 0.25
_MIN_LINK_IOU = 0.35
_MIN_LINK_CORRELATION = 0.6
_DARK_LEVEL = 45
_DIM_LEVEL = 95
_LAMP_TINT = 0.16
_TWO_WHEELED = np.isin(BODY_TYPES, ("motorcycle", "bicycle"))


@dataclass(frozen=True, slots=True)
class _Scene:
    path: Path
    xyxy: Array
    """(N, 4) in fractions of the picture."""
    allowed_types: Array
    """(N, 14) bool."""
    labels: Sequence[str]


@dataclass(slots=True)
class _Followed:
    views: list[View]
    allowed_types: Array
    last_xyxy: Array
    label: str = ""


def vehicles_in_scenes(
    source: VehicleSet, kept_out: Container[str], random: Generator
) -> list[Vehicle]:
    runs = _runs_of_frames(source, kept_out)
    vehicles: list[Vehicle] = []
    for index in random.permutation(len(runs)):
        vehicles += _vehicles_in_run(runs[index], source, random)
        if len(vehicles) >= source.max_vehicles:
            break
    return vehicles[: source.max_vehicles]


def original_name(path: Path) -> str:
    """Roboflow's altered copies of a picture share the name before `.rf.`."""
    if ".rf." in path.name:
        return path.name.partition(".rf.")[0]
    return str(path.resolve())


def _runs_of_frames(source: VehicleSet, kept_out: Container[str]) -> list[list[_Scene]]:
    """Consecutive frames together, and every other scene alone."""
    videos: dict[str, dict[int, _Scene]] = defaultdict(dict)
    for path, named in read_named_boxes(source.path):
        if not named or not source.takes(path) or original_name(path) in kept_out:
            continue
        scene = _Scene(
            path,
            np.array([box for _, box in named]).clip(0, 1),
            np.array([source.allowed_types(label) for label, _ in named]),
            [label for label, _ in named],
        )
        if source.frames and (match := source.frames.search(path.name)):
            videos[match[1]][int(match[2])] = scene
        else:
            videos[original_name(path)].setdefault(0, scene)
    runs: list[list[_Scene]] = []
    for frames in videos.values():
        for number in sorted(frames):
            if number - 1 not in frames:
                runs.append([])
            runs[-1].append(frames[number])
    return runs


def _vehicles_in_run(
    run: Sequence[_Scene], source: VehicleSet, random: Generator
) -> Iterator[Vehicle]:
    everyone: list[_Followed] = []
    in_view: list[_Followed] = []
    for scene in run:
        found = list(_sightings(scene, source, random))
        links = _links(in_view, found)
        for row, earlier in links.items():
            earlier.views += found[row].views
            earlier.last_xyxy = found[row].last_xyxy
        everyone += [each for row, each in enumerate(found) if row not in links]
        in_view = [links.get(row, each) for row, each in enumerate(found)]
    for followed in everyone:
        yield Vehicle(
            spread_views(followed.views),
            followed.allowed_types,
            source.other_labels(followed.label),
        )


def _sightings(
    scene: _Scene, source: VehicleSet, random: Generator
) -> Iterator[_Followed]:
    picture = read_picture(scene.path)
    height, width = picture.shape[:2]
    stretch = source.aspect if source.aspect and width == height else 1
    monochrome = is_monochrome(picture)
    ill_lit = source.has_nights and _is_ill_lit(picture)
    xyxy = scene.xyxy * [width, height, width, height]
    sides = np.maximum(xyxy[:, 2:] - xyxy[:, :2], 1e-6) * [stretch, 1]
    covered = boxes.covered_share(xyxy, xyxy)
    np.fill_diagonal(covered, 0)
    usable = (
        scene.allowed_types.any(axis=1)
        & (np.sqrt(sides.prod(axis=1)) >= source.min_size_px)
        & (sides.max(axis=1) <= _MAX_ELONGATION * sides.min(axis=1))
        & (covered.max(axis=1) <= _MAX_COVERED_SHARE)
    )
    two_wheelers = usable & ~scene.allowed_types[:, ~_TWO_WHEELED].any(axis=1)
    spare = random.permutation(np.flatnonzero(two_wheelers))
    usable[spare[_MAX_TWO_WHEELERS_IN_SCENE:]] = False
    for row in np.flatnonzero(usable).tolist():
        view = cut_view(picture, xyxy[row], monochrome, stretch)
        view = replace(view, ill_lit=ill_lit)
        yield _Followed([view], scene.allowed_types[row], xyxy[row], scene.labels[row])

    if random.random() < _BACKGROUND_RATE and min(width, height) >= 64:
        extent = random.uniform(0.08, 0.25, 2) * random.choice([1, 2])
        corner = random.uniform(0, 1 - extent)
        patch = np.concatenate([corner, corner + extent])
        if not boxes.intersections(patch[None], scene.xyxy).any():
            patch *= [width, height, width, height]
            view = cut_view(picture, patch, monochrome, stretch)
            yield _Followed([view], np.zeros(len(BODY_TYPES), bool), patch)


def _is_ill_lit(scene: Array) -> bool:
    """Dark, or dim with a road that lamps have tinted."""
    small = cv2.resize(scene, (48, 48))
    level = np.median(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY))
    road_bgr = np.median(small[24:], axis=(0, 1))
    tinted = np.ptp(road_bgr) > _LAMP_TINT * road_bgr.max()
    return bool(level < (_DIM_LEVEL if tinted else _DARK_LEVEL))


def _links(
    earlier: Sequence[_Followed], later: Sequence[_Followed]
) -> dict[int, _Followed]:
    """By row of `later`. A doubtful link is dropped, as a wrong one teaches harm."""
    if not earlier or not later:
        return {}
    overlaps = boxes.iou(
        np.array([each.last_xyxy for each in later]),
        np.array([each.last_xyxy for each in earlier]),
    )
    return {
        row: earlier[column]
        for row, column in enumerate(overlaps.argmax(axis=1))
        if overlaps[row, column] >= _MIN_LINK_IOU
        and overlaps[:, column].argmax() == row
        and _look_alike(earlier[column], later[row])
    }


def _look_alike(earlier: _Followed, later: _Followed) -> bool:
    if not (earlier.allowed_types & later.allowed_types).any():
        return False
    first, second = (
        cv2.resize(each.views[-1].crop(0), (12, 12), interpolation=cv2.INTER_AREA)
        for each in (earlier, later)
    )
    correlation = cv2.matchTemplate(first, second, cv2.TM_CCOEFF_NORMED)
    return bool(correlation.item() >= _MIN_LINK_CORRELATION)
