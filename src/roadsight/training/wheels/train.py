"""`train wheels`: from a recipe to an int8 ONNX file and its card."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from roadsight import boxes
from roadsight.axles import AxleSettings, WheelNet, evidence_of
from roadsight.axles.wheel_net import OUTPUT_NAMES, SIZES
from roadsight.detection.cropping import cut
from roadsight.evaluation.axles import AxleScores, score_axles
from roadsight.files import decode_jpeg
from roadsight.inference import bundled, load_model
from roadsight.training.detector.net import HeatmapNet
from roadsight.training.export import export_onnx, load_weights, quantise, save_weights
from roadsight.training.loop import fit
from roadsight.training.wheels.batches import Batches
from roadsight.training.wheels.examples import OWN, Example
from roadsight.training.wheels.net import losses, wheel_net
from roadsight.training.wheels.reading import labelled_examples, taught_examples
from roadsight.training.wheels.recipe import Recipe
from roadsight.training.wheels.simulated import simulated_examples
from roadsight.training.wheels.teacher import TEACHER, Teacher
from roadsight.video.frame import StillFrame

log = logging.getLogger(__name__)

Sets = Sequence[tuple[float, Sequence[Example]]]
_CALIBRATION_CROPS = 96


def train_wheels(recipe: Recipe, out: Path) -> Path:
    """Resumes from `out` where a run was broken off. Returns the int8 model's path."""
    net = wheel_net(pretrained=recipe.start_from == "imagenet")
    if recipe.start_from == "bundled":
        load_weights(net, bundled("wheels.safetensors"))
    elif recipe.start_from != "imagenet":
        load_weights(net, Path(recipe.start_from))
    validation = [one for each in recipe.validation for one in labelled_examples(each)]
    teacher = Teacher(out / "teacher")
    sets, rows = [], []
    for each in recipe.sets:
        taught = each.labels == "vehicles"
        examples = taught_examples(each, teacher) if taught else labelled_examples(each)
        log.info("%s: %d vehicles", each.path, len(examples))
        sets.append((each.share, examples))
        source = f"model-labelled by {TEACHER}" if taught else "the set's"
        rows.append(f"| {each.path.name} | {len(examples)} | {source} |")
    if recipe.simulated:
        examples = simulated_examples(recipe.simulated, recipe.seed)
        sets.append((recipe.simulated_share, examples))
        rows.append(f"| simulated | {len(examples)} | exact |")
    batches = Batches(sets, recipe.batch_size, recipe.seed)
    fit(net, batches, losses, recipe.schedule, out)
    model = export(net, sets, out)
    card = [
        "# Wheel net",
        "",
        f"{recipe.schedule.steps} steps, from {Path(recipe.start_from).name}.",
        "",
        "| Set | Vehicles | Wheels |",
        "|---|---|---|",
        *rows,
    ]
    if validation:
        card += ["", f"Counts on the validation sets: {validate(model, validation)}"]
        log.info(card[-1])
    (out / "wheels.md").write_text("\n".join(card) + "\n", encoding="utf-8")
    return model


def export(net: HeatmapNet, sets: Sets, out: Path) -> Path:
    save_weights(net, out / "wheels.safetensors")
    random = np.random.default_rng(0)
    batches = Batches(sets, 1, 0)
    crops = [
        batches.crop(examples[int(random.integers(len(examples)))], SIZES[3], random)
        for index in range(_CALIBRATION_CROPS)
        for _, examples in [sets[index % len(sets)]]
    ]
    pictures = [crop["pictures"] for crop in crops]
    full = out / "wheels-float.onnx"
    export_onnx(net.for_export(), pictures[0], OUTPUT_NAMES, {}, full, any_size=True)
    quantise(
        full, out / "wheels.onnx", pictures, [f"/{name}/" for name in OUTPUT_NAMES]
    )
    return out / "wheels.onnx"


def validate(model: Path, examples: Sequence[Example]) -> AxleScores:
    net = WheelNet(load_model(model))

    def count(example: Example) -> int | None:
        frame = StillFrame(decode_jpeg(example.jpeg))
        crop = cut(frame, boxes.clipped(example.vehicle, frame.width, frame.height))
        return evidence_of(net(crop), AxleSettings()).axles.count

    return score_axles(
        (count(each), (each.kinds == OWN).sum().item()) for each in examples
    )
