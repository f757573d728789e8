import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

import roadsight
from roadsight.api.attribute_scores import evaluate_attribute
from roadsight.cli import app
from roadsight.errors import InputError, UsageError
from roadsight.training.attribute import Plan
from roadsight.training.attribute.examples import read_examples


def write_cars(root, count, seed=0):
    """Cars of any paint, with and without a box on the roof."""
    random = np.random.default_rng(seed)
    for value in ("bare", "Roof box"):
        (root / value).mkdir(parents=True)
        for number in range(count):
            picture = random.normal(120, 10, (64, 96, 3)).astype(np.uint8)
            paint = random.integers(0, 256, 3).tolist()
            cv2.rectangle(picture, (8, 30), (88, 56), paint, -1)
            if value == "Roof box":
                cv2.rectangle(picture, (25, 10), (70, 26), (10, 10, 10), -1)
            cv2.imwrite(root / value / f"{number}.png", picture)
    return root


def train(*arguments):
    command = ["train", "attributes", *map(str, arguments)]
    return CliRunner().invoke(app, command, catch_exceptions=False)


def test_attribute_learned_from_folders_is_given_by_inspect(tmp_path):
    pictures, out = write_cars(tmp_path / "Roof load", 20), tmp_path / "out"
    assert train(pictures, "--out", out, "--steps", 20).exit_code == 0
    assert {path.name for path in out.iterdir()} == {"roof_load.onnx", "roof_load.md"}
    assert "| All | 8 |" in (out / "roof_load.md").read_text()
    site = roadsight.Site(
        models={"attributes": {"roof_load": str(out / "roof_load.onnx")}},
        attributes={"min_quality": 0},
    )
    unseen = write_cars(tmp_path / "unseen", 10, seed=1)
    assert evaluate_attribute(unseen, "roof_load", config=site).accuracy >= 0.9


def test_no_picture_is_both_learned_and_validated_or_has_two_values(tmp_path):
    write_cars(tmp_path, 11)
    bare = tmp_path / "bare"
    (bare / "99.png").write_bytes((bare / "0.png").read_bytes())
    (bare / "98.png").write_bytes((tmp_path / "Roof box" / "0.png").read_bytes())
    (bare / "97.png").write_bytes(b"damaged")
    examples = read_examples(Plan(name="load", pictures=tmp_path))
    jpegs = [each.jpeg for each in (*examples.training, *examples.validation)]
    assert len(jpegs) == len(set(jpegs)) == 21
    assert len(examples.validation) == 4


def test_too_few_pictures_and_unfit_names_are_refused_before_training(tmp_path):
    pictures, out = write_cars(tmp_path / "load", 3), tmp_path / "out"
    with pytest.raises(InputError, match="'bare' has 3 different pictures"):
        train(pictures, "--out", out)
    with pytest.raises(UsageError, match="such as roof_box"):
        train(pictures, "--out", out, "--name", "../load")
    assert not out.exists()
