"""The Horse-10 protocol: train on each split apart, and test in and out of domain."""

import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from roadsight.errors import InputError
from roadsight.evaluation.keypoints import predict_labelled, score_poses
from roadsight.files import read_bytes
from roadsight.keypoints.deeplabcut import write_predictions
from roadsight.keypoints.finder import KeypointFinder
from roadsight.keypoints.poses import Poses, individual_of
from roadsight.keypoints.scales import Scales
from roadsight.keypoints.splits import Split, write_splits
from roadsight.report.keypoint_plots import plot_keypoint_scores
from roadsight.training.keypoints.train import Recipe, train_keypoints

log = logging.getLogger(__name__)

Result = dict[str, Any]
"""The scores of one net in one domain, with its `training`, `split` and `domain`."""


def run_protocol(
    labels: Poses,
    splits: Sequence[Split],
    scales: Scales,
    recipes: Sequence[Recipe],
    out: Path,
) -> list[dict[str, Any]]:
    """Returns the means over the splits. Its inputs are checked before training."""
    for split in splits:
        labels.only(split.train).labelled().require_pictures()
        for names in split.tests().values():
            tested = labels.only(names).labelled()
            tested.require_pictures()
            scales.of(tested)
        _refuse_copies(labels, split)
    results = [
        result
        for recipe in dict.fromkeys(recipes)
        for number, split in enumerate(splits, 1)
        for result in run_split(labels, split, number, scales, recipe, out)
    ]
    write_splits(out / "splits", splits)
    return write_results(results, out)


def _refuse_copies(labels: Poses, split: Split) -> None:
    def by_content(names: list[str]) -> dict[bytes, str]:
        poses = labels.only(names).labelled()
        digests = (hashlib.sha256(read_bytes(path)).digest() for path in poses.paths)
        return dict(zip(digests, poses.names, strict=True))

    trained = by_content(split.train)
    for digest, name in by_content(split.out_of_domain).items():
        if digest in trained:
            raise InputError(
                f"the split leaks {individual_of(name)}: "
                f"{name} is a copy of {trained[digest]}"
            )


def run_split(
    labels: Poses, split: Split, number: int, scales: Scales, recipe: Recipe, out: Path
) -> list[Result]:
    training = f"{recipe.start}, {recipe.steps} steps"
    log.info("Split %d, %s", number, training)
    folder = out / f"{recipe.start.replace(' ', '-')}-{recipe.steps}-split{number}"
    finder = KeypointFinder(train_keypoints(labels.only(split.train), recipe, folder))
    results = []
    for domain, names in split.tests().items():
        tested = labels.only(names).labelled()
        points = predict_labelled(finder, tested)
        write_predictions(folder / f"{domain}.csv", finder.parts, tested.names, points)
        predictions = Poses(finder.parts, tested.names, points[..., :2])
        results.append(
            {"training": training, "split": number, "domain": domain}
            | {"backbone": recipe.backbone, "scale": scales.origin}
            | score_poses(tested, predictions, scales)
        )
    return results


def write_results(results: Sequence[Result], out: Path) -> list[dict[str, Any]]:
    """Writes every score and their plot, and returns the means over the splits."""
    lines = "".join(f"{json.dumps(result)}\n" for result in results)
    (out / "results.jsonl").write_text(lines, encoding="utf-8")
    groups = defaultdict(list)
    for result in results:
        groups[result["training"], result["domain"]].append(result)
    plot_keypoint_scores(groups, out / "results.png")
    return [
        {"training": training, "domain": domain, "splits": len(group)}
        | {
            "pck": fmean(each["pck"] for each in group),
            "pck_lowest": min(each["pck"] for each in group),
            "pck_highest": max(each["pck"] for each in group),
            "normalised_error": fmean(each["normalised_error"] for each in group),
            "error_px": fmean(each["error_px"] for each in group),
        }
        for (training, domain), group in groups.items()
    ]
