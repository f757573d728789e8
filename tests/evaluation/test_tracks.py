from math import sqrt

import numpy as np
import pytest

from roadsight.errors import InputError
from roadsight.evaluation.tracks import score_folders, score_rows
from roadsight.tracking import write_mot
from roadsight.tracking.mot import SequenceInfo

SIZES = {"frameRate": 10, "seqLength": 4, "imWidth": 640, "imHeight": 480}


def track(track_id, frames=(1, 2, 3, 4), left=0, width=100, height=100, seventh=1):
    return [[frame, track_id, left, 0, width, height, seventh] for frame in frames]


def table(rows):
    return np.array(rows, float).reshape(-1, 7)


def scores_of(truth, rows, step=1, **info):
    scores = score_rows(table(truth), table(rows), SequenceInfo(**SIZES, **info), step)
    return scores.hota / 100, scores.idf1 / 100


# HOTA is the root of detection accuracy times association accuracy.
CASES = {
    "perfect": (track(1), track(7), 1, 1),
    "nothing tracked": (track(1), [], 0, 0),
    "nothing labelled": ([], track(7), 0, 0),
    "nothing at all": ([], [], 0, 0),
    "half missed": (track(1), track(7, [1, 2]), sqrt(1 / 2 * 1 / 2), 2 * 2 / 6),
    "broken": (track(1), track(7, [1, 2]) + track(8, [3, 4]), sqrt(1 / 2), 1 / 2),
    "merged": (track(1, [1, 2]) + track(2, [3, 4]), track(7), sqrt(1 / 2), 1 / 2),
    "false track": (track(1), track(7) + track(8, left=300), sqrt(1 / 2), 2 * 4 / 12),
    "swapped": (
        track(1) + track(2, left=300),
        track(7, [1, 2])
        + track(7, [3, 4], left=300)
        + track(8, [1, 2], left=300)
        + track(8, [3, 4]),
        sqrt(2 / 6),
        1 / 2,
    ),
    "IoU 0.6 meets 12 of 19 thresholds": (track(1), track(7, width=60), 12 / 19, 1),
    "IoU 0.4 is no identity match": (track(1), track(7, width=40), 8 / 19, 0),
    "in an ignored region": (
        track(1) + track(0, left=280, width=200, seventh=0),
        track(7) + track(8, left=300),
        1,
        1,
    ),
}


@pytest.mark.parametrize(("truth", "rows", "hota", "idf1"), CASES.values(), ids=CASES)
def test_scores_agree_with_cases_worked_out_by_formula(truth, rows, hota, idf1):
    assert scores_of(truth, rows) == pytest.approx((hota, idf1))


@pytest.mark.parametrize("info", [{"sparseLabels": True}, {"ignoreBelowHeight": 20}])
def test_box_where_no_label_is_expected_is_no_error(info):
    rows = track(7) + track(8, left=300, height=20)
    assert scores_of(track(1), rows, **info) == pytest.approx((1, 1))


def test_step_scores_only_its_own_frames():
    assert scores_of(track(1), track(7, [1, 3]), step=2) == pytest.approx((1, 1))


def write_case(folder, name, rows):
    write_mot(folder / "sequences" / name / "gt.txt", table(track(1)))
    keys = "".join(f"{key}={value}\n" for key, value in SIZES.items())
    (folder / "sequences" / name / "seqinfo.ini").write_text(f"[Sequence]\n{keys}")
    write_mot(folder / f"{name}.txt", table(rows))


def test_family_pools_its_boxes_rather_than_averaging_scores(tmp_path):
    write_case(tmp_path, "town-1", track(7))
    write_case(tmp_path, "town-2", [])
    write_case(tmp_path, "motorway", track(7))
    scores = score_folders(tmp_path / "sequences", tmp_path)
    assert {family: each.hota for family, each in scores.items()} == pytest.approx(
        {"town": 100 * sqrt(1 / 2), "motorway": 100}
    )


def test_id_twice_in_a_frame_is_refused(tmp_path):
    write_case(tmp_path, "town", track(7) + track(7, [3], left=300))
    with pytest.raises(InputError, match=r"town\.txt: id 7 is twice in frame 3"):
        score_folders(tmp_path / "sequences", tmp_path)


def test_folder_without_sequences_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no folder with a seqinfo"):
        score_folders(tmp_path, tmp_path)


@pytest.mark.parametrize(
    ("case", "switches"), [("perfect", 0), ("broken", 1), ("merged", 0), ("swapped", 2)]
)
def test_switch_is_a_vehicle_that_goes_to_another_track(case, switches):
    truth, rows, *_ = CASES[case]
    scores = score_rows(table(truth), table(rows), SequenceInfo(**SIZES))
    assert scores.switches == switches
