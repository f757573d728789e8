import cv2
import numpy as np
import pytest

from roadsight.attributes import is_monochrome
from roadsight.files import decode_jpeg, encode_jpeg


def grey_street():
    patches = np.random.default_rng(0).integers(20, 230, (18, 32), np.uint8)
    return cv2.merge([cv2.resize(patches, (640, 360))] * 3)


def test_grey_footage_with_sensor_noise_and_compression_is_monochrome():
    noise = np.random.default_rng(1).normal(0, 3, (360, 640, 3))
    noisy = (grey_street() + noise).clip(0, 255).astype(np.uint8)
    assert is_monochrome(decode_jpeg(encode_jpeg(noisy, 50)))


def test_infrared_with_a_purple_tint_is_monochrome():
    assert is_monochrome((grey_street() * [1.05, 0.88, 1.05]).astype(np.uint8))


def test_coloured_caption_does_not_make_grey_footage_colour():
    street = grey_street()
    cv2.putText(street, "NORTH 12:00:01", (10, 28), 0, 1, (0, 255, 255), 2)
    assert is_monochrome(street)


def test_grey_car_beside_a_green_verge_is_colour():
    street = grey_street()
    street[:, :30] = (70, 110, 80)
    assert not is_monochrome(street)


def test_photo_filled_by_red_paint_is_colour():
    assert not is_monochrome(np.full((50, 80, 3), (30, 30, 200), np.uint8))


@pytest.mark.parametrize("shape", [(1, 1, 3), (8, 400, 3)])
def test_black_picture_of_any_size_is_monochrome(shape):
    assert is_monochrome(np.zeros(shape, np.uint8))
