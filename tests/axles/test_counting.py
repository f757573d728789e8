import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsight.axles import AxleSettings, classified, counting, evidence_of
from roadsight.passages import Axles
from tests.axles.rows import SEMI_TRAILER, row, seen, wheel


def evidence(wheels, **doubts):
    return evidence_of(seen(wheels, **doubts), AxleSettings())


@pytest.mark.parametrize(
    ("others", "reason"),
    [
        ([wheel(320, 135)], "above the line"),
        (row((260, 330, 380, 570), y=110, size=22), "above the line"),
        (row((270, 380), y=185, size=30), "below the line"),
        ([wheel(320, size=18)], "of another size"),
        ([wheel(52, 156, score=0.6)], "on the far side"),
        ([wheel(585, own=0.02)], "not this vehicle's"),
        ([wheel(320, score=0.2)], "too faint"),
    ],
    ids=["spare", "carried cars", "nearer car", "lamp", "far side", "queue", "tank"],
)
def test_wheels_of_others_are_rejected_with_the_reason(others, reason):
    found = evidence(row() + others)
    assert found.axles.count == 6
    rejected = [each.rejected for each in found.wheels if each.rejected]
    assert rejected == [reason] * len(others)


def test_faint_wheel_counts_among_faint_ones_and_not_among_clear_ones():
    faint = [wheel(320, score=0.42)]
    assert evidence(row(score=0.5) + faint).axles.count == 7
    assert evidence(row(score=0.9) + faint).axles.count == 6


def test_longer_row_of_a_neighbour_does_not_win():
    found = evidence(row((100, 480)) + row(y=90, size=30, own=0.1))
    assert found.axles.count == 2


def test_raised_axle_is_counted_and_marked():
    found = evidence([*row((40, 150, 192, 492, 534)), wheel(450, 153)])
    assert (found.axles.count, found.axles.raised) == (6, 1)
    assert [each.raised for each in found.wheels].index(True) == 3


@given(
    slope=st.floats(-0.3, 0.3),
    nearer=st.floats(0, 0.9),
    places=st.sets(st.sampled_from(SEMI_TRAILER), min_size=2),
    order=st.randoms(use_true_random=False),
)
def test_count_holds_under_any_slope_perspective_and_order(
    slope, nearer, places, order
):
    depths = {x: 1 + nearer * x / 600 for x in places}
    wheels = [
        wheel(x / depth, 100 + slope * x / depth, 36 / depth, roundness=0.8)
        for x, depth in depths.items()
    ]
    order.shuffle(wheels)
    axles = evidence(wheels).axles
    assert (axles.count, axles.raised) == (len(places), 0)


def test_line_is_found_among_more_wheels_than_pairs_are_tried_of():
    crowd = [
        wheel(10 + 14 * n, 10 + n * 37 % 90, 8 + n % 3, own=0.3) for n in range(40)
    ]
    assert evidence(row() + crowd).axles.count == 6


@pytest.mark.parametrize(
    ("wheels", "doubts", "reason"),
    [
        ([], {}, counting.NO_WHEELS),
        ([wheel(100)], {}, counting.NO_WHEELS),
        ([wheel(100), wheel(100, 60)], {}, counting.NO_WHEELS),
        (row(), {"hidden": 0.7}, counting.HIDDEN),
        (row(), {"beyond": (0.0, 0.8)}, counting.CUT_OFF),
        (row(roundness=0.4), {}, counting.NOT_SIDE_ON),
        (row(size=6), {}, counting.TOO_SMALL),
        (row() + row((270, 330), own=0.45), {}, counting.UNCLEAR),
    ],
)
def test_doubtful_picture_gives_no_count_and_says_why(wheels, doubts, reason):
    assert evidence(wheels, **doubts).axles == Axles(reason=reason)


@pytest.mark.parametrize(
    ("count", "raised", "body_type", "vehicle_class", "classes"),
    [
        (2, 0, "motorcycle", "motorcycle", (1,)),
        (2, 0, "bicycle", "bicycle", ()),
        (3, 0, "sedan", "car", (2,)),
        (2, 0, "pickup", "truck", (3,)),
        (2, 0, None, "car", (2, 3)),
        (3, 0, "bus", "bus", (4,)),
        (2, 0, "rigid_truck", "truck", (5,)),
        (3, 1, "rigid_truck", "truck", (5, 6)),
        (4, 0, "rigid_truck", "truck", (7,)),
        (4, 0, "truck", "truck", (7, 8)),
        (3, 0, "articulated_truck", "truck", (8,)),
        (5, 0, "articulated_truck", "truck", (9, 11)),
        (6, 0, None, "truck", (7, 10, 12)),
        (9, 0, "articulated_truck", "truck", (10, 13)),
        (None, 0, "bus", "bus", ()),
    ],
)
def test_every_fhwa_class_that_the_body_leaves_open_is_listed(
    count, raised, body_type, vehicle_class, classes
):
    axles = classified(Axles(count, raised=raised), body_type, vehicle_class)
    assert axles.fhwa_classes == classes
