from dataclasses import replace

import cv2
import numpy as np
import pytest

from roadsight.errors import UsageError
from roadsight.simulation import (
    VIEWS,
    Pose,
    Renderer,
    Trip,
    frame_times,
    make_scene,
    make_vehicle,
    scripted,
    true_passages,
)

SIZE = {"width": 480, "height": 270}


@pytest.fixture(scope="module")
def street():
    return make_scene([], "kerbside", **SIZE)


def standing(vehicle, x_m, y_m, heading_rad=0.0):
    pose = Pose(x_m, y_m, heading_rad)
    return Trip.through(vehicle, [(0.0, pose), (1.0, pose)])


@pytest.fixture
def no_shadows(monkeypatch):
    """A shadow is not part of a vehicle's box."""
    monkeypatch.setattr(
        "roadsight.simulation.renderer.with_shadow", lambda body, *_: body
    )


def drawn_box(frame, empty):
    changed = cv2.absdiff(frame, empty).max(axis=2) > 25
    left, top, width, height = cv2.boundingRect(changed.astype(np.uint8))
    return left, top, left + width, top + height


def past_the_line_px(scene, xyxy):
    start, end = np.multiply(scene.lines[0][1:], (480, 270))
    left, _, right, bottom = xyxy
    return (left + right) / 2 - np.interp(
        bottom, (start[1], end[1]), (start[0], end[0])
    )


def visibility_of(scene, vehicle_id, times_s):
    return np.array(
        [
            sum(one.visibility for one in seen if one.vehicle.id == vehicle_id)
            for seen in map(scene.sightings, times_s)
        ]
    )


def test_a_steady_car_crosses_once_with_its_direction_time_and_speed(street):
    east = scripted.drive_past(make_vehicle(1), 0.0, 36.0)
    west = scripted.drive_past(make_vehicle(2), 5.0, 72.0, eastward=False)
    first, second = true_passages(replace(street, trips=[east, west]), 9.0)
    [eastward], [westward] = first.crossings, second.crossings
    assert (eastward.direction, westward.direction) == ("backward", "forward")
    assert eastward.time_s == pytest.approx(3.05, abs=0.03)
    assert westward.time_s == pytest.approx(6.675, abs=0.03)
    assert (first.speed_kmh, second.speed_kmh) == pytest.approx((36.0, 72.0))


def test_the_drawn_vehicle_is_on_the_line_at_its_crossing_time(street, no_shadows):
    trips = [
        scripted.drive_past(make_vehicle(1, "bus", "pink"), 0.0, 72.0),
        scripted.drive_past(make_vehicle(2, "van", "pink"), 4.0, 72.0, eastward=False),
    ]
    scene = replace(street, trips=trips, props=[])
    renderer = Renderer(scene)
    empty = renderer.frame(-1.0)
    bus, van = true_passages(scene, 7.0, fps=2)
    for [crossing] in (bus.crossings, van.crossings):
        drawn = drawn_box(renderer.frame(crossing.time_s), empty)
        assert past_the_line_px(scene, drawn) == pytest.approx(0, abs=1)


def test_crossings_do_not_depend_on_the_frame_rate(street):
    scene = replace(street, trips=[scripted.drive_past(make_vehicle(1), 0.0, 72.0)])
    [seen_once], [seen_often] = (true_passages(scene, 6.0, fps) for fps in (0.5, 15))
    assert (seen_once.frames_seen, len(seen_once.crossings)) == (1, 1)
    assert seen_once.crossings == seen_often.crossings


def test_a_crossing_made_before_the_vehicle_comes_out_of_hiding_counts(street):
    bus = standing(make_vehicle(2, "bus"), -1.5, -5.45)
    car = Trip.through(make_vehicle(1), [(0, Pose(-3, -1.95)), (1, Pose(9, -1.95))])
    _, passage = true_passages(replace(street, trips=[bus, car]), 1.0)
    [crossing] = passage.crossings
    assert crossing.visibility == 0
    assert crossing.time_s < passage.first_seen_s


def test_a_line_does_not_extend_past_its_ends(street):
    far_half = street.lines[0]._replace(start=(0.46, 0.45), end=(0.47, 0.6))
    trips = [scripted.drive_past(make_vehicle(1))]
    [passage] = true_passages(replace(street, trips=trips, lines=[far_half]), 6.0)
    assert passage.crossings == []


def test_a_parked_car_is_hidden_now_and_then_and_never_crosses():
    scene = scripted.parked_car(10.0, **SIZE)
    parked = true_passages(scene, 10.0, fps=2)[0]
    assert (parked.vehicle_id, parked.crossings, parked.last_seen_s) == (1, [], 9.5)
    assert visibility_of(scene, 1, [0.0, 2.8, 9.0]).tolist() == [1.0, 0.0, 1.0]


def test_no_pixel_of_the_parked_car_shows_over_the_bus(no_shadows):
    scene = scripted.parked_car(10.0, **SIZE)
    without_car = replace(scene, trips=scene.trips[1:])
    frames = [Renderer(each).frame(2.8) for each in (scene, without_car)]
    # Softening leaves the bus a hair short of opaque.
    assert cv2.absdiff(*frames).max() <= 2


def test_a_car_that_does_not_wait_crosses_once():
    [passage] = true_passages(scripted.waiting_on_line(0, **SIZE), 8.0, fps=1)
    assert [crossing.time_s for crossing in passage.crossings] == pytest.approx(
        [4.0], abs=0.01
    )


def test_a_waiting_car_stands_on_the_line_and_crosses_once():
    scene = scripted.waiting_on_line(5.0, **SIZE)
    [waiting] = scene.sightings(6.0)
    assert past_the_line_px(scene, waiting.xyxy) == pytest.approx(0, abs=0.5)
    assert scene.sightings(4.0)[0].xyxy == scene.sightings(9.0)[0].xyxy
    [passage] = true_passages(scene, 13.0, fps=5)
    assert len(passage.crossings) == 1


def test_the_fence_hides_the_car_for_two_seconds(no_shadows):
    scene = scripted.hidden_behind_fence(2.0, **SIZE)
    [passage] = true_passages(scene, 20.0, fps=2)
    [crossing] = passage.crossings
    times_s = crossing.time_s + np.array([-3.2, -1.1, 1.1, 3.2])
    before, going, coming, after = visibility_of(scene, 1, times_s)
    assert min(before, after) > 0.9
    assert min(going, coming) > 0
    hidden_s = crossing.time_s + np.linspace(-1, 1, 9)
    assert visibility_of(scene, 1, hidden_s).max() == 0
    renderer = Renderer(scene)
    empty = renderer.frame(-1.0)
    assert (
        max(cv2.absdiff(renderer.frame(at), empty).max() for at in hidden_s[1:-1]) == 0
    )


@pytest.mark.parametrize(
    ("script", "seconds", "message"),
    [
        (scripted.hidden_behind_fence, 0, "hidden_s must be above 0"),
        (scripted.parked_car, float("nan"), "duration must be above 0"),
        (scripted.waiting_on_line, float("nan"), "not finite"),
        (scripted.waiting_on_line, -1, "in order of time"),
    ],
)
def test_a_script_refuses_an_impossible_time(script, seconds, message):
    with pytest.raises(UsageError, match=message):
        script(seconds, **SIZE)


def test_a_car_beside_the_tail_of_a_long_truck_is_in_front_of_it(street):
    truck = standing(make_vehicle(1, "articulated_truck"), -3.0, -1.95)
    car = standing(make_vehicle(2), -9.0, -5.45)
    back, front = replace(street, trips=[car, truck]).sightings(0.0)
    assert (back.vehicle.id, front.vehicle.id, front.visibility) == (1, 2, 1.0)
    assert 0.7 < back.visibility < 0.99


def test_a_box_is_clipped_to_the_picture(street):
    [half] = replace(street, trips=[standing(make_vehicle(1), -12.3, -5.45)]).sightings(
        0
    )
    assert half.xyxy[0] == 0
    assert 0.2 < half.truncation < 0.8
    assert half.visibility == pytest.approx(1 - half.truncation)


def test_each_axle_has_a_hub_inside_the_box(street):
    truck = make_vehicle(1, "articulated_truck", axles=6)
    scene = replace(street, trips=[standing(truck, -1.0, 1.95)])
    [sighting] = scene.sightings(0.0)
    hubs = scene.wheels(sighting)
    assert len(hubs) == 6
    assert (np.diff(hubs[:, 0]) < 0).all()
    assert ((hubs > sighting.xyxy[:2]) & (hubs < sighting.xyxy[2:])).all()


def test_drawn_vehicles_fill_their_true_boxes_as_they_move(street, no_shadows):
    types = ["sedan", "pickup", "van", "bus", "rigid_truck", "motorcycle", "bicycle"]
    trips = [
        scripted.drive_past(make_vehicle(index, body_type, "pink"), 10.0 * index)
        for index, body_type in enumerate(types)
    ]
    scene = replace(street, trips=trips, props=[])
    renderer = Renderer(scene)
    empty = renderer.frame(-1.0)
    for trip in trips:
        for time_s in np.add(frame_times(0.2, 25), trip.times_s[0] + 3.0):
            [sighting] = scene.sightings(time_s)
            drawn = drawn_box(renderer.frame(time_s), empty)
            assert drawn == pytest.approx(sighting.xyxy, abs=2)


@pytest.mark.parametrize("view", VIEWS)
def test_ground_points_map_the_picture_to_metres(view):
    scene = make_scene([], view, **SIZE)
    points, metres = np.float32(scene.ground).transpose(1, 0, 2).copy()
    assert ((points > 0) & (points < 1)).all()
    mapping = cv2.getPerspectiveTransform(points, metres)
    place = metres.mean(axis=0) + np.array([3.0, -2.0])
    seen = scene.camera.project(np.array([[[*place, 0.0]]])) / (480, 270)
    assert cv2.perspectiveTransform(seen, mapping)[0, 0] == pytest.approx(
        place, abs=0.01
    )
