"""The bundled models on rendered scenes. They have seen such pictures in training, so
this tests the logic around them."""

import pytest

from roadsight import analyze
from roadsight.evaluation.crossings import score_crossings
from roadsight.evaluation.tracks import score_rows
from roadsight.passages import Crossing
from roadsight.simulation import film, make_scenes, scripted
from roadsight.tracking import read_mot
from roadsight.tracking.mot import SequenceInfo
from tests.footage import gaps, stored

SIZE = {"width": 768, "height": 432}


def analysed(tmp_path, scenes, duration_s):
    made = film(tmp_path, scenes, duration_s=duration_s, fps=7.5)
    assert analyze(out=tmp_path / "out", config=made.site_file, mot=True).problems == []
    assert gaps(tmp_path / "out") == []
    [truth] = made.passages.values()
    return stored(tmp_path / "out"), truth


def test_crossings_are_matched_once_and_by_direction():
    true = [Crossing("a", "forward", 5), Crossing("a", "backward", 8)]
    found = [Crossing("a", "forward", each) for each in (0.1, 5.1, 5.2, 8)]
    assert score_crossings(found, true, 10) == {"matched": 1, "missed": 1, "extra": 2}


@pytest.mark.parametrize(("view", "least_hota"), [("gantry", 60.5), ("junction", 70.5)])
def test_every_crossing_is_counted_once_and_tracks_hold_their_floor(
    tmp_path, view, least_hota
):
    scenes = make_scenes(seed=1, cameras=[view], duration_s=20, **SIZE)
    passages, truth = analysed(tmp_path, scenes, 20)
    found, true = (
        [each for one in side for each in one.crossings] for side in (passages, truth)
    )
    counts = score_crossings(found, true, 20)
    assert counts["matched"] >= 5
    assert (counts["missed"], counts["extra"]) == (0, 0)
    info = SequenceInfo(frameRate=7.5, seqLength=150, imWidth=768, imHeight=432)
    labels, rows = (
        read_mot(tmp_path / each / f"{view}.txt") for each in ("gt", "out/mot")
    )
    assert score_rows(labels, rows, info).hota >= least_hota


def test_vehicle_hidden_for_two_seconds_keeps_its_id(tmp_path):
    passages, _ = analysed(tmp_path, [scripted.hidden_behind_fence(2, **SIZE)], 24)
    [car] = [each for each in passages if each.moved]
    assert len(car.crossings) == 1


def test_car_that_waits_on_the_line_crosses_once(tmp_path):
    [car], _ = analysed(tmp_path, [scripted.waiting_on_line(5, **SIZE)], 13)
    assert len(car.crossings) == 1


def test_parked_car_behind_passing_buses_is_one_passage(tmp_path):
    passages, _ = analysed(tmp_path, [scripted.parked_car(20, **SIZE)], 20)
    assert [(each.moved, len(each.crossings)) for each in passages] == [
        (False, 0),
        (True, 1),
        (True, 1),
    ]
