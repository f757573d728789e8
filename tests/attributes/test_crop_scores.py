import numpy as np
import pytest

from roadsight.errors import InputError
from roadsight.evaluation.crops import (
    AttributeScores,
    read_folders,
    read_identities,
    score_answers,
    score_matches,
)


def test_finer_answers_count_for_their_coarse_label_and_no_answer_is_wrong():
    scores = score_answers(
        ["suv", "minibus", "grey", "pickup", None],
        ["car", "van", "silver", "car", "car"],
    )
    assert scores == AttributeScores(5, 0.6, 0.8, 0.75)


def test_match_in_second_place_has_half_the_precision():
    cosines = np.array([[0.9, 0.1], [0.8, 0.7]])
    scores = score_matches(cosines, np.eye(2, dtype=bool))
    assert (scores.mean_average_precision, scores.rank_1) == (0.75, 0.5)
    assert scores.same_cosines == pytest.approx((0.71, 0.8, 0.89))


def test_list_row_without_a_path_is_named(tmp_path):
    (tmp_path / "list.csv").write_text("first,a.jpg\n\nsecond\n")
    with pytest.raises(InputError, match="row 3: no path; expected identity,path"):
        read_identities(tmp_path / "list.csv")


def test_folder_without_pictures_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a folder with pictures"):
        read_folders(tmp_path)
