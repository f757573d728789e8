from dataclasses import replace

import numpy as np
import pytest

from roadsight.bestshots import BestshotSettings, Shortlist
from roadsight.records import Crop

GOOD = Crop(0, (300, 200, 400, 280), 0.9, b"", np.ones(1), 0.8, 0)


def best_times(crops, **settings):
    shortlist = Shortlist(BestshotSettings(**settings), 640, 480)
    for crop in crops:
        shortlist.offer(crop)
        assert len(shortlist) < 30
    return sorted(shot.crop.time_s for shot in shortlist.best())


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
