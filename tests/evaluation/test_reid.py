from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from roadsight.errors import InputError
from roadsight.evaluation.reid import distances, same_identity, score_ranking
from roadsight.evaluation.reid_excluders import excluder_for
from roadsight.reid.lists import PictureList


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock", "cosine"])
@pytest.mark.parametrize("with_ties", [False, True])
def test_average_precision_is_scikit_learns(metric, with_ties):
    from sklearn.metrics import average_precision_score

    random = np.random.default_rng(0)
    queries, gallery = random.normal(size=(12, 6)), random.normal(size=(80, 6))
    if with_ties:
        gallery = gallery[random.integers(15, size=80)]
    sought, known = random.integers(5, size=12), random.integers(5, size=80)
    dropped = random.random((12, 80)) < 0.2
    scores = score_ranking(
        distances(queries, gallery, metric),
        same_identity(sought, known),
        dropped.__getitem__,
    )
    apart = cdist(queries, gallery, metric)
    expected = [
        average_precision_score(known[~out] == identity, -row[~out])
        for identity, row, out in zip(sought, apart, dropped, strict=True)
    ]
    assert scores.average_precisions == pytest.approx(expected, abs=1e-12)


def test_curve_counts_first_matches_and_leaves_out_queries_with_none():
    rows = np.array([[1, 2, 3], [1, 2, 3], [1, 2, 3.0]])
    scores = score_ranking(rows, same_identity("azc", "abc"))
    assert scores.queries.tolist() == [0, 2]
    assert scores.cmc.tolist() == [0.5, 0.5, 1]
    assert (scores.top(1), scores.top(50)) == (0.5, 1)


def test_model_that_gives_every_picture_one_vector_scores_as_chance():
    scores = score_ranking(np.zeros((4, 4)), np.eye(4))
    assert (scores.mean_average_precision, scores.top(1)) == (0.25, 0.25)


def test_market_ap_averages_the_precision_before_and_at_each_match():
    scores = score_ranking(np.array([[1, 2, 3.0]]), [[1, 0, 1]], market_ap=True)
    assert scores.mean_average_precision == pytest.approx((1 + (1 / 2 + 2 / 3) / 2) / 2)


def pictures(*rows):
    identities, paths, groups = zip(*(row.split() for row in rows), strict=True)
    return PictureList(Path("list"), range(1, len(rows) + 1), identities, paths, groups)


GALLERY = pictures(
    "7 7_c1s1_1.jpg x",
    "7 7_c1s2_2.jpg x",
    "7 7_c2s1_3.jpg y",
    "8 8_c1s1_4.jpg x",
    "-1 -1_c3s1_5.jpg x",
)


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("diagonal", [0]),
        ("market1501", [0, 1, 4]),
        ("duke", [0, 1, 4]),
        ("scene", [0, 2]),
    ],
)
def test_each_excluder_drops_the_querys_own_file_and_its_own_kind(name, dropped):
    excluded = excluder_for(name, pictures("7 7_c1s1_1.jpg x"), GALLERY)
    assert np.flatnonzero(excluded(0)).tolist() == dropped


def test_name_without_a_camera_is_refused_with_its_row():
    with pytest.raises(InputError, match=r"row 1: seven.jpg names no camera"):
        excluder_for("market1501", pictures("7 seven.jpg x"), GALLERY)
