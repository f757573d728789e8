"""The cameras along the road: where each is mounted, and where its lines are drawn."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roadsight.errors import UsageError
from roadsight.simulation.arrays import Point
from roadsight.simulation.camera import Camera
from roadsight.simulation.limits import MOST_CAMERAS, check_duration, check_size
from roadsight.simulation.roads import ROADS, Place, RoadKind
from roadsight.simulation.scene import Fractions, GroundPoint, Line, Scene
from roadsight.simulation.scenery import place_props
from roadsight.simulation.traffic import run_traffic
from roadsight.simulation.trips import Trip


class _View(NamedTuple):
    road: RoadKind
    position: Point
    target: Point
    horizontal_fov_deg: float
    lines: dict[str, tuple[Place, Place]]
    ground: tuple[Place, ...]


_VIEWS = {
    "gantry": _View(
        road="carriageway",
        position=(0.0, -2.5, 8.5),
        target=(-40.0, -0.3, 0.0),
        horizontal_fov_deg=52.0,
        lines={"main": ((-28.0, -11.5), (-28.0, 12.0))},
        ground=((-24.0, -8.5), (-24.0, 8.5), (-66.0, 8.5), (-66.0, -8.5)),
    ),
    "junction": _View(
        road="junction",
        position=(-21.0, -26.0, 16.0),
        target=(-0.5, -1.5, 0.0),
        horizontal_fov_deg=62.0,
        lines={
            # A long truck's box reaches well over the pavement on the camera's side.
            "west": ((-11.0, 10.0), (-11.0, -12.2)),
            "east": ((9.0, 10.0), (9.0, -10.5)),
            "north": ((-6.5, 12.0), (6.5, 12.0)),
            "south": ((-7.5, -13.0), (6.0, -13.0)),
        },
        ground=((-10.0, -9.0), (14.0, -9.0), (14.0, 9.0), (-10.0, 9.0)),
    ),
    "kerbside": _View(
        road="street",
        position=(-3.0, -22.0, 5.8),
        target=(-0.8, 0.0, 1.7),
        horizontal_fov_deg=66.0,
        lines={"main": ((-1.5, -10.0), (-1.5, 10.0))},
        ground=((-9.0, -7.2), (7.0, -7.2), (12.0, 7.2), (-12.0, 7.2)),
    ),
}
VIEWS = tuple(_VIEWS)


def make_scenes(
    *,
    seed: int = 0,
    cameras: int | Sequence[str] = 3,
    duration_s: float = 30.0,
    width: int = 1280,
    height: int = 720,
) -> list[Scene]:
    """The scenes of one road, west to east, with their traffic. Nothing is rendered.

    `cameras` is a list of names from `VIEWS`, or a number of them to take in turn.
    """
    count = cameras if isinstance(cameras, int) else len(cameras)
    if not 1 <= count <= MOST_CAMERAS:
        raise UsageError(
            f"cameras must be 1 or more and at most {MOST_CAMERAS}, not {count}"
        )
    if seed < 0:
        raise UsageError(f"seed must be 0 or more, not {seed}")
    check_duration(duration_s, count)
    check_size(width, height)
    if isinstance(cameras, int):
        cameras = [VIEWS[index % len(VIEWS)] for index in range(cameras)]
    traffic = run_traffic(
        [ROADS[_view(name).road] for name in cameras], duration_s, seed
    )
    scenes = []
    for index, (name, trips) in enumerate(zip(cameras, traffic, strict=True)):
        repeat = list(cameras[: index + 1]).count(name)
        scene = make_scene(
            trips, name, width=width, height=height, look=seed * 1000 + index
        )
        scenes.append(scene if repeat == 1 else replace(scene, id=f"{name}-{repeat}"))
    return scenes


def make_scene(
    trips: Sequence[Trip],
    view: str,
    *,
    width: int = 1280,
    height: int = 720,
    look: int = 0,
) -> Scene:
    """One of `VIEWS`, with its scenery, lines and ground points, and these trips."""
    check_size(width, height)
    mount = _view(view)
    # A picture wider than 16:9 sees more to the sides, so the lines stay inside it.
    widening = max(width / height * 9 / 16, 1.0)
    half_fov = math.atan(
        math.tan(math.radians(mount.horizontal_fov_deg / 2)) * widening
    )
    camera = Camera(
        mount.position, mount.target, math.degrees(2 * half_fov), width, height
    )
    road = ROADS[mount.road]
    return Scene(
        id=view,
        camera=camera,
        road=road,
        props=place_props(road, np.random.default_rng([look, 3])),
        trips=trips,
        lines=[
            Line(name, *sorted(_fractions(camera, end) for end in ends))
            for name, ends in mount.lines.items()
        ],
        ground=[
            GroundPoint(_fractions(camera, place), place) for place in mount.ground
        ],
        look=look,
    )


def _view(name: str) -> _View:
    if name not in _VIEWS:
        raise UsageError(f"view {name!r} is not one of {', '.join(VIEWS)}")
    return _VIEWS[name]


def _fractions(camera: Camera, place: Place) -> Fractions:
    x_px, y_px = camera.project(np.array([*place, 0.0])).tolist()
    return round(x_px / camera.width, 5), round(y_px / camera.height, 5)
