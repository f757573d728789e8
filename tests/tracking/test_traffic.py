"""Floors of accuracy in dense traffic, seen by a faulty detector."""

from functools import cache

import pytest

from tests.tracking.scenes import RATE_HZ, detected, road, scored


@cache
def scene(name):
    if name == "motorway":
        return road(21, 16, speed_ms=28)
    return road(22, 24, speed_ms=12, signal=True, side_on=True)


@pytest.mark.parametrize(
    ("name", "rate_hz", "least_idf1"),
    [
        ("motorway", 7.5, 96),
        ("motorway", 3, 92),
        ("motorway", 1, 48),
        ("queue", 7.5, 93),
        ("queue", 3, 91),
        ("queue", 1, 73),
    ],
)
def test_vehicles_keep_their_ids_in_dense_traffic(name, rate_hz, least_idf1):
    step = round(RATE_HZ / rate_hz)
    frames = detected(scene(name), step, seed=0, looks=True)
    scores = scored(scene(name), frames, step)
    assert scores.idf1 >= least_idf1
