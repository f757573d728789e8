from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from roadsight.attributes import CropNet, describe
from roadsight.errors import ModelError
from roadsight.inference import Model, bundled, load_model
from roadsight.records import Attribute

RED, GREEN, BLUE = (35, 30, 190), (50, 140, 40), (180, 80, 25)


def drawn_car(paint):
    picture = np.full((90, 200, 3), 120, np.uint8)
    body = [(10, 68), (10, 42), (45, 36), (68, 10), (130, 10), (158, 36), (190, 44)]
    glass = [(56, 36), (72, 15), (126, 15), (146, 36)]
    cv2.fillPoly(picture, [np.array([*body, (190, 68)])], paint)
    cv2.fillPoly(picture, [np.array(glass)], (50, 45, 40))
    for wheel in ((48, 68), (152, 68)):
        cv2.circle(picture, wheel, 16, (20, 20, 20), -1)
        cv2.circle(picture, wheel, 8, (180, 180, 180), -1)
    return picture


@pytest.mark.parametrize("size", [(8, 8), (300, 8), (200, 90), (1920, 1080)])
def test_picture_of_any_size_gives_a_unit_descriptor_and_probabilities(net, size):
    outputs = net(cv2.resize(drawn_car(RED), size))
    assert outputs.descriptor.shape == (net.descriptor_size,) == (128,)
    assert outputs.descriptor.dtype == np.float32
    assert np.linalg.norm(outputs.descriptor) == pytest.approx(1, abs=1e-5)
    for probabilities in outputs.probabilities.values():
        assert probabilities.sum() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("paint", "name"), [(RED, "red"), (GREEN, "green"), (BLUE, "blue")]
)
def test_paint_is_named(net, paint, name):
    assert describe([net(drawn_car(paint))], "car", False)["colour"].value == name


def test_bare_road_has_no_attributes(net):
    road = np.random.default_rng(0).normal(110, 4, (80, 80, 1)).astype(np.uint8)
    found = describe([net(road.repeat(3, axis=2))], None, False)
    assert set(found.values()) == {Attribute()}


def test_car_is_more_like_itself_far_away_than_like_one_of_another_colour(net):
    near = net(drawn_car(RED)).descriptor
    far = cv2.resize(drawn_car(RED), (50, 22), interpolation=cv2.INTER_AREA)
    assert near @ net(far).descriptor > near @ net(drawn_car(BLUE)).descriptor + 0.1


def test_threads_get_what_one_caller_gets(net):
    pictures = [drawn_car((level, 80, 255 - level)) for level in range(0, 256, 8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(net, pictures))
    for picture, outputs in zip(pictures, together, strict=True):
        assert np.array_equal(outputs.descriptor, net(picture).descriptor)


def test_onnx_runtime_gives_the_same_descriptor(net):
    pytest.importorskip("onnxruntime")
    other = CropNet(load_model(bundled("crops.onnx"), "onnxruntime"))
    assert other.id == net.id
    assert other(drawn_car(RED)).descriptor @ net(drawn_car(RED)).descriptor > 0.97


@pytest.mark.parametrize(
    ("input_shape", "output_names", "reason"),
    [
        ((None, 3, 64, 64), ("descriptor",), "square uint8 pictures"),
        ((None, 64, 64, 3), ("boxes",), "a vector `descriptor`"),
        (
            (None, 64, 64, 3),
            ("descriptor", "body_type"),
            "14 probabilities named `body_type`",
        ),
    ],
)
def test_model_of_another_kind_is_refused(input_shape, output_names, reason):
    session = SimpleNamespace(
        input_shape=input_shape,
        input_dtype=np.dtype(np.uint8),
        output_names=output_names,
        run=lambda batch: [np.ones((1, 4))] * len(output_names),
    )
    with pytest.raises(ModelError, match=f"other: .*{reason}"):
        CropNet(Model("other", session))
