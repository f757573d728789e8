import numpy as np
import pytest

from roadsight.attributes import (
    AttributeSettings,
    CropOutputs,
    describe,
    likeliest_class,
)
from roadsight.attributes.crop_net import VALUES
from roadsight.records import BODY_TYPES, Attribute


def outputs(size_px=100, quality=0.8, **chances):
    """Whatever probability is not named is spread over all the values."""

    def probabilities(values):
        named = np.array([chances.get(value, 0.0) for value in values])
        return named + (1 - named.sum()) / len(values)

    return CropOutputs(
        np.ones(1, np.float32),
        {name: probabilities(values) for name, values in VALUES.items()},
        size_px,
        quality,
    )


@pytest.mark.parametrize(
    ("chances", "vehicle_class", "value", "confidence"),
    [
        ({"sedan": 0.9, "suv": 0.1}, None, "sedan", 0.9),
        ({"sedan": 0.5, "suv": 0.4, "van": 0.1}, None, "car", 0.9),
        ({"rigid_truck": 0.6, "articulated_truck": 0.4}, None, "rigid_truck", 0.6),
        (
            {"rigid_truck": 0.4, "articulated_truck": 0.4, "bus": 0.2},
            *(None, "truck", 0.8),
        ),
        ({"van": 0.4, "minibus": 0.4, "bus": 0.2}, None, "van", 0.8),
        ({"pickup": 0.65, "suv": 0.35}, None, "pickup", 0.65),
        ({"bus": 0.4, "rigid_truck": 0.4, "van": 0.2}, None, None, None),
        ({"bus": 0.5, "rigid_truck": 0.5}, "bus", "bus", 5 / 6),
        ({"bus": 0.98, "sedan": 0.02}, "car", "bus", 0.98 / 1.08),
        ({}, None, None, None),
    ],
)
def test_body_type_is_as_fine_as_is_sure(chances, vehicle_class, value, confidence):
    body_type = describe([outputs(**chances)], vehicle_class, False)["body_type"]
    assert body_type.value == value
    assert body_type.confidence == pytest.approx(confidence)


@pytest.mark.parametrize(
    ("chances", "value", "confidence"),
    [
        ({"red": 0.8, "orange": 0.2}, "red", 0.8),
        ({"silver": 0.35, "grey": 0.3, "white": 0.35}, "silver", 0.65),
        ({"red": 0.4, "blue": 0.3, "black": 0.3}, None, None),
    ],
)
def test_colour_is_named_only_where_sure(chances, value, confidence):
    colour = describe([outputs(**chances)], "car", False)["colour"]
    assert colour.value == value
    assert colour.confidence == pytest.approx(confidence)


def test_monochrome_footage_gives_a_body_type_but_no_colour():
    attributes = describe([outputs(bus=1, white=1)], "bus", True)
    assert attributes["body_type"] == Attribute("bus", 1)
    assert attributes["colour"] == Attribute()


@pytest.mark.parametrize(
    "bestshots",
    [[], [outputs(10, sedan=1, red=1)], [outputs(quality=0.01, sedan=1, none=1)]],
)
def test_nothing_is_said_without_a_crop_that_shows_a_vehicle_large_enough(bestshots):
    assert set(describe(bestshots, "car", False).values()) == {Attribute()}


def test_far_sedan_is_only_a_car():
    assert describe([outputs(25, sedan=1)], "car", False)["body_type"].value == "car"


def test_one_near_bestshot_outweighs_two_far_ones():
    bestshots = [outputs(20, black=1), outputs(20, black=1), outputs(90, blue=1)]
    colour = describe(bestshots, "car", False)["colour"]
    assert colour == Attribute("blue", pytest.approx(90 / 130))


def test_stricter_settings_withhold_an_answer():
    strict = AttributeSettings(min_colour_confidence=0.9)
    assert describe([outputs(red=0.8)], None, False, strict)["colour"] == Attribute()


@pytest.mark.parametrize(
    ("size_px", "van_votes", "expected"),
    [(100, 0.7, "car"), (20, 0.7, "van"), (100, 1, "van")],
)
def test_clear_body_type_settles_a_class_that_the_detector_doubts(
    size_px, van_votes, expected
):
    sedan = np.where(np.array(BODY_TYPES) == "sedan", 0.87, 0.01)
    seen = CropOutputs(np.ones(1), {"body_type": sedan}, size_px)
    votes = np.array([1 - van_votes, van_votes, 0, 0, 0, 0])
    assert likeliest_class(votes, [seen]) == expected


@pytest.mark.parametrize(
    ("how", "value", "confidence"),
    [("highest", "red", 0.95), ("mean", "blue", 0.46), ("vote", "green", 0.35)],
)
def test_each_attribute_has_its_own_aggregation(how, value, confidence):
    bestshots = [
        outputs(red=0.95, blue=0.05, taxi=1),
        outputs(blue=0.9, green=0.1, none=1),
        *[outputs(green=0.55, blue=0.45, none=1)] * 3,
    ]
    settings = AttributeSettings(
        aggregation={"colour": how}, min_confidence={"colour": 0}
    )
    attributes = describe(bestshots, None, False, settings)
    assert attributes["colour"] == Attribute(value, pytest.approx(confidence))
    assert attributes["service"] == Attribute("none", pytest.approx(0.8))


def test_turning_vehicle_still_has_a_viewpoint():
    bestshots = [outputs(front=0.8), outputs(side=0.9), outputs(rear=0.8)]
    assert describe(bestshots, None, False)["viewpoint"].value == "side"


def test_own_body_types_may_be_coarse_or_new():
    values = {"body_type": ("car", "tractor")}
    seen = CropOutputs(np.ones(1), {"body_type": np.array([0.02, 0.98])}, 100)
    assert describe([seen], None, False, values=values) == {
        "body_type": Attribute("tractor", 0.98)
    }
