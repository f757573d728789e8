"""Small scenes with one vehicle placed by hand, for the cases that trouble a tracker.

They use the kerbside view, whose line "main" is crossed `backward` by going east.
"""

import math
from dataclasses import replace

import numpy as np

from roadsight.simulation.camera import Pose
from roadsight.simulation.props import hoarding
from roadsight.simulation.scene import Scene
from roadsight.simulation.sites import make_scene
from roadsight.simulation.trips import Trip
from roadsight.simulation.truth import true_passages
from roadsight.simulation.vehicles import Vehicle, make_vehicle

_NEAR_LANE_M = -5.45
_FAR_LANE_M = 5.45
_OUT_OF_SIGHT_M = 32.0


def drive_past(
    vehicle: Vehicle,
    start_s: float = 0.0,
    speed_kmh: float = 36.0,
    *,
    eastward: bool = True,
) -> Trip:
    """A steady trip: east in the nearest lane, or west in the furthest."""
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
    spot = Pose(-6.0, 7.9, math.pi)
    parked = Trip.through(make_vehicle(1), [(0.0, spot), (duration_s, spot)])
    buses = [
        drive_past(make_vehicle(2 + index, "bus", "yellow"), start_s=10.0 * index)
        for index in range(math.ceil(duration_s / 10))
    ]
    return make_scene([parked, *buses], "kerbside", width=width, height=height)


def waiting_on_line(
    wait_s: float = 5.0, *, width: int = 1280, height: int = 720
) -> Scene:
    """Vehicle 1 stops on the line at 4 s, waits, and is gone 4 s after it moves off."""
    scene = make_scene([], "kerbside", width=width, height=height)
    vehicle = make_vehicle(1)
    steady = drive_past(vehicle)
    [passage] = true_passages(replace(scene, trips=[steady]), steady.times_s[-1])
    stop_m = steady.pose_at(passage.crossings[0].time_s).x_m
    braking = [
        (4.0 - left_s, stop_m - 2 * left_s**2)
        for left_s in np.linspace(4, 0, 21).tolist()
    ]
    leaving = [
        (8.0 + wait_s - time_s, 2 * stop_m - x_m) for time_s, x_m in reversed(braking)
    ]
    waypoints = [(time_s, Pose(x_m, _NEAR_LANE_M)) for time_s, x_m in braking + leaving]
    return replace(scene, trips=[Trip.through(vehicle, waypoints)])


def hidden_behind_fence(
    hidden_s: float = 2.0, *, width: int = 1280, height: int = 720
) -> Scene:
    """Vehicle 1 crosses the line behind a fence that hides all of it for `hidden_s`.

    It goes 5 m in that time, and its trip lasts 13 times as long.
    """
    vehicle = make_vehicle(1)
    hidden_m, fence_y_m = 5.0, -9.3
    trip = drive_past(vehicle, speed_kmh=3.6 * hidden_m / hidden_s)
    scene = make_scene([trip], "kerbside", width=width, height=height)
    eye_x_m, eye_y_m, _ = scene.camera.position
    nearer = (fence_y_m - eye_y_m) / (_NEAR_LANE_M - eye_y_m)
    fence = hoarding(
        Pose(eye_x_m, fence_y_m), (hidden_m + vehicle.length_m) * nearer, 3.2
    )
    return replace(scene, props=[*scene.props, fence])
