"""Trucks with all that troubles a count of axles, and traffic that overlaps them."""

from dataclasses import replace

import numpy as np

from roadsight.simulation.camera import Pose
from roadsight.simulation.scene import Scene
from roadsight.simulation.shapes.heavy import CAB_LENGTH_M
from roadsight.simulation.sites import make_scene
from roadsight.simulation.trips import Trip
from roadsight.simulation.vehicles import PAINTS, Vehicle, make_vehicle, random_vehicle

LAYOUTS = (
    *("1-1", "1-2", "2-2", "1-3", "2-3"),
    *("1-1-1", "1-1-2", "1-1-3", "1-2-2", "1-2-3"),
    *("1-1-1-1", "1-2-1-2", "1-2-2-2", "1-2-3-3"),
)
"""The axles in each group, from the front: rigid, one trailer, and two loads."""
TRUCKS_APART_S = 8.0
_LANES_M = (-5.45, -1.95, 1.95, 5.45)
_OUT_OF_SIGHT_M = 36.0
_CAR_ROOM_M = 5.0


def make_truck(vehicle_id: int, layout: str, random: np.random.Generator) -> Vehicle:
    """A truck with groups of axles such as "1-2-3". It may have a raised axle, a spare
    wheel, or cars for a load."""
    groups = [int(count) for count in layout.split("-")]
    rigid = len(groups) == 2
    truck = make_vehicle(
        vehicle_id,
        "rigid_truck" if rigid else "articulated_truck",
        str(random.choice([*PAINTS, "white", "white", "white"])),
        look=int(random.integers(2**31)),
    )
    gaps_m = {2: [(3.0, 5.2)], 3: [(2.7, 3.7), (4.4, 7.0)]}.get(
        len(groups), [(2.7, 3.5), (3.0, 4.2), (3.2, 4.6)]
    )
    spacing_m = random.uniform(1.22, 1.45)
    behind_m: list[float] = []
    liftable, spaces = [], []
    at_m = random.uniform(1.2, 1.5)
    for index, count in enumerate(groups):
        if index:
            gap_m = random.uniform(*gaps_m[index - 1])
            spaces.append(at_m + gap_m / 2)
            at_m += gap_m
            liftable += [len(behind_m)] * (count > 1)
        step_m = spacing_m if index else 1.8
        behind_m += [at_m + step_m * place for place in range(count)]
        at_m = behind_m[-1]
    nose_m = (at_m + random.uniform(1.1, 2.6)) / 2
    raised = bool(liftable) and random.random() < 0.25
    carries = len(groups) < 4 and random.random() < 0.15
    places_m = np.arange(2.6 - nose_m, nose_m - CAB_LENGTH_M - 2.6, _CAR_ROOM_M)
    return replace(
        truck,
        length_m=2 * nose_m,
        axle_offsets_m=tuple(nose_m - each for each in behind_m),
        couplings_m=(nose_m - spaces[-1] + 1.2,) if len(groups) > 3 else (),
        raised_axles=(int(random.choice(liftable)),) if raised else (),
        spare_wheel_m=nose_m - spaces[-1] if random.random() < 0.25 else None,
        carried=tuple(
            (place_m, make_vehicle(0, "sedan", str(random.choice(list(PAINTS)))))
            for place_m in places_m.tolist()
            if carries
        ),
    )


def overlapped_trucks(count: int, seed: int = 0, *, width: int = 1280) -> Scene:
    """Trucks 1 to `count` pass the kerbside camera, one every TRUCKS_APART_S. Each
    meets a vehicle in front of it while in view, and one in another lane."""
    random = np.random.default_rng([seed, 4])
    trips = []
    for index in range(count):
        middle_s = TRUCKS_APART_S * (index + 0.5)
        lane = int(random.integers(1, len(_LANES_M)))
        nearer = int(random.integers(lane))
        other = int(random.choice(list({0, 1, 2, 3} - {lane, nearer})))
        truck = make_truck(index + 1, str(random.choice(LAYOUTS)), random)
        trips.append(_drive(truck, lane, middle_s, random.uniform(9, 12)))
        for number, each in enumerate((nearer, other), 1):
            vehicle = random_vehicle(index + 1 + number * count, random)
            meets_s = middle_s + random.uniform(-0.5, 0.5)
            trips.append(_drive(vehicle, each, meets_s, random.uniform(13, 19)))
    return make_scene(trips, "kerbside", width=width, height=width * 9 // 16, look=seed)


def _drive(vehicle: Vehicle, lane: int, middle_s: float, speed_m_s: float) -> Trip:
    y_m, half_s = _LANES_M[lane], _OUT_OF_SIGHT_M / speed_m_s
    east, heading = (1, 0.0) if y_m < 0 else (-1, np.pi)
    return Trip.through(
        vehicle,
        [
            (middle_s + end * half_s, Pose(end * east * _OUT_OF_SIGHT_M, y_m, heading))
            for end in (-1, 1)
        ],
    )
