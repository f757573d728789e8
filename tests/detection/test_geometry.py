import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsight import boxes
from roadsight.detection.camera_motion import camera_motion
from roadsight.detection.cropping import MAX_JPEG_BYTES, Cropper, sharpness
from roadsight.detection.suppression import suppress
from roadsight.records import Detections
from roadsight.video.frame import StillFrame
from tests.footage import road

BOX = st.tuples(
    st.floats(0, 200), st.floats(0, 200), st.floats(1, 90), st.floats(1, 90)
)
BOXES = st.lists(BOX, min_size=1, max_size=20).map(
    lambda rows: boxes.from_xywh(np.array(rows))
)


def detections(xyxy, class_ids=None):
    xyxy = np.array(xyxy, float)
    classes = np.array(class_ids or [0] * len(xyxy))
    return Detections(xyxy, np.linspace(0.9, 0.5, len(xyxy)), classes)


@given(BOXES)
def test_overlap_is_symmetric_and_within_one(xyxy):
    overlaps = boxes.iou(xyxy, xyxy)
    np.testing.assert_allclose(overlaps, overlaps.T)
    np.testing.assert_allclose(overlaps.diagonal(), 1)
    assert (overlaps <= boxes.covered_share(xyxy, xyxy) + 1e-9).all()


@given(BOXES)
def test_suppression_leaves_no_double_and_drops_no_lone_box(xyxy):
    kept = suppress(detections(xyxy), 0.5).xyxy
    assert (np.triu(boxes.iou(kept, kept), 1) <= 0.5 + 1e-5).all()
    assert (boxes.iou(xyxy, kept).max(axis=1) >= 0.5 - 1e-5).all()


def test_vehicle_with_a_box_for_each_class_keeps_one():
    kept = suppress(detections([[0, 0, 50, 30], [1, 1, 51, 30]], [3, 0]), 0.5)
    assert kept.class_ids.tolist() == [3]


@pytest.mark.parametrize("shift", [(0, 0), (6, -3)])
def test_camera_motion_is_measured_on_the_background(shift):
    before = cv2.resize(road()[..., 0], (320, 192), interpolation=cv2.INTER_AREA)
    motion = camera_motion(before, np.roll(before, shift, (1, 0)), np.zeros((0, 4)))
    np.testing.assert_allclose(motion, [[1, 0, shift[0]], [0, 1, shift[1]]], atol=0.3)


def test_blur_lowers_sharpness_and_dimming_does_not():
    sharp = sharpness(road())
    assert sharpness(cv2.blur(road(), (15, 1))) < 0.6 * sharp
    assert sharpness(road() // 3) == pytest.approx(sharp, abs=0.05)


def test_moving_vehicle_is_cropped_twice_a_second_and_a_standing_one_seldom():
    cropper, rows = Cropper(lambda _: np.ones(1), first_crops=3), []
    for step in range(80):
        found = detections([[6 * step, 50, 6 * step + 60, 90], [20, 200, 80, 240]])
        rows += cropper.crops(StillFrame(road(), step / 8), found)
    assert (rows.count(0), rows.count(1)) == (22, 4)


def test_crop_of_noise_stays_under_the_limit():
    noise = np.random.default_rng(0).integers(0, 256, (700, 700, 3), np.uint8)
    cropper = Cropper(lambda _: np.ones(1), first_crops=3)
    [crop] = cropper.crops(StillFrame(noise), detections([[0, 0, 700, 700]])).values()
    assert len(crop.jpeg) < MAX_JPEG_BYTES
