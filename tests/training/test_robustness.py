import os
import zipfile
from importlib.metadata import distributions

import cv2
import numpy as np
import pytest

from roadsight import ModelError, UsageError
from roadsight.api.robustness import trial_for
from roadsight.evaluation.corruption_library import fetch
from roadsight.evaluation.corruptions import CORRUPTIONS, corrupted
from roadsight.evaluation.robustness import Trial, measure_robustness
from roadsight.simulation import write_stills
from tests.cli.conftest import roadsight  # noqa: F401
from tests.dots import write_model, write_project

NOISE = np.random.default_rng(0).integers(0, 256, (20, 45, 3), np.uint8)


@pytest.mark.parametrize("name", CORRUPTIONS)
def test_a_corruption_is_seeded_and_takes_a_tiny_picture(name, capsys):
    mild, harsh = (corrupted(NOISE, name, severity) for severity in (1, 5))
    assert (harsh.shape, harsh.dtype) == (NOISE.shape, np.uint8)
    assert np.array_equal(harsh, corrupted(NOISE, name, 5))
    assert not np.array_equal(harsh, mild)
    assert not capsys.readouterr().out


def test_another_seed_gives_other_noise():
    first, second = (corrupted(NOISE, "shot_noise", 1, seed) for seed in (0, 1))
    assert not np.array_equal(first, second)


def test_there_is_one_opencv():
    names = {each.name for each in distributions()}
    assert {name for name in names if "opencv" in name} == {"opencv-python-headless"}


def test_a_library_that_is_lacking_or_altered_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(ModelError, match=r"cannot fetch .* pip install --no-deps"):
        fetch(tmp_path / "cache/library")
    name = "imagecorruptions_imaug-1.1.5"
    with zipfile.ZipFile(tmp_path / f"{name}-py3-none-any.whl", "w") as wheel:
        about = "Metadata-Version: 2.1\nName: imagecorruptions-imaug\nVersion: 1.1.5\n"
        wheel.writestr(f"{name}.dist-info/METADATA", about)
        wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    with pytest.raises(ModelError, match="not the expected one"):
        fetch(tmp_path / "cache/library")
    assert not list((tmp_path / "cache").iterdir())


def test_a_picture_gets_the_same_noise_from_any_worker(tmp_path):
    cv2.imwrite(str(path := tmp_path / "noise.png"), NOISE)
    trial = Trial("spread", [path], np.std, lambda _, each: np.mean(each) / 255)
    alone, shared = (
        measure_robustness(trial, ["gaussian_noise", "fog"], [2], workers=workers)
        for workers in (1, 2)
    )
    assert alone == shared and alone.rows[-1].kept != 1


def test_what_is_kept_equals_a_case_worked_out(tmp_path):
    # Contrast scales a picture's spread by 0.4 at severity 1, and by 0.2 at 3.
    stripes = np.full((32, 32, 3), 25, np.uint8)
    stripes[::2] = 225
    cv2.imwrite(str(path := tmp_path / "stripes.png"), stripes)
    trial = Trial("spread", [path] * 3, np.std, lambda _, each: np.mean(each) / 200)
    result = measure_robustness(trial, ["contrast"], [3, 1], sample=2)
    assert (result.pictures, result.rows[0].score) == (2, 0.5)
    assert [row.severity for row in result.rows] == [0, 1, 3, None, 1, 3, None]
    kept = [row.kept for row in result.rows]
    assert kept == pytest.approx([1, *[0.4, 0.2, 0.3] * 2], abs=0.01)
    with pytest.raises(UsageError, match="rain is none of"):
        measure_robustness(trial, ["rain"])
    with pytest.raises(UsageError, match="at least one"):
        measure_robustness(trial, sample=-1)


def test_the_command_gives_a_table_and_a_plot_for_keypoints(roadsight, tmp_path):  # noqa: F811
    write_project(tmp_path / "project")
    write_model(tmp_path / "dots.onnx")
    command = "robustness keypoints project --scale-parts blue green --workers 1"
    command += " --corruption contrast --corruption pixelate --severity 5 --sample 4"
    roadsight(*command.split(), status=2)
    _, said = roadsight(*command.split(), "--plot", "kept.gif", status=2)
    assert "ends in .png" in said
    table, _ = roadsight(*command.split(), "--model", "dots.onnx", "--plot", "kept.png")
    assert "PCK@0.3 100.0% on 4 clean pictures" in table
    assert ["pixelate", "100.0%", "100.0%", "100%"] in map(
        str.split, table.splitlines()
    )
    assert cv2.imread(str(tmp_path / "kept.png")).std() > 0


def test_the_detector_loses_vehicles_in_heavy_noise(tmp_path):
    write_stills(tmp_path / "set", 3, width=384, height=216)
    trial = trial_for("detector", tmp_path / "set")
    clean, noisy, *_ = measure_robustness(trial, ["impulse_noise"], [5]).rows
    assert clean.score > 0.4 and noisy.score < clean.score


def test_a_corrupted_query_is_sought_among_clean_pictures(tmp_path):
    for identity, colour in enumerate([(0, 0, 255), (255, 0, 0), (0, 200, 0)]):
        for view in "ab":
            picture = np.full((64, 64, 3), 90, np.uint8)
            picture[10:50, 10 + 3 * (view == "a") : 54] = colour
            cv2.imwrite(str(tmp_path / f"{identity}{view}.png"), picture)
    rows = (f"{identity},{identity}{view}.png" for identity in "012" for view in "ab")
    (tmp_path / "all.csv").write_text("\n".join(rows))
    trial = trial_for("descriptor", tmp_path / "all.csv")
    result = measure_robustness(trial, ["pixelate"], [1], sample=4)
    assert [row.score for row in result.rows[:2]] == [1, 1]
