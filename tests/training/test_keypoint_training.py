import json
import shutil

import numpy as np
import pytest

from roadsight import InputError, UsageError
from roadsight.keypoints.labels import read_poses
from roadsight.keypoints.scales import measure_scales
from roadsight.keypoints.splits import make_splits
from roadsight.training.keypoints.batches import Batches
from roadsight.training.keypoints.protocol import run_protocol
from roadsight.training.keypoints.train import Recipe, train_keypoints
from tests.dots import write_project

RECIPE = Recipe(backbone="test_resnet", from_scratch=True, steps=70, size=64)


@pytest.fixture
def labels(tmp_path):
    return read_poses(write_project(tmp_path / "project", pictures=12))


def run(labels, out, recipe=RECIPE):
    splits = make_splits(labels.names, count=1, unseen=["c"])
    scales = measure_scales(labels, ("blue", "green"))
    return run_protocol(labels, splits, scales, [recipe], out)


def test_a_net_learns_points_on_an_unseen_individual(labels, tmp_path):
    within, unseen = run(labels, tmp_path / "run")
    # Each part's mean place would be 20 pixels off.
    assert unseen["domain"] == "out_of_domain"
    assert max(within["error_px"], unseen["error_px"]) < 10
    results = (tmp_path / "run/results.jsonl").read_text().splitlines()
    assert list(json.loads(results[1])["individuals"]) == ["c"]
    assert (tmp_path / "run/results.png").stat().st_size
    folder = tmp_path / "run/from-scratch-70-split1"
    assert "Individuals: a, b\n" in (folder / "keypoints.md").read_text()
    with pytest.raises(UsageError, match="other labels or settings"):
        train_keypoints(labels, RECIPE, folder)


def test_points_move_with_their_picture(labels, monkeypatch):
    for name in ("relit", "degraded"):
        target = f"roadsight.training.keypoints.batches.{name}"
        monkeypatch.setattr(target, lambda picture, *_: picture)
    batches, random, errors = (
        Batches(labels, (128, 96), 0),
        np.random.default_rng(0),
        [],
    )
    for row in range(30):
        picture, points = batches.sample(row, random)
        green = (picture[..., 1].astype(float) - picture[..., 0]).clip(0)
        centre = (np.indices(green.shape)[::-1] * green).sum(axis=(1, 2)) / green.sum()
        errors.append(centre + 0.5 - points[1])
    assert np.abs(np.median(errors, axis=0)).max() < 0.1


def test_a_missing_or_copied_picture_stops_the_run_before_training(labels, tmp_path):
    for path in labels.paths[:12]:
        shutil.copy(labels.paths[-1], path)
    with pytest.raises(InputError, match=r"leaks c: .*c/11\.png is a copy"):
        run(labels, tmp_path / "run")
    labels.paths[-1].unlink()
    with pytest.raises(InputError, match=r"missing: .*11\.png"):
        run(labels, tmp_path / "run")
    assert not (tmp_path / "run").exists()
