import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsight import InputError, UsageError
from roadsight.api.keypoint_scores import evaluate_keypoints
from roadsight.keypoints.finder import STRIDE, decode
from roadsight.keypoints.poses import matching_rows
from roadsight.keypoints.splits import Split, write_splits
from tests.dots import table

PARTS = ("Nose", "Eye")
NONE = [np.nan, np.nan]
# From nose to eye, a has 10, 20 and 60 pixels, so its scale is 20. b's is 100.
LABELS = {
    "labeled-data/a/1.png": [[0, 0], [10, 0]],
    "labeled-data/a/2.png": [[0, 0], [0, 20]],
    "labeled-data/a/3.png": [[0, 0], [60, 0]],
    "labeled-data/b/1.png": [[0, 0], [0, 100]],
    "labeled-data/b/2.png": [[0, 0], NONE],
}
# In scales: 0.25, 0; 0.3, 0.5; 0, 1; 0.1, 0.5; 0.05, and one that has no label.
FOUND = {
    "labeled-data/a/1.png": [[3, 4], [10, 0]],
    "labeled-data/a/2.png": [[6, 0], [0, 30]],
    "labeled-data/a/3.png": [[0, 0], [40, 0]],
    "labeled-data/b/1.png": [[6, 8], [30, 140]],
    "labeled-data/b/2.png": [[0, 5], [500, 500]],
}


@pytest.fixture
def evaluate(tmp_path):
    def run(found=FOUND, parts=PARTS, labels=LABELS, **options):
        (tmp_path / "labels.csv").write_text(table(labels, PARTS))
        (tmp_path / "found.csv").write_text(table(found, parts))
        files = (tmp_path / "labels.csv", tmp_path / "found.csv")
        return evaluate_keypoints(*files, **options)

    return run


def figures(scores):
    return pytest.approx((scores["pck"], scores["normalised_error"]))


def test_scores_equal_the_case_worked_out_above(evaluate):
    scores = evaluate()
    assert figures(scores) == (6 / 9, 2.7 / 9)
    assert figures(scores["parts"]["Nose"]) == (1, 0.7 / 5)
    assert figures(scores["parts"]["Eye"]) == (1 / 4, 2 / 4)
    assert figures(scores["individuals"]["a"]) == (4 / 6, 2.05 / 6)
    assert figures(scores["individuals"]["b"]) == (2 / 3, 0.65 / 3)
    assert scores["error_px"] == pytest.approx(106 / 9)
    assert scores["curve"]["0.50"] == evaluate(threshold=0.5)["pck"] == 8 / 9


def test_predictions_are_matched_by_name_not_by_place(evaluate):
    turned = {
        f"D:/study/{name}".replace("/", "\\"): points[::-1]
        for name, points in reversed(FOUND.items())
    }
    assert evaluate(turned, ("eye", "nose")) == evaluate()


def test_lacking_predictions_are_misses_and_are_named(evaluate, caplog):
    found = dict(list(FOUND.items())[1:]) | {"labeled-data/b/2.png": [NONE, NONE]}
    scores = evaluate(found)
    assert (figures(scores), scores["unanswered"]) == ((3 / 9, 2.4 / 6), 3)
    assert "labeled-data/a/1.png" in caplog.text
    assert evaluate(found, only_predicted=True)["pck"] == 3 / 7


def test_a_split_is_scored_by_domain_with_the_scales_of_all_labels(evaluate, tmp_path):
    names = list(LABELS)
    (split,) = write_splits(tmp_path, [Split(names[1:3], names[:1], names[3:])])
    scores = evaluate(split=split)
    assert figures(scores["domains"]["within_domain"]) == (1, 0.25 / 2)
    assert figures(scores["domains"]["out_of_domain"]) == (2 / 3, 0.65 / 3)
    assert scores["points"] == 5


def test_what_cannot_be_scored_is_refused(evaluate):
    with pytest.raises(UsageError, match="two of: Nose, Eye"):
        evaluate(scale_parts=("Nose", "Tail"))
    with pytest.raises(InputError, match="c has no scale"):
        evaluate(labels=LABELS | {"labeled-data/c/1.png": [[1, 1], NONE]})
    with pytest.raises(InputError, match=r"but the predictions other\.png"):
        evaluate({"other.png": [[0, 0], [0, 0]]})


def test_a_bare_file_name_matches_only_where_it_is_unique():
    wanted = ["x/1.png", "x/2.png", "y/2.png", "3.png"]
    assert matching_rows(wanted, ["2.png", "1.png", "z/3.png"]) == [1, None, None, 2]


@given(st.floats(0, 64), st.floats(0, 32), st.sampled_from([-20, 20]))
def test_a_point_is_decoded_to_a_fraction_of_a_pixel(x, y, sureness):
    rows, columns = np.mgrid[:8, :16] + 0.5
    offsets = np.array([x / STRIDE - columns, y / STRIDE - rows])
    heat = sureness - 0.5 * np.square(offsets).sum(axis=0, keepdims=True)
    expected = [[x, y, float(sureness > 0)]]
    np.testing.assert_allclose(decode(heat, offsets), expected, atol=0.01)
