from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from roadsight.errors import UsageError
from roadsight.records import BODY_TYPES, COLOURS, VEHICLE_CLASSES
from roadsight.simulation import VIEWS, make_scene, make_scenes, make_vehicle
from roadsight.simulation.crossings import true_crossings
from roadsight.simulation.driving import Driver
from roadsight.simulation.occlusion import intersect
from roadsight.simulation.roads import MAIN_STOP_M, routes_of
from roadsight.simulation.scene import footprint
from roadsight.simulation.vehicles import random_vehicle

DURATION_S = 100.0


@pytest.fixture(scope="module")
def scenes():
    return make_scenes(seed=1, duration_s=DURATION_S, width=320, height=180)


def present(scene, time_s):
    return [
        trip for trip in scene.trips if trip.times_s[0] <= time_s <= trip.times_s[-1]
    ]


def lines_crossed(scene, trip):
    alone = replace(scene, trips=[trip], props=[])
    return [crossing.line for crossing in true_crossings(alone, trip, DURATION_S)]


def test_a_seed_gives_its_own_traffic_however_long_the_run():
    def first_frame(seed, duration_s):
        [scene] = make_scenes(seed=seed, cameras=1, duration_s=duration_s)
        return {(trip.vehicle, trip.pose_at(0.0)) for trip in present(scene, 0.0)}

    assert first_frame(4, 2.0) == first_frame(4, 10.0)
    assert not first_frame(4, 2.0) & first_frame(5, 2.0)


def test_roads_are_busy_from_the_start(scenes):
    assert min(len(present(scene, 0.0)) for scene in scenes) >= 3


def test_vehicles_never_intersect_each_other_or_a_prop(scenes):
    for scene in scenes:
        props = [(*prop.pose, *prop.half_size_m) for prop in scene.props]
        pairs = []
        for time_s in np.arange(0, DURATION_S, 0.5):
            trips = present(scene, time_s)
            moving = [footprint(trip.vehicle, trip.pose_at(time_s)) for trip in trips]
            rows = np.array([*moving, *props])
            reach_m = np.hypot(rows[:, 3], rows[:, 4])
            apart_m = cdist(rows[: len(moving), :2], rows[:, :2])
            near = np.triu(apart_m < reach_m[: len(moving), None] + reach_m, 1)
            pairs.append(rows[np.argwhere(near)])
        first, second = np.concatenate(pairs).transpose(1, 0, 2)
        assert len(first) > 0
        assert not intersect(first, second).any()


def test_footprints_intersect_only_if_they_share_ground():
    car = (0, 0, 0, 2, 1)
    others = np.array([(3.9, 0, 0, 2, 1), (4.1, 0, 0, 2, 1), (0, 2.9, np.pi / 2, 2, 1)])
    assert intersect(np.array([car] * 3), others).tolist() == [True, False, True]


def test_most_vehicles_reach_the_next_camera_soon_after_and_some_join(scenes):
    for west, east in pairwise(scenes):
        left_s = {
            trip.vehicle: trip.times_s[-1]
            for trip in west.trips
            if trip.destination == "east" and trip.times_s[-1] < DURATION_S - 15
        }
        came_s = {
            trip.vehicle: trip.times_s[0]
            for trip in east.trips
            if trip.origin == "west"
        }
        gaps_s = [came_s[one] - left_s[one] for one in left_s if one in came_s]
        assert 0.5 < len(gaps_s) / len(left_s) < 1
        assert min(gaps_s) > 0
        assert max(gaps_s) < 15
        assert came_s.keys() - {trip.vehicle for trip in west.trips}


def test_a_queue_stands_behind_the_stop_line_on_red(scenes):
    red_s = 46.0
    noses_m = [
        trip.pose_at(red_s).x_m + trip.vehicle.length_m / 2
        for trip in present(scenes[1], red_s)
        if trip.origin == "west" and trip.speed_kmh_at(red_s) == 0
    ]
    assert len(noses_m) >= 3
    assert -MAIN_STOP_M - 2 < max(noses_m) < -MAIN_STOP_M


def test_junction_vehicles_cross_the_lines_of_the_arms_they_use(scenes):
    junction = scenes[1]
    whole = [
        trip
        for trip in junction.trips
        if trip.times_s[0] > 0 and trip.times_s[-1] < DURATION_S
    ]
    movements = [[trip.origin, trip.destination] for trip in whole]
    assert len(set(map(tuple, movements))) >= 6
    assert [lines_crossed(junction, trip) for trip in whole] == movements


@pytest.mark.parametrize("view", VIEWS)
def test_the_lines_count_the_largest_vehicle_on_each_route(view):
    scene = make_scene([], view, width=320, height=180)
    for route, off_centre_m in product(routes_of(scene.road), (-0.22, 0.22)):
        vehicle = make_vehicle(1, "articulated_truck")
        if route.turn_speed_mps:
            vehicle = make_vehicle(1, "rigid_truck", axles=2)
        elif "cycle" in route.entry_lane:
            vehicle = make_vehicle(1, "bicycle")
        half_m = vehicle.length_m / 2
        history_m = np.linspace(half_m, route.length_m - half_m, 50).tolist()
        trip = Driver(vehicle, route, 0.0, off_centre_m, history_m=history_m).trip()
        arms = [route.origin, route.destination]
        assert lines_crossed(scene, trip) == (arms if view == "junction" else ["main"])


def test_vehicles_begin_and_end_their_trips_out_of_sight(scenes):
    for scene in scenes:
        for trip in scene.trips:
            for time_s in trip.times_s[[0, -1]]:
                if 0 < time_s < DURATION_S and scene.box(trip, time_s):
                    [own] = [one for one in scene.sightings(time_s) if one.trip is trip]
                    assert own.visibility == 0


def test_the_fleet_has_every_class_body_type_colour_and_number_of_axles():
    random = np.random.default_rng(0)
    fleet = [random_vehicle(number, random, variety=1.0) for number in range(400)]
    assert {vehicle.vehicle_class for vehicle in fleet} == set(VEHICLE_CLASSES)
    assert {one.body_type for one in fleet} == set(BODY_TYPES) - {"car", "truck"}
    assert {vehicle.colour for vehicle in fleet} == set(COLOURS)
    assert {vehicle.axles for vehicle in fleet} == {2, 3, 4, 5, 6}


def test_more_cameras_than_views_get_distinct_ids():
    scenes = make_scenes(cameras=4, duration_s=1.0)
    ids = [scene.id for scene in scenes]
    assert ids == ["gantry", "junction", "kerbside", "gantry-2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cameras": 0}, "cameras must be 1 or more"),
        ({"cameras": 10**12}, "at most 100"),
        ({"duration_s": 1e12}, "at most 86400"),
        ({"duration_s": 86_400}, "at most 28800 s with 3 cameras"),
        ({"cameras": ["drone"]}, "view 'drone' is not one of"),
        ({"seed": -1}, "seed must be 0 or more"),
        ({"duration_s": float("nan")}, "duration must be"),
        ({"cameras": 1, "width": 8}, "at least 32x32"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message):
    with pytest.raises(UsageError, match=message):
        make_scenes(**arguments)


def test_a_car_cannot_have_five_axles():
    with pytest.raises(UsageError, match=r"axles of a sedan are \[2\], not 5"):
        make_vehicle(1, "sedan", axles=5)
