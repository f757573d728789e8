"""`train detector`: from a recipe to an int8 ONNX file and its card."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import cv2
import numpy as np

from roadsight.detection.detector import ModelSettings, load_detector
from roadsight.detection.heatmap import OUTPUT_NAMES
from roadsight.detection.labels import LabelledPicture
from roadsight.errors import InputError
from roadsight.evaluation.detections import MIN_SCORE, DetectionScores, score_detections
from roadsight.inference import bundled
from roadsight.records import Array
from roadsight.training.detector.batches import Batches
from roadsight.training.detector.echoes import Echoes
from roadsight.training.detector.large_teacher import relabelled
from roadsight.training.detector.loss import losses
from roadsight.training.detector.net import HeatmapNet
from roadsight.training.detector.recipe import NetPlan, PictureSet, Recipe
from roadsight.training.detector.teacher import completed
from roadsight.training.export import export_onnx, load_weights, quantise, save_weights
from roadsight.training.loop import fit
from roadsight.video.frame import StillFrame

log = logging.getLogger(__name__)

Sets = Sequence[tuple[PictureSet, list[LabelledPicture]]]
CALIBRATION_PICTURES = 64
_KEPT_IN_FLOAT = ("/centres/", "/sides/", "/classes/")


def train_detector(recipe: Recipe, out: Path) -> Path:
    """Resumes from `out` where a run was broken off. Returns the int8 model's path."""
    validation = [(each, each.read()) for each in recipe.validation]
    sets: Sets = [
        (each, completed(each, each.read(), out / "teacher")) for each in recipe.sets
    ]
    if not any(picture.classes.any() for _, pictures in sets for picture in pictures):
        raise InputError(
            f"{recipe.sets[0].path}: no label is a vehicle; "
            "map the class names with `classes` in a recipe"
        )
    if plan := recipe.large_teacher:
        sets = _taught_by_large(plan, sets, recipe.seed + 1, out / "large")
    net = trained(recipe, recipe.start_from, sets, recipe.seed, out)
    export(net, sets, out)
    scores = {
        name: validate(out / name, validation)
        for name in ("detector-float.onnx", "detector.onnx")
        if validation
    }
    (out / "detector.md").write_text(_card(recipe, sets, scores), encoding="utf-8")
    return out / "detector.onnx"


def trained(
    plan: NetPlan, start_from: str, sets: Sets, seed: int, out: Path
) -> HeatmapNet:
    fresh = start_from == "imagenet"
    net = HeatmapNet(plan.backbone, fresh, width=plan.neck_width, warm_start=not fresh)
    if start_from == "bundled":
        load_weights(net, bundled("detector.safetensors"))
    elif not fresh:
        load_weights(net, Path(start_from))
    judge = Echoes(plan.echoes, seed) if plan.echoes else losses
    fit(net, Batches(sets, seed, plan.batch_multiple), judge, plan.schedule, out)
    return net


def _taught_by_large(plan: NetPlan, sets: Sets, seed: int, out: Path) -> Sets:
    """It learns from the other teachers' boxes, and its own then replace them."""
    known = [
        (each, pictures) for each, pictures in sets if each.labelled or each.teachers
    ]
    large = trained(plan, "imagenet", known, seed, out)
    return [
        (each, relabelled(large, each, each.read(), plan.schedule.workers))
        for each, _ in sets
    ]


def export(net: HeatmapNet, sets: Sets, out: Path) -> None:
    save_weights(net, out / "detector.safetensors")
    example = np.zeros((64, 96, 3), np.uint8)
    full = out / "detector-float.onnx"
    export_onnx(net.for_export(), example, OUTPUT_NAMES, {}, full, any_size=True)
    quantise(full, out / "detector.onnx", _calibration(sets), _KEPT_IN_FLOAT)


def validate(model: Path, sets: Sets) -> DetectionScores:
    detector = load_detector(ModelSettings(detector=str(model)))
    frames = (
        (picture, StillFrame(picture_set.shown(picture)))
        for picture_set, pictures in sets
        for picture in pictures
    )
    scores = score_detections(
        (picture, detector(frame, MIN_SCORE), (frame.width, frame.height))
        for picture, frame in frames
    )
    log.info("%s: %s", model.name, scores)
    return scores


def _calibration(sets: Sets) -> Iterator[Array]:
    random = np.random.default_rng(0)
    for index in range(CALIBRATION_PICTURES):
        picture_set, pictures = sets[index % len(sets)]
        picture = picture_set.shown(pictures[random.integers(len(pictures))])
        yield cv2.resize(picture, (640, 384))


def _card(recipe: Recipe, sets: Sets, scores: dict[str, DetectionScores]) -> str:
    lines = [
        "# Detector",
        "",
        f"A centre-heatmap net on {recipe.backbone}, trained for "
        f"{recipe.schedule.steps} steps.",
        "",
        "| Set | Pictures | Teacher (its boxes are model-labelled) |",
        "|---|---|---|",
        *(
            f"| {each.path.name} | {len(pictures)} "
            f"| {', '.join(each.teachers) or 'none'} |"
            for each, pictures in sets
        ),
        "",
        *(
            f"- {name}, on the validation sets: {asdict(each)}"
            for name, each in scores.items()
        ),
    ]
    return "\n".join(lines) + "\n"
