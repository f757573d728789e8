import json
import pickle
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

from roadsight import InputError
from roadsight.keypoints.deeplabcut import write_predictions
from roadsight.keypoints.labels import read_poses
from tests.dots import table, write_project

SAMPLES = Path(__file__).parent / "samples"
"""ROWS, as pandas saves them in its two layouts."""
PARTS = ("Nose", "Eye", "Hoof")
ROWS = {
    "labeled-data/a/1.png": [[0, 0], [10, 0], [5, 50.0]],
    "labeled-data/a/2.png": [[0, 0], [0, 20], [np.nan, np.nan]],
    "labeled-data/a/3.png": [[0, 0], [60, 0], [5, 50.0]],
    "labeled-data/b/1.png": [[7.5, 0], [7.5, 100], [30, 40]],
}
CLEAN = table(ROWS, PARTS)


def three_columns(text):
    for level in ("scorer", "bodyparts", "coords"):
        text = text.replace(level, f"{level},,")
    return text.replace("/", ",")


def assert_is_rows(poses):
    assert (poses.parts, poses.names) == (PARTS, tuple(ROWS))
    np.testing.assert_array_equal(poses.xy, list(ROWS.values()))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("/", "\\"),
        CLEAN.replace("labeled-data/", "C:\\study/labeled-data\\"),
        three_columns(CLEAN),
        "\ufeffMy horses\r\n\r\n" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".0", ",0").replace(".5", ",5"),
        CLEAN.replace(",,", ",NaN,NA"),
        CLEAN.replace(",,", ",3,"),
        CLEAN.replace(",,", ""),
        CLEAN.replace("Nose,Nose", "Nose,"),
        CLEAN.replace("bodyparts", f"individuals{',horse' * 6}\nbodyparts"),
        CLEAN + CLEAN.splitlines()[-1],
    ],
    ids=range(12),
)
def test_labels_as_people_save_them_give_the_same_points(text, tmp_path):
    (tmp_path / "labels.csv").write_bytes(text.encode())
    assert_is_rows(read_poses(tmp_path / "labels.csv"))


@pytest.mark.parametrize("name", ["table.h5", "fixed.h5"])
def test_hdf5_in_either_layout_gives_the_same_points(name):
    assert_is_rows(read_poses(SAMPLES / name))


def test_hdf5_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    path = Path(shutil.copy(SAMPLES / "table.h5", tmp_path))
    with h5py.File(path, "r+") as file:
        attributes = file["df_with_missing/table"].attrs
        attributes["values_block_0_kind"] = np.bytes_(pickle.dumps(Trap(), 0))
    with pytest.raises(InputError, match="not a table of numbers"):
        read_poses(path)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("suffix", [".csv", ".h5"])
def test_predictions_are_read_back_and_hold_no_formula(suffix, tmp_path):
    points, path = np.arange(12.0).reshape(2, 2, 3), tmp_path / f"found{suffix}"
    write_predictions(path, ["=nez", "œil"], ["@é.png", "a,b.png"], points)
    poses = read_poses(path)
    assert (poses.parts, poses.names) == (("=nez", "œil"), ("@é.png", "a,b.png"))
    np.testing.assert_array_equal(poses.xy, points[..., :2])
    assert suffix == ".h5" or "'=nez" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "not DeepLabCut's table"),
        ("a.csv", table({}, PARTS), "lists no picture"),
        ("a.csv", CLEAN.replace("60.0", "sixty"), "line 6: 'sixty' is not a number"),
        ("a.csv", CLEAN.replace("60.0", '"1,060"'), "line 6: '1,060' is not a number"),
        ("a.csv", CLEAN.replace("60.0", "60,5"), "line 6: more cells"),
        ("a.csv", CLEAN.replace("60.0", "inf"), "infinite"),
        ("a.csv", CLEAN.replace("3.png", "1.png"), "a/1.png is given twice"),
        ("a.csv", CLEAN.replace("Eye", "Nose"), "two columns hold the x of Nose"),
        ("a.csv", CLEAN.replace("body", "individuals,m,m,n\nbody"), "several individ"),
        ("a.h5", CLEAN, "not an HDF5 file"),
        ("a.json", "{}", "'categories' is missing"),
        ("a.json", "[1", "not COCO keypoints"),
    ],
    ids=range(12),
)
def test_bad_labels_are_refused_with_the_cause(name, text, message, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_poses(tmp_path / name)


def test_coco_gives_the_same_points_and_names_what_it_leaves_out(tmp_path, caplog):
    def label(image, points):
        triples = [[0, 0, 0] if np.isnan(x) else [x, y, 2] for x, y in points]
        return {"image_id": image, "category_id": 7, "keypoints": np.ravel(triples)}

    names = [*ROWS, "herd.png"]
    points = [*ROWS.values(), *list(ROWS.values())[:2]]
    document = {
        "categories": [{"id": 7, "keypoints": PARTS}],
        "images": [{"id": at, "file_name": name} for at, name in enumerate(names)],
        "annotations": list(map(label, [0, 1, 2, 3, 4, 4], points, strict=True)),
    }
    (tmp_path / "a.json").write_text(json.dumps(document, default=np.ndarray.tolist))
    assert_is_rows(read_poses(tmp_path / "a.json"))
    assert "herd.png" in caplog.text


def test_pictures_are_found_in_a_renamed_folder_and_a_missing_one_is_named(tmp_path):
    folders = write_project(tmp_path) / "labeled-data"
    (folders / "b").rename(folders / "b old")
    poses = read_poses(tmp_path)
    assert poses.individuals == list("aaaabbbbcccc")
    poses.require_pictures()
    (folders / "c/2.png").unlink()
    with pytest.raises(InputError, match=r"missing: .*c.2\.png$"):
        read_poses(tmp_path).require_pictures()
