"""Seeded traffic over a row of sites: who arrives, and where they go."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from roadsight.simulation.driving import STEP_S, Driver, SiteTraffic
from roadsight.simulation.roads import Road, Route, routes_of
from roadsight.simulation.trips import Trip
from roadsight.simulation.vehicles import Vehicle, random_vehicle

SITE_GAP_M = 5.0
_WARM_UP_S = 50.0
_PATIENCE_S = 12.0
_LEAVING_SHARE = 0.15
_LONGEST_TURNER_M = 8.0

# Vehicles a second that arrive on one arm from outside the row, and between two sites.
_ARRIVALS_HZ = {"carriageway": 0.52, "junction": 0.36, "street": 0.48}
_JOINERS_HZ = {"carriageway": 0.22, "junction": 0.02, "street": 0.14}
_SIDE_ROAD_HZ = 0.075


class _Arrival(NamedTuple):
    time_s: float
    arm: str
    vehicle: Vehicle


def run_traffic(
    roads: Sequence[Road], duration_s: float, seed: int, variety: float = 0.0
) -> list[list[Trip]]:
    """Each site's trips, from time 0, when it is already busy, to `duration_s`."""
    random = np.random.default_rng([seed, 0])
    ids = count(1)
    sites = [SiteTraffic() for _ in roads]
    waiting: list[list[_Arrival]] = [[] for _ in roads]
    finished: list[list[Driver]] = [[] for _ in roads]
    rates_hz = [_arrival_rates_hz(roads, index) for index in range(len(roads))]

    for step in range(round(-_WARM_UP_S / STEP_S), round(duration_s / STEP_S) + 2):
        time_s = step * STEP_S
        for index, (road, site) in enumerate(zip(roads, sites, strict=True)):
            for arm, rate_hz in rates_hz[index].items():
                if random.random() < rate_hz * STEP_S:
                    vehicle = random_vehicle(next(ids), random, variety)
                    waiting[index].append(_Arrival(time_s, arm, vehicle))
            waiting[index] = [
                arrival
                for arrival in waiting[index]
                if not _enters_or_gives_up(arrival, road, site, time_s, random)
            ]
            for driver in site.step(time_s):
                if time_s >= -STEP_S:
                    finished[index].append(driver)
                onward = index + {"east": 1, "west": -1}.get(
                    driver.route.destination, len(roads)
                )
                if 0 <= onward < len(roads) and random.random() > _LEAVING_SHARE:
                    travel_s = (
                        SITE_GAP_M + driver.vehicle.length_m
                    ) / driver.wished_speed_mps
                    arm = "west" if onward > index else "east"
                    waiting[onward].append(
                        _Arrival(time_s + travel_s, arm, driver.vehicle)
                    )
    return [
        [driver.trip() for driver in [*done, *site.drivers]]
        for done, site in zip(finished, sites, strict=True)
    ]


def _arrival_rates_hz(roads: Sequence[Road], index: int) -> dict[str, float]:
    kind = roads[index].kind
    rates_hz = {
        "west": (_ARRIVALS_HZ if index == 0 else _JOINERS_HZ)[kind],
        "east": (_ARRIVALS_HZ if index == len(roads) - 1 else _JOINERS_HZ)[kind],
    }
    if kind == "junction":
        rates_hz |= {"north": _SIDE_ROAD_HZ, "south": _SIDE_ROAD_HZ}
    return rates_hz


def _enters_or_gives_up(
    arrival: _Arrival,
    road: Road,
    site: SiteTraffic,
    time_s: float,
    random: np.random.Generator,
) -> bool:
    if time_s < arrival.time_s:
        return False
    vehicle = arrival.vehicle
    routes = [route for route in routes_of(road) if route.origin == arrival.arm]
    appeal = np.array([_appeal(route, vehicle) for route in routes])
    if not appeal.any() or time_s > arrival.time_s + _PATIENCE_S:
        return True
    route = routes[random.choice(len(routes), p=appeal / appeal.sum())]
    speed_mps = road.speed_mps * random.uniform(0.88, 1.12)
    if vehicle.vehicle_class == "bicycle":
        speed_mps = random.uniform(4.5, 6.5)
    elif vehicle.vehicle_class in ("truck", "bus"):
        speed_mps *= 0.9
    return site.admit(
        Driver(vehicle, route, speed_mps, random.uniform(-0.22, 0.22)), time_s
    )


def _appeal(route: Route, vehicle: Vehicle) -> float:
    """How likely a vehicle is to take a route, relative to the others from its arm."""
    lane = route.entry_lane.split()[1]
    if vehicle.vehicle_class == "bicycle":
        return float(lane in ("cycle", "only"))
    if lane == "cycle":
        return 0.0
    if route.turn_speed_mps is not None:
        if vehicle.length_m > _LONGEST_TURNER_M:
            return 0.0
        return 1.0 if lane == "only" else 0.25
    return 0.4 if lane == "inner" and vehicle.vehicle_class in ("truck", "bus") else 1.0
