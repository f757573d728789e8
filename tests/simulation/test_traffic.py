from itertools import pairwise

import numpy as np
import pytest

from roadsight.errors import UsageError
from roadsight.records import BODY_TYPES, COLOURS, VEHICLE_CLASSES
from roadsight.simulation import make_scenes, make_vehicle, true_passages
from roadsight.simulation.occlusion import intersect
from roadsight.simulation.roads import MAIN_STOP_M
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


def test_a_seed_gives_its_own_traffic_however_long_the_run():
    def first_frame(seed, duration_s):
        [scene] = make_scenes(seed=seed, cameras=1, duration_s=duration_s)
        return {(trip.vehicle, trip.pose_at(0.0)) for trip in present(scene, 0.0)}

    assert first_frame(4, 2.0) == first_frame(4, 10.0)
    assert not first_frame(4, 2.0) & first_frame(5, 2.0)


def test_roads_are_busy_from_the_start(scenes):
    assert min(len(present(scene, 0.0)) for scene in scenes) >= 3


def test_vehicles_never_intersect(scenes):
    for scene in scenes:
        for time_s in np.arange(0, DURATION_S, 0.5):
            trips = present(scene, time_s)
            rows = np.array(
                [footprint(trip.vehicle, trip.pose_at(time_s)) for trip in trips]
            )
            first, second = np.triu_indices(len(rows), 1)
            assert not intersect(rows[first], rows[second]).any()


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
    whole = [
        passage
        for passage in true_passages(scenes[1], DURATION_S, fps=1)
        if passage.first_seen_s > 0 and passage.last_seen_s < DURATION_S - 1
    ]
    movements = [(passage.origin, passage.destination) for passage in whole]
    assert len(set(movements)) >= 6
    assert [
        tuple(crossing.line for crossing in one.crossings) for one in whole
    ] == movements


def test_vehicles_begin_and_end_their_trips_out_of_sight(scenes):
    for scene in scenes:
        ends = {
            (trip.origin, trip.destination): trip
            for trip in scene.trips
            if trip.times_s[-1] < DURATION_S
        }
        for trip in ends.values():
            for time_s in trip.times_s[[0, -1]]:
                seen = [one for one in scene.sightings(time_s) if one.trip is trip]
                assert all(one.visibility < 0.1 for one in seen)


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
