import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsight.traffic.drawing import Drawing, Line
from roadsight.traffic.measuring import Measurer
from roadsight.traffic.paths import MAX_ROWS, PathLog, has_moved

STOP = Line(name="stop", points=[(0.1, 0.5), (0.9, 0.5)])


def path(xs, ys, size=0.1):
    """By the middle of the lower edge, at 7.5 Hz, cut off by the picture."""
    xs, ys = np.broadcast_arrays(xs, ys)
    xyxy = np.column_stack([xs - size / 2, ys - size, xs + size / 2, ys]).clip(0, 1)
    return np.column_stack([np.arange(len(xs)) / 7.5, xyxy, np.ones(len(xs))])


def find_crossings(rows, lines):
    return Measurer(Drawing(lines=lines))([rows], [True], [])[0].crossings


def crossed(rows, *lines):
    return [
        (each.line, each.direction) for each in find_crossings(rows, lines or [STOP])
    ]


def test_down_the_picture_is_forward_and_timed_between_frames():
    [crossing] = find_crossings(path(0.5, np.array([0.3, 0.45, 0.6, 0.75])), [STOP])
    assert crossing.direction == "forward"
    assert crossing.time_s == pytest.approx((1 + 1 / 3) / 7.5, abs=1e-3)


@given(st.floats(0.15, 0.85), st.floats(0.15, 0.85), st.integers(2, 60))
def test_straight_drive_crosses_once_and_its_reverse_crosses_back(
    first_x, last_x, steps
):
    xs, ys = np.linspace(first_x, last_x, steps), np.linspace(0.2, 0.8, steps)
    assert crossed(path(xs, ys)) == [("stop", "forward")]
    assert crossed(path(xs[::-1], ys[::-1])) == [("stop", "backward")]


@given(st.integers(0, 10_000))
def test_car_that_jitters_on_the_stop_line_crosses_once(seed):
    waiting = 0.5 + np.random.default_rng(seed).normal(0, 0.008, 300)
    ys = np.concatenate([np.linspace(0.2, 0.5, 15), waiting, np.linspace(0.5, 0.9, 15)])
    assert crossed(path(0.5, ys)) == [("stop", "forward")]


@given(st.integers(0, 10_000))
def test_sign_or_parked_car_with_a_jittery_box_has_not_moved(seed):
    rows = path(*(0.5 + np.random.default_rng(seed).normal(0, 0.006, (2, 500))))
    assert not has_moved(rows)


@given(st.floats(0.11, 0.89))
def test_with_a_line_for_each_lane_exactly_one_counts(x):
    left = Line(name="left", points=[(0.1, 0.5), (0.5, 0.5)])
    right = Line(name="right", points=[(0.5, 0.5), (0.9, 0.5)])
    [(name, _)] = crossed(path(x, np.linspace(0.2, 0.8, 9)), left, right)
    assert name == ("left" if x < 0.5 else "right") or x == pytest.approx(0.5)


def test_line_does_not_extend_past_its_ends():
    assert crossed(path(0.94, np.linspace(0.2, 0.8, 9))) == []


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(
    ("points", "xs", "ys"),
    [
        ([(0, 0.98), (1, 0.98)], 0.5, np.arange(0.35, 1.05, 0.1)),
        ([(0, 0.02), (1, 0.02)], 0.5, np.arange(0.05, 0.7, 0.1)),
        ([(0.98, 1), (0.98, 0)], np.arange(0.3, 1.01, 0.1), 0.5),
        ([(0.02, 1), (0.02, 0)], np.arange(0, 0.7, 0.1), 0.5),
    ],
)
def test_line_at_the_pictures_edge_counts(points, xs, ys, reverse):
    rows = path(xs, ys, size=0.2)
    if reverse:
        rows[:, 1:] = rows[::-1, 1:]
    direction = "backward" if reverse else "forward"
    assert crossed(rows, Line(name="edge", points=points)) == [("edge", direction)]


def test_u_turn_crosses_both_ways():
    ys = np.concatenate([np.linspace(0.2, 0.8, 10), np.linspace(0.8, 0.2, 10)])
    assert crossed(path(0.5, ys)) == [("stop", "forward"), ("stop", "backward")]


def test_an_hour_of_standing_keeps_a_short_path_and_its_crossing():
    standing = 0.3 + np.random.default_rng(0).normal(0, 0.004, 27_000)
    rows = path(0.5, np.concatenate([standing, np.linspace(0.3, 0.8, 20)]))
    log = PathLog()
    for row in rows.tolist():
        log.add(row)
    assert len(log.rows()) <= MAX_ROWS
    [short], [whole] = (find_crossings(each, [STOP]) for each in (log.rows(), rows))
    assert short.time_s == pytest.approx(whole.time_s, abs=0.05)
