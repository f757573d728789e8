import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from roadsight.passages import Span
from roadsight.simulation import make_scene, make_vehicle, scripted
from roadsight.traffic.drawing import Drawing
from roadsight.traffic.measuring import Measurer
from roadsight.traffic.proposal import proposed
from tests.junction import ARMS, DRAWN, GROUND, LINES, MOVEMENTS, ZONES, drive

GATES = pytest.mark.parametrize("gates", [{"lines": LINES}, {"zones": ZONES}])
TRIPS = st.tuples(
    st.sampled_from([*ARMS, None]),
    st.sampled_from(list(ARMS)),
    st.floats(0, 1e5),
    st.floats(10, 150),
)


def measure(paths, gaps=(), **drawn):
    return Measurer(Drawing(**drawn))(paths, [True] * len(paths), gaps)


def turn_of(path, gates):
    turn = measure([path], movements=MOVEMENTS, **gates)[0].turn
    return turn and (turn.movement, turn.origin, turn.destination)


@GATES
def test_every_movement_is_assigned_u_turns_included(gates):
    for each in MOVEMENTS:
        assert turn_of(drive(each["from"], each["to"]), gates) == tuple(each.values())


@GATES
@pytest.mark.parametrize("arm", ARMS)
def test_track_that_is_lost_or_found_in_the_junction_is_unassigned(gates, arm):
    assert turn_of(drive(arm, None), gates) == (None, arm, None)
    assert turn_of(drive(None, arm), gates) == (None, None, arm)


@GATES
def test_way_that_no_movement_names_is_unassigned_with_both_ends(gates):
    assert turn_of(drive("east", "east"), gates) == (None, "east", "east")


def test_vehicle_that_is_only_seen_driving_out_through_a_zone_did_not_enter():
    paths = [drive(None, "east")[-6:], drive("east", None)[:6]]
    out, inward = (
        each.turn for each in measure(paths, zones=ZONES, movements=MOVEMENTS)
    )
    assert (out.origin, out.destination) == (None, "east")
    assert (inward.origin, inward.destination) == ("east", None)


def test_jitter_on_a_zones_edge_is_no_u_turn():
    path = drive("west", None)
    waiting = np.repeat(path[11:12], 100, axis=0)
    waiting[:, [1, 3]] += np.random.default_rng(0).normal(0, 0.005, (100, 1))
    path = np.vstack([path[:11], waiting, path[12:]])
    path[:, 0] = np.arange(len(path)) / 7.5
    assert turn_of(path, {"zones": ZONES}) == (None, "west", None)


@given(st.lists(TRIPS, min_size=1, max_size=6))
def test_paths_measured_together_give_what_each_gives_alone(trips):
    paths = [drive(*each) for each in trips]
    drawn = DRAWN | {"lines": LINES[:2], "zones": ZONES[2:]}
    assert measure(paths, **drawn) == [measure([each], **drawn)[0] for each in paths]


def test_nothing_is_measured_while_the_camera_is_askew():
    paths = [drive("west", "east", each) for each in (0, 100)]
    before, during = measure(paths, [Span(90, 200, "moved")], **DRAWN)
    assert (len(before.crossings), before.speed_kmh) == (2, 36)
    assert (during.crossings, during.turn, during.speed_kmh) == ((), None, None)


def seen(metres):
    """By a camera 8 m up that looks along the road."""
    across, along = np.transpose(metres)
    return np.column_stack([0.5 + 1.2 * across / along, 0.1 + 1.2 * 8 / along])


@given(st.floats(15, 130), st.integers(0, 999))
def test_speed_under_perspective_and_jitter_is_within_three_percent(speed_kmh, seed):
    corners = [(-4, 13), (4, 13), (4, 45), (-4, 45)]
    ground = [
        {"point": point, "metres": np.add(place, 4e5).tolist()}
        for point, place in zip(seen(corners).tolist(), corners, strict=True)
    ]
    along = np.arange(120, 5, -speed_kmh / 3.6 / 7.5)
    points = seen(np.column_stack([along * 0 + 1.5, along]))
    points += np.random.default_rng(seed).normal(0, 0.001, points.shape)
    xyxy = np.hstack(
        [points - np.outer(1 / along, [1.1, 2]), points + np.outer(1 / along, [1.1, 0])]
    )
    path = np.column_stack([np.arange(len(along)) / 7.5, xyxy.clip(0, 1)])
    assert measure([path], ground=ground)[0].speed_kmh == pytest.approx(
        speed_kmh, rel=0.03
    )


@pytest.mark.parametrize("eastward", [True, False])
@pytest.mark.parametrize("body_type", ["motorcycle", "sedan", "bus"])
def test_speed_side_on_holds_even_for_a_vehicle_that_fills_the_view(
    body_type, eastward
):
    trip = scripted.drive_past(make_vehicle(1, body_type), 0, 50, eastward=eastward)
    scene = make_scene([trip], "kerbside")
    seen = ((time_s, scene.box(trip, time_s)) for time_s in np.arange(0, 4, 0.2))
    path = [(at, *np.divide(box, [1280, 720] * 2)) for at, box in seen if box]
    [found] = measure(
        [np.array(path)], ground=[each._asdict() for each in scene.ground]
    )
    assert found.speed_kmh == pytest.approx(50, rel=0.03)


def test_speed_is_unknown_without_ground_points_or_enough_of_a_path():
    assert measure([drive("west", "east")], lines=LINES)[0].speed_kmh is None
    assert measure([drive("west", "east")[:2]], ground=GROUND)[0].speed_kmh is None


def changed(*places):
    return [
        each | {"metres": place} for each, place in zip(GROUND, places, strict=True)
    ]


@pytest.mark.parametrize(
    ("ground", "reason"),
    [
        (GROUND[:3], "four or more"),
        ([*GROUND[:3], GROUND[0]], "one line on the picture"),
        (changed((0, 0), (10, 0), (20, 0), (0, 10)), "one line on the road"),
        (changed((0, 0), (10, 0), (0, 10), (10, 10)), "swapped"),
        (
            changed((51.5, 0), (51.5001, 0), (51.5001, 0.0001), (51.5, 0.0001)),
            "in metres",
        ),
        ([*GROUND, {"point": [0.5, 0.3], "metres": [50, 42]}], "most at number 5"),
    ],
)
def test_ground_points_that_give_no_sound_mapping_are_refused(ground, reason):
    with pytest.raises(ValidationError, match=reason):
        Drawing(ground=ground)


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ({"lines": LINES}, {"west to east": 30, "north to west": 10}),
        ({}, {"left to right": 30, "top to left": 10}),
    ],
)
def test_movements_are_proposed_from_the_paths(drawn, expected):
    paths = (
        [drive("west", "east", 9 * n) for n in range(30)]
        + [drive("north", "west", 9 * n) for n in range(10)]
        + [drive("east", None)]
    )
    drawing, made = proposed(Drawing(**drawn), paths)
    assert {each.name: made[each.name] for each in drawing.movements} == expected
