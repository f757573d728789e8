"""Labelled pictures from random cameras, for training a detector."""

import math
from collections.abc import Callable, Iterator
from itertools import count as count_from
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from roadsight.errors import UsageError
from roadsight.records import VEHICLE_CLASSES
from roadsight.simulation.arrays import Picture
from roadsight.simulation.camera import Camera
from roadsight.simulation.folder import cannot_write_named, in_the_way
from roadsight.simulation.light import Light
from roadsight.simulation.limits import check_size
from roadsight.simulation.renderer import Renderer
from roadsight.simulation.roads import ROADS, Road
from roadsight.simulation.scene import Scene, Sighting
from roadsight.simulation.scenery import place_props
from roadsight.simulation.traffic import run_traffic

# Far above any seed that a demo or a test uses, so that neither is ever trained on.
_FIRST_SEED = 1_000_000
_MOST_STILLS = 1_000_000
_STILLS_PER_SCENE = 4
_STILLS_APART_S = 9.0
_LEAST_UNHIDDEN = 0.3
_MOST_TRUNCATED = 0.85
_SMALLEST_SIDE_PX = 4


def write_stills(
    out: Path,
    count: int,
    seed: int = 0,
    *,
    width: int = 768,
    height: int = 432,
    on_progress: Callable[[int, int], None] | None = None,
) -> None:
    """Write a YOLO data set: `images/`, `labels/` and `classes.txt`."""
    if not 1 <= count <= _MOST_STILLS:
        raise UsageError(f"stills must be from 1 to {_MOST_STILLS}, not {count}")
    if seed < 0:
        raise UsageError(f"seed must be 0 or more, not {seed}")
    check_size(width, height)
    with cannot_write_named(out):
        classes = out / "classes.txt"
        # Other names would change the meaning of labels that are already there.
        names = classes.read_text(errors="replace").split() if classes.exists() else []
        if names and names != list(VEHICLE_CLASSES):
            raise in_the_way(classes)
        for folder in ("images", "labels"):
            (out / folder).mkdir(parents=True, exist_ok=True)
        classes.write_text("".join(f"{name}\n" for name in VEHICLE_CLASSES))
    for index, (jpeg, labels) in enumerate(islice(_stills(seed, width, height), count)):
        name = f"simulated_{seed}_{index:05d}"
        (out / "images" / f"{name}.jpg").write_bytes(jpeg)
        (out / "labels" / f"{name}.txt").write_text(labels)
        if on_progress is not None:
            on_progress(index + 1, count)


def _stills(seed: int, width: int, height: int) -> Iterator[tuple[bytes, str]]:
    roads = list(ROADS.values())
    for number in count_from():
        random = np.random.default_rng([_FIRST_SEED, seed, number])
        scene = _random_scene(roads[number % len(roads)], width, height, random)
        renderer = Renderer(scene)
        for still in range(_STILLS_PER_SCENE):
            time_s = (still + random.uniform(0, 0.5)) * _STILLS_APART_S
            sightings = scene.sightings(time_s)
            labels = [
                _label(one, scene.camera) for one in sightings if _deserves_label(one)
            ]
            yield (
                _through_a_sensor(renderer.frame(time_s, sightings), random),
                "".join(labels),
            )


def _random_scene(
    road: Road, width: int, height: int, random: np.random.Generator
) -> Scene:
    seed = int(random.integers(_FIRST_SEED, 2**31))
    [trips] = run_traffic(
        [road], _STILLS_PER_SCENE * _STILLS_APART_S, seed, variety=0.4
    )
    camera = _random_camera(road, width, height, random)
    props = [
        prop for prop in place_props(road, random) if camera.distance_m(prop.pose) > 11
    ]
    light = Light(
        sun_bearing_deg=random.uniform(0, 360),
        sun_elevation_deg=random.uniform(28, 70),
        sunshine=min(random.uniform(0, 1.4), 1.0),
        visibility_m=random.uniform(400, 2000),
    )
    return Scene("still", camera, road, props, trips, light=light, look=seed)


def _random_camera(
    road: Road, width: int, height: int, random: np.random.Generator
) -> Camera:
    if road.kind == "carriageway":
        position = (
            random.uniform(-15, 5),
            random.uniform(-12, 12),
            random.uniform(6, 12),
        )
        target = (position[0] - random.uniform(22, 48), random.uniform(-4, 4), 0.0)
        return Camera(position, target, random.uniform(38, 66), width, height)
    if road.kind == "junction":
        bearing, away_m = math.radians(random.uniform(185, 355)), random.uniform(24, 38)
        position = (
            away_m * math.cos(bearing),
            away_m * math.sin(bearing),
            random.uniform(7, 18),
        )
        target = (random.uniform(-6, 6), random.uniform(-4, 4), 0.0)
        return Camera(position, target, random.uniform(45, 72), width, height)
    position = (
        random.uniform(-10, 10),
        -random.uniform(14, 24),
        random.uniform(2.8, 9),
    )
    target = (position[0] + random.uniform(-16, 16), -1.0, 1.2)
    return Camera(position, target, random.uniform(45, 70), width, height)


def _deserves_label(sighting: Sighting) -> bool:
    left, top, right, bottom = sighting.xyxy
    return (
        sighting.truncation <= _MOST_TRUNCATED
        and sighting.visibility >= _LEAST_UNHIDDEN * (1 - sighting.truncation)
        and min(right - left, bottom - top) >= _SMALLEST_SIDE_PX
    )


def _label(sighting: Sighting, camera: Camera) -> str:
    corners = np.reshape(sighting.xyxy, (2, 2)) / (camera.width, camera.height)
    numbers = " ".join(
        f"{at:.5f}" for at in (*corners.mean(axis=0), *(corners[1] - corners[0]))
    )
    return f"{VEHICLE_CLASSES.index(sighting.vehicle.vehicle_class)} {numbers}\n"


def _through_a_sensor(frame: Picture, random: np.random.Generator) -> bytes:
    gains = (random.uniform(0.75, 1.15) * random.uniform(0.95, 1.05, 3)).astype(
        np.float32
    )
    noise = random.standard_normal(frame.shape[:2], np.float32)[
        ..., None
    ] * random.uniform(0, 3)
    soft = cv2.GaussianBlur(frame, (3, 3), random.uniform(0.2, 0.7))
    exposed = cv2.convertScaleAbs(soft * gains + noise)
    quality = int(random.integers(60, 93))
    return cv2.imencode(".jpg", exposed, [cv2.IMWRITE_JPEG_QUALITY, quality])[
        1
    ].tobytes()
