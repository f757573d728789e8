"""The three kinds of road, and the routes along them. Traffic keeps right."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from roadsight.simulation.arrays import Floats

RoadKind = Literal["carriageway", "junction", "street"]
Place = tuple[float, float]

LANE_M = 3.5
MAIN_STOP_M = 14.0
SIDE_STOP_M = 19.0
SIDE_HALF_WIDTH_M = 4.0
SIDE_ARM_M = 125.0
_BEND_START_M = -75.0
_BEND_RADIUS_M = 190.0

# Routes that share a phase never cross, so nobody has to give way.
_GREENS_S = {
    "main": (4.0, 24.0),
    "left": (27.0, 31.0),
    "north": (34.0, 40.0),
    "south": (43.0, 49.0),
}
_CYCLE_S = 48.0
_OPPOSITE = {"west": "east", "east": "west", "north": "south", "south": "north"}


@dataclass(frozen=True, eq=False)
class Route:
    """One way through a site. Routes with a lane in common share that stretch."""

    origin: str
    destination: str
    entry_lane: str
    exit_lane: str
    points: Floats
    distances_m: Floats
    phase: str | None = None
    stop_m: float = 0.0
    clear_m: float = 0.0
    turn_speed_mps: float | None = None

    @property
    def length_m(self) -> float:
        return float(self.distances_m[-1])

    def places(self, distances_m: Floats) -> Floats:
        """The points (N, 2) at distances along the route."""
        axes = [
            np.interp(distances_m, self.distances_m, axis) for axis in self.points.T
        ]
        return np.column_stack(axes)


@dataclass(frozen=True)
class Road:
    """A stretch of main road. `along` runs east, and `across` north from its middle."""

    kind: RoadKind
    west_m: float
    east_m: float
    half_median_m: float
    kerb_m: float
    speed_mps: float

    def lane_m(self, lane: int) -> float:
        """From the road's middle to a lane's. Lane 0 is beside the median."""
        return self.half_median_m + LANE_M * (lane + 0.5)

    def place(self, along_m: Floats | float, across_m: Floats | float) -> Floats:
        """World points (..., 2). The carriageway bends out of sight in the west."""
        along, across = np.broadcast_arrays(along_m, across_m)
        if self.kind != "carriageway":
            return np.stack([along, across], axis=-1).astype(float)
        angle = np.maximum(_BEND_START_M - along, 0.0) / _BEND_RADIUS_M
        radius = _BEND_RADIUS_M - across
        east = np.maximum(along, _BEND_START_M) - radius * np.sin(angle)
        return np.stack([east, _BEND_RADIUS_M - radius * np.cos(angle)], axis=-1)


# Each is long enough for the longest truck to begin and end out of the camera's sight.
ROADS: dict[RoadKind, Road] = {
    "carriageway": Road("carriageway", -260.0, 12.0, 1.5, 10.6, 18.0),
    "junction": Road("junction", -100.0, 100.0, 1.75, 9.1, 14.0),
    "street": Road("street", -44.0, 44.0, 0.2, 8.9, 13.5),
}


def is_green(phase: str, time_s: float) -> bool:
    start_s, end_s = _GREENS_S[phase]
    return (time_s - start_s) % _CYCLE_S < end_s - start_s


@cache
def routes_of(road: Road) -> tuple[Route, ...]:
    if road.kind == "junction":
        routes = _junction_routes(road)
        return (*routes, *map(_from_the_other_side, routes))
    along = np.linspace(road.west_m, road.east_m, 120)
    lanes = {
        "inner": road.lane_m(0),
        "outer": road.lane_m(1),
        "cycle": road.kerb_m - 0.85,
    }
    routes = []
    for lane, across_m in lanes.items():
        for origin, points in (
            ("west", road.place(along, -across_m)),
            ("east", road.place(along[::-1], across_m)),
        ):
            name = f"{origin} {lane}"
            routes.append(
                Route(origin, _OPPOSITE[origin], name, name, points, _distances(points))
            )
    return tuple(routes)


def _junction_routes(road: Road) -> list[Route]:
    """The routes from the west and the north."""
    inner, outer, side = road.lane_m(0), road.lane_m(1), SIDE_HALF_WIDTH_M / 2
    entries: dict[str, tuple[Place, Place]] = {
        "west turning": ((road.west_m, 0.0), (-MAIN_STOP_M, 0.0)),
        "west inner": ((road.west_m, -inner), (-MAIN_STOP_M, -inner)),
        "west outer": ((road.west_m, -outer), (-MAIN_STOP_M, -outer)),
        "north only": ((-side, SIDE_ARM_M), (-side, SIDE_STOP_M)),
    }
    exits: dict[str, tuple[Place, Place]] = {
        "east inner": ((MAIN_STOP_M - 2, -inner), (road.east_m, -inner)),
        "east outer": ((MAIN_STOP_M - 2, -outer), (road.east_m, -outer)),
        "west outer": ((2 - MAIN_STOP_M, outer), (road.west_m, outer)),
        "north only": ((side, SIDE_STOP_M - 4), (side, SIDE_ARM_M)),
        "south only": ((-side, 4 - SIDE_STOP_M), (-side, -SIDE_ARM_M)),
    }
    routes = []
    for entry, way_out, phase, turn_speed_mps in (
        ("west inner", "east inner", "main", None),
        ("west outer", "east outer", "main", None),
        ("west outer", "south only", "main", 6.0),
        ("west turning", "north only", "left", 7.0),
        ("north only", "south only", "north", None),
        ("north only", "east inner", "north", 7.0),
        ("north only", "west outer", "north", 6.0),
    ):
        (start, stop), (rejoin, end) = entries[entry], exits[way_out]
        corner = (
            (rejoin[0], stop[1]) if phase in ("main", "left") else (stop[0], rejoin[1])
        )
        t = np.linspace(0, 1, 24)[:, None]
        curve = (1 - t) ** 2 * stop + 2 * t * (1 - t) * corner + t**2 * rejoin
        points = np.vstack([start, curve, end])
        distances_m = _distances(points)
        routes.append(
            Route(
                origin=entry.split()[0],
                destination=way_out.split()[0],
                entry_lane=entry,
                exit_lane=way_out,
                points=points,
                distances_m=distances_m,
                phase=phase,
                stop_m=math.dist(start, stop),
                clear_m=float(distances_m[-2]),
                turn_speed_mps=turn_speed_mps,
            )
        )
    return routes


def _from_the_other_side(route: Route) -> Route:
    origin, destination = _OPPOSITE[route.origin], _OPPOSITE[route.destination]
    return replace(
        route,
        origin=origin,
        destination=destination,
        entry_lane=route.entry_lane.replace(route.origin, origin),
        exit_lane=route.exit_lane.replace(route.destination, destination),
        points=-route.points,
        phase="south" if route.phase == "north" else route.phase,
    )


def _distances(points: Floats) -> Floats:
    return np.concatenate(
        [[0.0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))]
    )
