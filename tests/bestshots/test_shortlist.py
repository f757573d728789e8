from dataclasses import replace

import numpy as np
import pytest

from roadsight.bestshots import BestshotSettings, Shortlist, picked
from roadsight.records import Crop

GOOD = Crop(0, (300, 200, 400, 280), 0.9, b"", np.ones(1), 0.8, 0)


def best_times(crops, learned=(), side_on=(), **settings):
    """`learned` and `side_on` say what the net sees, by a crop's time."""
    rules = BestshotSettings(**settings)
    shortlist = Shortlist(rules, 640, 480)
    for crop in crops:
        shortlist.offer(crop)
        assert len(shortlist) < 30
    shots = shortlist.candidates()
    best = picked(
        shots,
        [dict(learned).get(shot.crop.time_s, 0.8) for shot in shots],
        [float(shot.crop.time_s in side_on) for shot in shots],
        (640, 480),
        rules,
    ).values()
    assert [shot.quality for shot in best] == sorted(shot.quality for shot in best)[
        ::-1
    ]
    return sorted(shot.crop.time_s for shot in best)


@pytest.mark.parametrize(
    "fault",
    [
        {"xyxy": (0, 100, 400, 400)},
        {"xyxy": (300, 200, 320, 215)},
        {"overlap": 0.4},
        {"sharpness": 0.05},
    ],
)
def test_crop_that_breaks_a_rule_loses_to_those_that_keep_them(fault):
    crops = [
        replace(GOOD, time_s=n, **({} if n in (2, 5, 7) else fault)) for n in range(9)
    ]
    assert best_times(crops) == [2, 5, 7]


def test_track_with_no_ideal_frame_gets_its_best_ones():
    crops = [replace(GOOD, time_s=n, overlap=0.3 + n / 20) for n in range(9)]
    assert best_times(crops) == [0, 1, 2]


def test_bestshots_are_spread_over_a_track_of_any_length():
    crops = [replace(GOOD, time_s=n / 10, score=0.9 - n / 1e5) for n in range(3000)]
    times_s = best_times(crops, count=4)
    assert len(times_s) == 4
    assert np.diff(times_s).min() > 0.9


def test_site_can_ease_a_rule():
    large_at_edge = [replace(GOOD, time_s=n, xyxy=(0, 0, 500, 400)) for n in range(3)]
    crops = large_at_edge + [replace(GOOD, time_s=n) for n in range(3, 6)]
    assert best_times(crops, edge_margin=0) == [0, 1, 2]


SHRINKING = [
    replace(GOOD, time_s=n, xyxy=(300, 200, 400 - n, 280 - 0.8 * n)) for n in range(30)
]


def test_learned_quality_ranks_the_crops_that_keep_the_rules():
    assert best_times(SHRINKING, learned={0: 0.2, 2: 0.2}) == [1, 3, 4]


def test_site_can_rank_by_its_rules_alone():
    assert best_times(SHRINKING, learned={0: 0.2}, learned_weight=0) == [0, 1, 2]


def test_learned_quality_never_lifts_a_crop_that_breaks_a_rule():
    crops = [replace(GOOD, time_s=n, overlap=0.2 * (n > 2)) for n in range(6)]
    assert best_times(crops, learned={0: 0, 1: 0, 2: 0, 4: 1}) == [0, 1, 2]


def test_far_side_on_views_are_kept_among_many_nearer_fronts():
    sides = [replace(GOOD, time_s=n, xyxy=(50, 50, 150, 85)) for n in (-3, -2, -1)]
    times_s = best_times(sides + SHRINKING, side_on=(-3, -2, -1))
    assert [time_s < 0 for time_s in times_s] == [True, True, False]


def test_long_truck_keeps_its_one_whole_view_among_larger_cut_off_ones():
    cut_off = [replace(GOOD, time_s=n, xyxy=(0, 50, 640, 400)) for n in range(30)]
    whole = replace(GOOD, time_s=-1, xyxy=(50, 50, 250, 100), overlap=0.4)
    assert -1 in best_times([whole, *cut_off], side_on=range(-1, 30))
