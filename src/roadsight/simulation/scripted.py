"""Small scenes with one vehicle placed by hand, for the cases that trouble a tracker.

They use the kerbside view, whose line "main" is crossed `backward` by going east.
"""

import math
from dataclasses import replace

import numpy as np

from roadsight.simulation.camera import Pose
from roadsight.simulation.crossings import true_crossings
from roadsight.simulation.limits import LONGEST_S, check_above_zero, check_duration
from roadsight.simulation.props import hoarding
from roadsight.simulation.scene import Scene
from roadsight.simulation.shapes import mesh_of
from roadsight.simulation.sites import make_scene
from roadsight.simulation.trips import Trip
from roadsight.simulation.vehicles import Vehicle, make_vehicle

_NEAR_LANE_M = -5.45
_SECOND_LANE_M = -1.95
_FAR_LANE_M = 5.45
_FENCE_M = -9.3
_FASTEST_KMH = 300
_OUT_OF_SIGHT_M = 32.0


def drive_past(
    vehicle: Vehicle,
    start_s: float = 0.0,
    speed_kmh: float = 36.0,
    *,
    eastward: bool = True,
) -> Trip:
    """A steady trip: east in the nearest lane, or west in the furthest."""
    check_above_zero("speed_kmh", speed_kmh, _FASTEST_KMH)
    west, east = -_OUT_OF_SIGHT_M, _OUT_OF_SIGHT_M
    end_s = start_s + (east - west) / (speed_kmh / 3.6)
    if eastward:
        first, last = Pose(west, _NEAR_LANE_M), Pose(east, _NEAR_LANE_M)
    else:
        first, last = Pose(east, _FAR_LANE_M, math.pi), Pose(west, _FAR_LANE_M, math.pi)
    return Trip.through(vehicle, [(start_s, first), (end_s, last)])


def parked_car(
    duration_s: float = 20.0, *, width: int = 1280, height: int = 720
) -> Scene:
    """Vehicle 1 stands at the far kerb throughout, and a bus hides it every 10 s."""
    check_duration(duration_s)
    spot = Pose(-6.0, 7.9, math.pi)
    parked = Trip.through(make_vehicle(1), [(0.0, spot), (duration_s, spot)])
    # From the nearest lane, a bus would leave the car's roof in sight.
    west, east = (Pose(side * _OUT_OF_SIGHT_M, _SECOND_LANE_M) for side in (-1, 1))
    buses = [
        Trip.through(
            make_vehicle(2 + index, "bus", "yellow"),
            [(10.0 * index, west), (10.0 * index + 6.4, east)],
        )
        for index in range(math.ceil(duration_s / 10))
    ]
    return make_scene([parked, *buses], "kerbside", width=width, height=height)


def waiting_on_line(
    wait_s: float = 5.0, *, width: int = 1280, height: int = 720
) -> Scene:
    """Vehicle 1 stops on the line at 4 s, waits, and is gone 4 s after it moves off."""
    scene = make_scene([], "kerbside", width=width, height=height)
    vehicle = make_vehicle(1)
    stop_m = _on_line_m(scene, vehicle)
    braking = [
        (4.0 - left_s, stop_m - 2 * left_s**2)
        for left_s in np.linspace(4, 0, 21).tolist()
    ]
    leaving = [
        (8.0 + wait_s - time_s, 2 * stop_m - x_m) for time_s, x_m in reversed(braking)
    ]
    if wait_s == 0:
        del leaving[0]
    waypoints = [(time_s, Pose(x_m, _NEAR_LANE_M)) for time_s, x_m in braking + leaving]
    return replace(scene, trips=[Trip.through(vehicle, waypoints)])


def hidden_behind_fence(
    hidden_s: float = 2.0, *, width: int = 1280, height: int = 720
) -> Scene:
    """Vehicle 1 crosses the line behind a fence that hides all of it for `hidden_s`.

    It goes 5 m in that time, and its trip lasts 13 times as long.
    """
    check_above_zero("hidden_s", hidden_s, LONGEST_S)
    vehicle, hidden_m = make_vehicle(1), 5.0
    trip = drive_past(vehicle, speed_kmh=3.6 * hidden_m / hidden_s)
    scene = make_scene([trip], "kerbside", width=width, height=height)
    middle_m = _on_line_m(scene, vehicle)
    west_m, _ = _along_fence_m(scene, vehicle, middle_m - hidden_m / 2)
    _, east_m = _along_fence_m(scene, vehicle, middle_m + hidden_m / 2)
    fence = hoarding(Pose((west_m + east_m) / 2, _FENCE_M), east_m - west_m, 3.2)
    return replace(scene, props=[*scene.props, fence])


def _on_line_m(scene: Scene, vehicle: Vehicle) -> float:
    """How far east in the nearest lane the vehicle is as it crosses the line."""
    steady = drive_past(vehicle)
    [crossing] = true_crossings(replace(scene, trips=[steady]), steady, math.inf)
    return steady.pose_at(crossing.time_s).x_m


def _along_fence_m(scene: Scene, vehicle: Vehicle, x_m: float) -> tuple[float, float]:
    """The stretch of fence that would just hide a vehicle in the nearest lane."""
    eye = scene.camera.position
    rays = Pose(x_m, _NEAR_LANE_M).to_world(mesh_of(vehicle).outline) - eye
    east_m = eye[0] + rays[:, 0] / rays[:, 1] * (_FENCE_M - eye[1])
    return float(east_m.min()), float(east_m.max())
