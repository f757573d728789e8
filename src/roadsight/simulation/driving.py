"""How the vehicles of one site follow each other and obey its signals."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from roadsight.simulation.roads import Route, is_green
from roadsight.simulation.trips import Trip
from roadsight.simulation.vehicles import Vehicle

STEP_S = 0.2
_STANDING_GAP_M = 2.0
_SMALLEST_GAP_M = 0.8
_HEADWAY_S = 1.0
_BRAKING_MPS2 = 2.5
_HARDEST_BRAKING_MPS2 = 4.0


@dataclass(eq=False)
class Driver:
    """A vehicle on a route, with its centre `distance_m` along it."""

    vehicle: Vehicle
    route: Route
    wished_speed_mps: float
    off_centre_m: float
    entered_s: float = 0.0
    distance_m: float = 0.0
    speed_mps: float = 0.0
    committed: bool = False
    history_m: list[float] = field(default_factory=list)

    @property
    def nose_m(self) -> float:
        return self.distance_m + self.vehicle.length_m / 2

    @property
    def tail_m(self) -> float:
        return self.distance_m - self.vehicle.length_m / 2

    def trip(self) -> Trip:
        distances_m = np.array(self.history_m)
        reach_m = self.vehicle.length_m * 0.3
        front = self.route.places(distances_m + reach_m)
        rear = self.route.places(distances_m - reach_m)
        headings = np.unwrap(
            np.arctan2(front[:, 1] - rear[:, 1], front[:, 0] - rear[:, 0])
        )
        leftward = np.column_stack([-np.sin(headings), np.cos(headings)])
        poses = np.column_stack(
            [(front + rear) / 2 + leftward * self.off_centre_m, headings]
        )
        times_s = self.entered_s + STEP_S * np.arange(len(distances_m))
        return Trip(
            self.vehicle, times_s, poses, self.route.origin, self.route.destination
        )


class SiteTraffic:
    """The drivers now in a site, in the order in which they entered."""

    def __init__(self) -> None:
        self.drivers: list[Driver] = []

    def admit(self, driver: Driver, time_s: float) -> bool:
        """Put the driver at the start of its route, if there is room."""
        driver.distance_m = driver.vehicle.length_m / 2
        driver.speed_mps = driver.wished_speed_mps
        for other in reversed(self.drivers):
            if other.route.entry_lane == driver.route.entry_lane:
                gap_m = other.tail_m - driver.nose_m - _STANDING_GAP_M
                if gap_m < 2 + other.speed_mps * _HEADWAY_S:
                    return False
                safe_mps = math.sqrt(other.speed_mps**2 + _BRAKING_MPS2 * gap_m)
                driver.speed_mps = min(driver.speed_mps, safe_mps)
                break
        driver.entered_s = time_s
        driver.history_m.append(driver.distance_m)
        self.drivers.append(driver)
        return True

    def step(self, time_s: float) -> list[Driver]:
        """Move on by one step, and return the drivers who leave."""
        obstacles = self._vehicles_ahead()
        crossing = {
            driver.route.phase
            for driver in self.drivers
            if driver.committed and driver.tail_m < driver.route.clear_m - 3
        }
        for driver in self.drivers:
            if _must_stop(driver, time_s, crossing):
                obstacles[driver].append(
                    (driver.route.stop_m - driver.nose_m + 1.2, 0.0)
                )
            _drive(driver, obstacles[driver])
        leaving = [
            driver for driver in self.drivers if driver.nose_m >= driver.route.length_m
        ]
        self.drivers = [driver for driver in self.drivers if driver not in leaving]
        return leaving

    def _vehicles_ahead(self) -> dict[Driver, list[tuple[float, float]]]:
        """For each driver, the gap to and the speed of those it follows."""
        ahead: dict[Driver, list[tuple[float, float]]] = defaultdict(list)
        last_in: dict[str, Driver] = {}
        leaving_by: dict[str, list[Driver]] = defaultdict(list)
        for driver in self.drivers:
            leader = last_in.get(driver.route.entry_lane)
            if leader and (
                leader.route is driver.route or leader.tail_m < leader.route.clear_m
            ):
                ahead[driver].append((leader.tail_m - driver.nose_m, leader.speed_mps))
            last_in[driver.route.entry_lane] = driver
            if driver.committed:
                leaving_by[driver.route.exit_lane].append(driver)
        for drivers in leaving_by.values():
            drivers.sort(key=lambda driver: driver.route.length_m - driver.distance_m)
            for leader, driver in pairwise(drivers):
                longer_by_m = driver.route.length_m - leader.route.length_m
                gap_m = leader.tail_m + longer_by_m - driver.nose_m
                ahead[driver].append((gap_m, leader.speed_mps))
        return ahead


def _must_stop(driver: Driver, time_s: float, crossing: set[str | None]) -> bool:
    """Commits one who may go and cannot stop, and adds its phase to `crossing`."""
    phase = driver.route.phase
    if phase is None or driver.committed:
        return False
    if not is_green(phase, time_s) or crossing - {phase}:
        return True
    stopping_m = (
        driver.speed_mps**2 / (2 * _HARDEST_BRAKING_MPS2) + driver.speed_mps * STEP_S
    )
    if driver.nose_m + stopping_m >= driver.route.stop_m:
        driver.committed = True
        crossing.add(phase)
    return False


def _drive(driver: Driver, obstacles: list[tuple[float, float]]) -> None:
    """One step of the intelligent driver model (Treiber, Hennecke and Helbing)."""
    route, speed = driver.route, driver.speed_mps
    wished = driver.wished_speed_mps
    if route.turn_speed_mps is not None and driver.distance_m < route.clear_m:
        to_turn_m = max(route.stop_m - driver.distance_m, 0.0)
        wished = min(
            wished, math.sqrt(route.turn_speed_mps**2 + _BRAKING_MPS2 * to_turn_m)
        )
    pull = 1.5 if driver.vehicle.length_m > 6.5 else 2.4
    crowding, fastest = 0.0, math.inf
    for gap_m, other_speed in obstacles:
        closing_m = (
            speed * (speed - other_speed) / (2 * math.sqrt(pull * _BRAKING_MPS2))
        )
        wished_gap_m = _STANDING_GAP_M + max(speed * _HEADWAY_S + closing_m, 0.0)
        crowding = max(crowding, (wished_gap_m / max(gap_m, 0.1)) ** 2)
        fastest = min(fastest, (gap_m - _SMALLEST_GAP_M) / STEP_S)
    speed = min(speed + STEP_S * pull * (1 - (speed / wished) ** 4 - crowding), fastest)
    # The model only ever approaches a standstill; a queue should really stand.
    driver.speed_mps = speed if speed > 0.08 else 0.0
    driver.distance_m += driver.speed_mps * STEP_S
    driver.history_m.append(driver.distance_m)
