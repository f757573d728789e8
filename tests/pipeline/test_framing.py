import cv2
import numpy as np
import pytest

from roadsight.axles import AxleSettings, Wheels
from roadsight.pipeline.framing import framed
from roadsight.video.frame import StillFrame

OWN, OTHERS = (0, 255, 0), (0, 0, 255)
GROUND, RADIUS = 300, 20


def road(own, others=()):
    picture = np.zeros((400, 1000, 3), np.uint8)
    for places, paint in ((own, OWN), (others, OTHERS)):
        for x in places:
            cv2.circle(picture, (x, GROUND - RADIUS), RADIUS, paint, -1)
    return StillFrame(picture)


def painted_wheels(crop):
    painted = (crop.max(axis=2) > 127).astype(np.uint8)
    _, _, stats, centres = cv2.connectedComponentsWithStats(painted)
    xyxy = np.hstack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4]]).astype(float)
    x, y = centres[1:].astype(int).T
    scores, own = np.full(len(xyxy), 0.9), crop[y, x, 1] / 255
    return Wheels(xyxy, scores, own, 0, (0, 0), crop.shape[1::-1])


def box(frame, *xyxy):
    return framed(frame, np.array(xyxy, float), painted_wheels, AxleSettings())


def test_box_grows_to_the_cab_and_the_last_trailer_that_it_left_out():
    left, _, right, _ = box(road([150, 240, 330, 600, 650, 760]), 290, 150, 700, 300)
    assert 80 < left < 150 - RADIUS
    assert 760 + RADIUS < right < 830


def test_box_does_not_grow_to_the_next_in_the_queue():
    frame = road([330, 600, 650], others=[760, 900])
    assert box(frame, 290, 150, 700, 300).tolist() == [290, 150, 700, 300]


def test_loose_box_closes_in_on_a_truck():
    _, top, _, bottom = box(road([150, 600, 650]), 0, 0, 1000, 400)
    assert (top, bottom) == pytest.approx((110, GROUND), abs=12)


def test_whole_picture_closes_in_on_the_ends_of_its_vehicle_and_a_box_does_not():
    frame = road([420, 600, 650])
    assert box(frame, 0, 0, 1000, 400)[::2] == pytest.approx([320, 750], abs=15)
    assert box(frame, 100, 150, 700, 300)[0] == 100


def test_box_without_wheels_stays():
    assert box(road([]), 290, 150, 700, 300).tolist() == [290, 150, 700, 300]
