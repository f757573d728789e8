"""Vehicles from the simulator, whose wheels are exact, hidden ones too."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import count as count_from
from itertools import islice

import cv2
import numpy as np
from numpy.random import Generator

from roadsight import boxes
from roadsight.records import Array
from roadsight.simulation import Pose, Renderer, Scene, Sighting, Trip, make_scene
from roadsight.simulation.camera import Camera
from roadsight.simulation.light import Light
from roadsight.simulation.shapes import mesh_of
from roadsight.simulation.sprites import draw_mesh
from roadsight.simulation.trucks import LAYOUTS, make_truck
from roadsight.simulation.vehicles import random_vehicle
from roadsight.simulation.wheels import wheel_boxes
from roadsight.training.wheels.examples import OTHER, OWN, Example, example_from

_FIRST_SEED = 1_000_000
"""Far above any seed that a demo or a test uses, so that neither is trained on."""
_STILLS_PER_SCENE = 24
_LANES_M = (-5.45, -1.95, 1.95, 5.45)
_MIN_WHEEL_PX = 8


def simulated_examples(count: int, seed: int) -> list[Example]:
    scenes = (np.random.default_rng([_FIRST_SEED, seed, each]) for each in count_from())
    return list(islice((one for each in scenes for one in _street(each)), count))


def _street(random: Generator) -> Iterator[Example]:
    position = (
        random.uniform(-10, 10),
        -random.uniform(14, 26),
        random.uniform(1.3, 9),
    )
    target = (position[0] + random.normal(0, 7), 0.0, 1.5)
    trips = [
        trip
        for still in range(_STILLS_PER_SCENE)
        for trip in _standing(still, target[0], random)
    ]
    scene = replace(
        make_scene(trips, "kerbside", look=int(random.integers(_FIRST_SEED, 2**31))),
        camera=Camera(position, target, random.uniform(55, 72), 1120, 448),
        light=Light(random.uniform(0, 360), random.uniform(25, 70), random.random()),
    )
    renderer = Renderer(scene)
    for time_s in range(_STILLS_PER_SCENE):
        yield from _examples(scene, renderer, time_s)


def _standing(still: int, middle_m: float, random: Generator) -> Iterator[Trip]:
    """A vehicle in most lanes, at times with another close behind it."""
    for y_m in random.choice(_LANES_M, random.integers(1, 4), replace=False).tolist():
        x_m, heading = middle_m + random.normal(0, 4.5), math.pi * (y_m > 0)
        for place in range(1 + (random.random() < 0.25)):
            vehicle = (
                make_truck(0, str(random.choice(LAYOUTS)), random)
                if random.random() < (0.25 if y_m < -3 else 0.5)
                else random_vehicle(0, random, variety=0.5)
            )
            x_m += place * (vehicle.length_m / 2 + random.uniform(0.6, 3))
            pose = Pose(x_m, y_m + random.normal(0, 0.3), heading)
            yield Trip.through(vehicle, [(still - 0.1, pose), (still + 0.1, pose)])
            x_m += vehicle.length_m / 2


def _examples(scene: Scene, renderer: Renderer, time_s: float) -> Iterator[Example]:
    if not (sightings := scene.sightings(time_s)):
        return
    frame = renderer.frame(time_s, sightings)
    owners = _owners(scene, sightings)
    each_ones = [wheel_boxes(one.vehicle, one.pose, scene.camera) for one in sightings]
    wheels = np.concatenate(each_ones)
    belongs = np.repeat(np.arange(len(sightings)), [len(each) for each in each_ones])
    places = np.concatenate([np.arange(len(each)) for each in each_ones])
    visible = np.array(
        [
            _visible(box, owners, index)
            for box, index in zip(wheels, belongs.tolist(), strict=True)
        ]
    )
    for index, one in enumerate(sightings):
        own = (belongs == index) & (places < one.vehicle.axles)
        large = (wheels[own, 3] - wheels[own, 1]).min() >= _MIN_WHEEL_PX
        # Small vehicles are many and easy.
        wanted = one.vehicle.vehicle_class in ("truck", "bus") or time_s % 2
        if large and wanted and one.visibility > 0.45:
            kinds = np.where(own, OWN, OTHER)
            yield example_from(frame, np.array(one.xyxy), wheels, kinds, visible)


def _owners(scene: Scene, sightings: list[Sighting]) -> Array:
    """For each pixel, the index of the sighting that shows there, or -1."""
    camera = scene.camera
    owners = np.full((camera.height, camera.width), -1, np.int8)
    for index, one in enumerate(sightings):
        body = draw_mesh(mesh_of(one.vehicle), one.pose, camera, scene.light)
        if body is None:
            continue
        for prop in one.hidden_by_props:
            body.erase_behind(scene.standing.sprites[prop])
        left, top, right, bottom = body.bounds
        owners[top:bottom, left:right][body.pixels[..., 3] > 127] = index
        if one.vehicle.vehicle_class in ("motorcycle", "bicycle"):
            # Their wheels are mostly air.
            for box in wheel_boxes(one.vehicle, one.pose, camera).astype(int).tolist():
                cv2.rectangle(owners, box[:2], box[2:], index, -1)
    return owners


def _visible(box: Array, owners: Array, index: int) -> float:
    """Judged by the square inside the wheel."""
    inner = (box + 0.15 * np.tile(box[2:] - box[:2], 2) * [1, 1, -1, -1]).round()
    left, top, right, bottom = boxes.clipped(inner, *owners.shape[::-1]).astype(int)
    shown = (owners[top:bottom, left:right] == index).sum()
    return float(shown / max(boxes.areas(inner), 1))
