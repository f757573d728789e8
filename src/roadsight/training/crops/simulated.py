"""Vehicles from the simulator, whose colour, body type and identity are exact."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from roadsight import boxes, simulation
from roadsight.records import BODY_TYPES, COLOURS, SERVICES, Array
from roadsight.simulation.light import Light
from roadsight.training.crops.vehicles import Vehicle, View, cut_view, spread_views

_FIRST_SEED = 1_000_000
"""Far above any seed that a demo or a test uses, so that neither is trained on."""
_DURATION_S = 60
_FRAMES_APART_S = 1.5
_MIN_VISIBILITY = 0.7
_MIN_SIZE_PX = 26
_BOUNDARIES_DEG = np.array([20, 70, 110, 160])
_ABOVE_DEG = 60
_BLEND_DEG = 3
_EVEN_PAINT_RATE = 0.4
"""The share that is painted at random, so that rare colours are seen often enough."""


def simulated_vehicles(count: int, random: Generator) -> list[Vehicle]:
    """In an order that keeps the vehicles of one road together."""
    vehicles: list[Vehicle] = []
    while len(vehicles) < count:
        vehicles += _vehicles_on_a_road(random)
    return vehicles[:count]


def _vehicles_on_a_road(random: Generator) -> Iterator[Vehicle]:
    scenes = simulation.make_scenes(
        seed=int(random.integers(_FIRST_SEED, 2 * _FIRST_SEED)),
        cameras=random.permutation(simulation.VIEWS).tolist(),
        duration_s=_DURATION_S,
    )
    views_of: dict[simulation.Vehicle, list[View]] = defaultdict(list)
    for scene in scenes:
        for vehicle, view in _views(_varied(scene, random)):
            views_of[vehicle].append(view)
    for vehicle, views in views_of.items():
        labels = {
            "body_type": np.array(BODY_TYPES) == vehicle.body_type,
            "colour": np.array(COLOURS) == vehicle.colour,
            "service": np.array(SERVICES) == "none",
        }
        exact = {name: label.astype(float) for name, label in labels.items()}
        yield Vehicle(spread_views(views), labels.pop("body_type"), labels, exact)


def _varied(scene: simulation.Scene, random: Generator) -> simulation.Scene:
    """From a slightly other place, in other light, with more kinds of paint."""
    x_m, y_m, z_m = (scene.camera.position + random.uniform(-1.5, 1.5, 3)).tolist()
    z_m *= float(random.choice([0.5, 1, 1, 1.6]))
    light = Light(
        sun_bearing_deg=random.uniform(0, 360),
        sun_elevation_deg=random.uniform(30, 70),
        sunshine=random.uniform(0.3, 1),
    )
    return replace(
        scene,
        camera=replace(scene.camera, position=(x_m, y_m, z_m)),
        light=light,
        trips=[replace(trip, vehicle=_painted(trip.vehicle)) for trip in scene.trips],
    )


def _painted(vehicle: simulation.Vehicle) -> simulation.Vehicle:
    """Seeded by the vehicle, which must be the same at every camera."""
    random = np.random.default_rng(vehicle.look)
    if random.random() < _EVEN_PAINT_RATE:
        return replace(vehicle, colour=str(random.choice(COLOURS)))
    return vehicle


def _views(scene: simulation.Scene) -> Iterator[tuple[simulation.Vehicle, View]]:
    renderer = simulation.Renderer(scene)
    last_poses: dict[simulation.Vehicle, simulation.Pose] = {}
    for time_s in np.arange(0, _DURATION_S, _FRAMES_APART_S).tolist():
        near = [
            sighting
            for sighting in scene.sightings(time_s)
            if boxes.areas(np.array(sighting.xyxy)) >= _MIN_SIZE_PX**2
        ]
        frame = renderer.frame(time_s, near)
        for sighting in near:
            moved = last_poses.get(sighting.vehicle) != sighting.pose
            if moved and sighting.visibility >= _MIN_VISIBILITY:
                last_poses[sighting.vehicle] = sighting.pose
                view = cut_view(frame, np.array(sighting.xyxy), False)
                facing = viewpoint(sighting.pose, scene.camera.position)
                yield sighting.vehicle, replace(view, viewpoint=facing)


def viewpoint(pose: simulation.Pose, camera: Sequence[float]) -> Array:
    """Probabilities by VIEWPOINTS, which blend within a few degrees of a boundary."""
    ahead_m, aside_m, up_m = np.subtract(camera, (*pose[:2], 0)) @ pose.rotation()
    around_deg = np.degrees(np.arctan2(abs(aside_m), ahead_m))
    up_deg = np.degrees(np.arctan2(up_m, np.hypot(ahead_m, aside_m)))
    past = expit((around_deg - _BOUNDARIES_DEG) / _BLEND_DEG)
    above = expit((up_deg - _ABOVE_DEG) / _BLEND_DEG)
    return np.append(-np.diff([1, *past, 0]) * (1 - above), above)
