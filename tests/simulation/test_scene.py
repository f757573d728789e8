from dataclasses import replace

import cv2
import numpy as np
import pytest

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


def test_a_waiting_car_stands_on_the_line_and_crosses_once():
    scene = scripted.waiting_on_line(5.0, **SIZE)
    [waiting] = scene.sightings(6.0)
    start, end = np.multiply(scene.lines[0][1:], (480, 270))
    x_px, y_px = waiting.position
    line_px = np.interp(y_px, (start[1], end[1]), (start[0], end[0]))
    assert x_px == pytest.approx(line_px, abs=0.5)
    assert scene.sightings(4.0)[0].xyxy == scene.sightings(9.0)[0].xyxy
    [passage] = true_passages(scene, 13.0, fps=5)
    assert len(passage.crossings) == 1


def test_the_fence_hides_the_car_for_two_seconds():
    scene = scripted.hidden_behind_fence(2.0, **SIZE)
    visibility = visibility_of(scene, 1, np.arange(8.0, 16.0, 0.05))
    assert (visibility == 0).sum() * 0.05 == pytest.approx(2.0, abs=0.15)
    assert min(visibility[0], visibility[-1]) > 0.8
    renderer = Renderer(scene)
    assert np.abs(renderer.frame(11.6).astype(int) - renderer.frame(-1.0)).max() < 12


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


def test_drawn_vehicles_fill_their_true_boxes_as_they_move(street):
    types = ["sedan", "pickup", "van", "bus", "rigid_truck", "motorcycle", "bicycle"]
    trips = [
        scripted.drive_past(make_vehicle(index, body_type, "pink"), 10.0 * index)
        for index, body_type in enumerate(types)
    ]
    # With the sun overhead, shadows stay inside the boxes.
    scene = replace(
        street, trips=trips, props=[], light=replace(street.light, sun_elevation_deg=90)
    )
    renderer = Renderer(scene)
    empty = renderer.frame(-1.0)
    for trip in trips:
        for time_s in np.add(frame_times(0.2, 25), trip.times_s[0] + 3.0):
            changed = cv2.absdiff(renderer.frame(time_s), empty).max(axis=2) > 25
            left, top, width, height = cv2.boundingRect(changed.astype(np.uint8))
            [sighting] = scene.sightings(time_s)
            assert (left, top, left + width) == pytest.approx(sighting.xyxy[:3], abs=3)
            assert top + height == pytest.approx(sighting.xyxy[3], abs=6)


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
