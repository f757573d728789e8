import json
import os
from pathlib import Path

import h5py
import numpy as np
import pytest

from roadsight.files import read_picture
from tests.identities import listed, write_list


def against(query="list", gallery="list"):
    return [
        *("reid", "evaluate"),
        *("--query_dataset", f"{query}.csv"),
        *("--query_embeddings", f"{query}_embeddings.h5"),
        *("--gallery_dataset", f"{gallery}.csv"),
        *("--gallery_embeddings", f"{gallery}_embeddings.h5"),
    ]


def embedded(name, rows, vectors, **attributes):
    write_list(Path(f"{name}.csv"), rows)
    with h5py.File(f"{name}_embeddings.h5", "w") as file:
        file["emb"] = np.array(vectors, np.float32)
        file.attrs.update(attributes)


def test_list_is_embedded_scored_and_drawn(roadsight, tmp_path):
    listed(tmp_path)
    assert (
        roadsight("reid", "embed", "--dataset", "list.csv")[0].strip().endswith(".h5")
    )
    with h5py.File("list_embeddings.h5") as file:
        assert (file["emb"].shape[0], file["emb"].dtype) == (8, np.float32)
    out, _ = roadsight(*against(), "--filename", "s.json", "--picture", "ranks.png")
    assert out.startswith("mAP: 100.00% | top-1: 100.00%")
    scores = json.loads(Path("s.json").read_text())
    assert scores == {"mAP": 1, "CMC": [1] * 8, "aps": [1] * 8}
    blue, green, red = np.moveaxis(read_picture(Path("ranks.png")), 2, 0)
    marked_right = (blue == 60) & (green == 160) & (red == 0)
    [columns] = np.nonzero(marked_right.sum(axis=0) > 100)
    assert np.ptp(columns) < 140, "only the first rank is marked right"


def test_views_are_averaged_and_kept(roadsight, tmp_path):
    listed(tmp_path, identities=1)
    flags = "--flip_augment", "--crop-augment", "five", "--aggregator", "mean"
    roadsight("reid", "embed", "--dataset", "list.csv", "--filename", "a/b.h5", *flags)
    with h5py.File("a/b.h5") as file:
        assert file["emb_aug"].shape[:2] == (10, 2)
        assert file["emb"][:] == pytest.approx(file["emb_aug"][:].mean(0), abs=1e-6)


def test_missing_picture_writes_nothing(roadsight, tmp_path):
    listed(tmp_path)
    Path("2_c1.jpg").unlink()
    _, err = roadsight("reid", "embed", "--dataset", "list.csv", status=1)
    assert "list.csv, row 6: no such picture" in err
    assert not list(tmp_path.glob("*.h5*"))


def test_lists_with_groups_are_compared_within_them(roadsight):
    rows = [("a", "1.jpg", "x"), ("a", "2.jpg", "x"), ("b", "3.jpg", "y")]
    embedded("list", rows, [[0], [4], [2]])
    [scores], err = roadsight(*against(), "--json")
    assert scores["aps"] == [1, 1]
    assert "row 3: no true match" in err
    [scores], _ = roadsight(*against(), "--excluder", "diagonal", "--json")
    assert scores["aps"] == [0.5, 0.5]


@pytest.mark.parametrize(
    ("identity", "vectors", "model", "problem"),
    [
        ("a", [[1], [2]], "one", "holds 2 vectors, but other.csv lists 1"),
        ("a", [[1, 2]], "one", "have 1 and 2 numbers"),
        ("a", [[1]], "two", "different models made them"),
        ("a", [[np.nan]], "one", "vector 1 holds NaN"),
        ("b", [[1]], "one", "no query has a match"),
    ],
)
def test_vectors_that_do_not_fit_are_refused(
    roadsight, identity, vectors, model, problem
):
    embedded("list", [("a", "1.jpg")], [[1]], model="one")
    embedded("other", [(identity, "2.jpg")], vectors, model=model)
    assert problem in roadsight(*against(gallery="other"), status=1)[1]


def test_results_never_overwrite_an_input(roadsight, tmp_path):
    before = listed(tmp_path).read_bytes()
    embed = "reid", "embed", "--dataset", "list.csv"
    roadsight(*embed, "--filename", "list.csv", status=2)
    roadsight(*embed)
    roadsight(*against(), "--filename", "list.csv", status=2)
    assert Path("list.csv").read_bytes() == before


@pytest.mark.skipif("ROADSIGHT_DATA" not in os.environ, reason="needs ROADSIGHT_DATA")
def test_bundled_descriptor_finds_real_vehicles_at_a_second_camera(roadsight):
    data = Path(os.environ["ROADSIGHT_DATA"], "reid")
    for name in ("query", "gallery"):
        Path(f"{name}.csv").write_bytes((data / f"{name}.csv").read_bytes())
        roadsight("reid", "embed", "--dataset", f"{name}.csv", "--image_root", data)
    [scores], _ = roadsight(*against("query", "gallery"), "--json")
    assert scores["mAP"] >= 0.8
    assert scores["CMC"][0] >= 0.72
