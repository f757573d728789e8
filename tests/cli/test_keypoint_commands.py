import subprocess
import sys
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from roadsight.inference import bundled
from roadsight.keypoints.labels import read_poses
from roadsight.video.writer import VideoWriter
from tests.dots import HEIGHT, WIDTH, painted, write_model, write_project

SCORE = ("keypoints", "evaluate", "--labels", "project", "--scale-parts", "blue", "red")
PREDICT = ("keypoints", "predict", "dots.onnx", "--out", "out")


@pytest.fixture(autouse=True)
def files(tmp_path):
    write_project(tmp_path / "project")
    write_model(tmp_path / "dots.onnx")


@pytest.mark.parametrize("source", ["project", "project/labeled-data/*"])
def test_predictions_of_a_project_are_scored_against_it(roadsight, source):
    roadsight(*PREDICT, source, "--annotate")
    for name in ("out/predictions.csv", "out/predictions.h5"):
        (scores,), _ = roadsight(*SCORE, "--predictions", name, "--json")
        assert (scores["pck"], scores["points"]) == (1, 33)
        assert scores["error_px"] < 1.5
    assert len(list(Path("out/annotated").iterdir())) == 12
    first = Path("out/predictions.csv").read_text().splitlines()[3].split(",")
    assert float(first[3]) > 0.9 > 0.3 > float(first[9])


def test_a_split_is_made_and_scored_in_a_table(roadsight):
    roadsight(*PREDICT, "project")
    roadsight("keypoints", "split", "project", "--out", "project", "--unseen", "b")
    split = "project/TrainTestInfo_shuffle1.csv"
    table, _ = roadsight(
        *SCORE, "--predictions", "out/predictions.h5", "--split", split
    )
    assert ["out_of_domain", "individual", "b", "1.000"] in [
        line.split()[:4] for line in table.splitlines()
    ]
    roadsight("keypoints", "split", "project", "--out", "project", status=2)


def test_videos_of_one_name_each_get_a_table_and_a_drawing(roadsight):
    path = [[[30 + 5 * n, 30], [80, 40 + 4 * n], [130, 90]] for n in range(6)]
    for name in ("clip.mp4", "project/clip.mp4"):
        with VideoWriter(Path(name), WIDTH, HEIGHT, 10, crf=10) as writer:
            for points in path:
                writer.write(painted(points))
    roadsight(*PREDICT, "clip.mp4", "project/clip.mp4", "--annotate")
    for stem in ("out/clip_roadsight", "out/clip-2_roadsight"):
        found = read_poses(Path(f"{stem}.csv"))
        assert found.names == tuple("012345")
        np.testing.assert_allclose(found.xy, path, atol=2.5)
        with av.open(f"{stem}.mp4") as video:
            times = [frame.time for frame in video.decode(video=0)]
        assert times == pytest.approx(np.arange(6) / 10)


def test_bad_inputs_are_named_and_the_others_go_on(roadsight):
    Path("project/labeled-data/b/1.png").unlink()
    Path("empty.mp4").touch()
    cv2.imwrite("speck.png", np.zeros((1, 900, 3), np.uint8))
    _, said = roadsight(*PREDICT, "empty.mp4", "project", "speck.png", status=1)
    assert "empty.mp4" in said and str(Path("b/1.png")) in said
    assert len(read_poses(Path("out/predictions.csv")).names) == 12


def test_another_kind_of_model_is_refused(roadsight):
    model = bundled("crops.onnx")
    _, said = roadsight(
        "keypoints", "predict", model, "project", "--out", "o", status=1
    )
    assert "not a model that `keypoints train` made" in said


def test_predicting_and_scoring_need_only_the_core_install():
    modules = "roadsight.api.keypoints, roadsight.api.keypoint_scores"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "matplotlib", "pandas", "onnx"} & set(loaded)
