"""`train attributes`: from a recipe to an int8 ONNX file and its card."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from roadsight.attributes import CropNet
from roadsight.attributes.crop_net import DESCRIPTOR, QUALITY, VALUES
from roadsight.errors import UsageError
from roadsight.files import read_settings
from roadsight.inference import bundled, load_model
from roadsight.records import Array
from roadsight.training.crops.batches import Batches
from roadsight.training.crops.calibration import calibrate
from roadsight.training.crops.examples import ExampleSplit, read_examples
from roadsight.training.crops.loss import losses
from roadsight.training.crops.net import (
    BACKBONE,
    SIDE_PX,
    MultiHeadNet,
    WithProbabilities,
)
from roadsight.training.crops.reading import read_vehicles
from roadsight.training.crops.recipe import Finish, Recipe, SimulatedSet, VehicleSet
from roadsight.training.crops.siglip import Siglip
from roadsight.training.crops.simulated import simulated_vehicles
from roadsight.training.crops.teacher import Teacher
from roadsight.training.crops.validation import validation_table
from roadsight.training.crops.vehicles import Vehicle
from roadsight.training.export import export_onnx, load_weights, quantise, save_weights
from roadsight.training.loop import fit

log = logging.getLogger(__name__)

_SIMULATED = "simulated"
_EXAMPLES = "examples"
_CALIBRATION_PICTURES = 192
_KEPT_IN_FLOAT = ("/paint/", "/attention/", "/net/Add")


@dataclass(frozen=True, slots=True)
class _Split:
    name: str
    share: float
    training: list[Vehicle]
    validation: list[Vehicle]


def train_crop_net(recipe: Path, out: Path) -> Path:
    """Leaves crops.onnx, crops.safetensors and crops.md in `out`, and returns the
    first. Resumes from `out` where a run was broken off."""
    plan = read_settings(recipe, Recipe)
    if all(source.held_out == 1 for source in plan.sets):
        raise UsageError(
            f"{recipe}: every set is held out, so none is left to train on"
        )
    torch.manual_seed(plan.seed)
    net = _first_net(plan, recipe.parent)
    splits = list(_read_splits(plan, recipe.parent, out))
    sets = [(each.share, each.training) for each in splits if each.training]
    batches = Batches(sets, plan.pairs_in_batch, plan.seed, plan.plain_rate)
    fit(net, batches, losses, plan.schedule, out)
    if plan.finish:
        batches = _finishing_batches(plan, plan.finish, splits)
        fit(net, batches, losses, plan.finish.schedule, out / "finish")
    for split in splits:
        if split.name == _EXAMPLES:
            calibrate(net, split.validation)
    model = _export(net, batches, out)
    card = _card(plan, splits, CropNet(load_model(model)))
    (out / "crops.md").write_text(card, encoding="utf-8")
    return model


def _first_net(plan: Recipe, folder: Path) -> MultiHeadNet:
    if plan.start_from is None:
        return MultiHeadNet()
    weights = folder / plan.start_from
    if plan.start_from == "bundled":
        weights = bundled("crops.safetensors")
    if not weights.is_file():
        raise UsageError(f"start_from: {weights} is not a file")
    net = MultiHeadNet(pretrained=False)
    load_weights(net, weights)
    return net


def _read_splits(plan: Recipe, folder: Path, out: Path) -> Iterator[_Split]:
    sources = [
        each.model_copy(update={"path": folder / each.path}) for each in plan.sets
    ]
    random = np.random.default_rng(plan.seed)
    examples = ExampleSplit([], [], set())
    if plan.examples:
        places = {
            "path": folder / plan.examples.path,
            "root": folder / plan.examples.root,
        }
        examples = read_examples(
            plan.examples.model_copy(update=places), sources, random
        )
    siglip = Siglip(plan.teacher, out / "teacher", plan.teacher_side_px)
    teacher = Teacher(siglip, examples.training)
    if plan.examples:
        taught = teacher.taught(examples.training, len(examples.training), random)
        yield _Split(_EXAMPLES, plan.examples.share, taught, examples.calibration)
    for index, source in enumerate(sources):
        reading, teaching = (
            np.random.default_rng([plan.seed, index, stage]) for stage in range(2)
        )
        vehicles = read_vehicles(source, reading, examples.kept_out)
        log.info("%s: %d vehicles", source.path, len(vehicles))
        yield _split(
            source.name, source, teacher.taught(vehicles, source.taught, teaching)
        )
    if plan.simulated:
        log.info("Simulating %d vehicles", plan.simulated.vehicles)
        vehicles = simulated_vehicles(plan.simulated.vehicles, random)
        yield _split(_SIMULATED, plan.simulated, vehicles)


def _split(
    name: str, source: VehicleSet | SimulatedSet, vehicles: list[Vehicle]
) -> _Split:
    held_out = int(source.held_out * len(vehicles))
    return _Split(name, source.share, vehicles[held_out:], vehicles[:held_out])


def _finishing_batches(
    plan: Recipe, finish: Finish, splits: Sequence[_Split]
) -> Batches:
    shares = {_SIMULATED: finish.simulated_share}
    sets = [
        (shares.get(split.name) or split.share, split.training)
        for split in splits
        if split.training
    ]
    return Batches(sets, plan.pairs_in_batch, plan.seed + 1, finish.plain_rate)


def _export(net: MultiHeadNet, batches: Batches, out: Path) -> Path:
    save_weights(net, out / "crops.safetensors")
    example = np.zeros((SIDE_PX, SIDE_PX, 3), np.uint8)
    full = out / "crops-float.onnx"
    export_onnx(
        WithProbabilities(net), example, (DESCRIPTOR, QUALITY, *VALUES), {}, full
    )
    quantise(full, out / "crops.onnx", _calibration(batches), _KEPT_IN_FLOAT)
    return out / "crops.onnx"


def _calibration(batches: Batches) -> Iterator[Array]:
    for step in range(_CALIBRATION_PICTURES // 16):
        pictures = batches(step)["pictures"].numpy()
        yield from pictures[:: max(1, len(pictures) // 16)]


def _card(plan: Recipe, splits: Sequence[_Split], net: CropNet) -> str:
    steps = plan.schedule.steps + (plan.finish.schedule.steps if plan.finish else 0)
    lines = [
        "# Crop net",
        "",
        f"`{net.id}`: {BACKBONE}, trained for {steps} steps.",
        f"What the labels leave open is model-labelled, by {plan.teacher}.",
        "",
        "| Set | Vehicles trained on | Of those, model-labelled | Held out |",
        "|---|---|---|---|",
    ]
    for split in splits:
        labelled = sum(bool(vehicle.taught) for vehicle in split.training)
        if split.name == _SIMULATED:
            labelled = 0
        lines.append(
            f"| {split.name} | {len(split.training)} | {labelled} "
            f"| {len(split.validation)} |"
        )
    held_out = [(split.name, split.validation) for split in splits]
    return "\n".join([*lines, "", *validation_table(net, held_out), ""])
