"""A run of `reid train`, from its settings to its ONNX file."""

import math
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn

from roadsight.drafts import replacing
from roadsight.errors import ModelError, UsageError
from roadsight.reid.descriptor_net import OUTPUT
from roadsight.reid.experiment import (
    BUNDLED,
    MODEL_FILE,
    SETTINGS_FILE,
    WEIGHTS_FILE,
    Experiment,
)
from roadsight.training.crops.net import SIDE_PX
from roadsight.training.export import export_onnx, save_weights
from roadsight.training.loop import Schedule, fit
from roadsight.training.reid.batches import Batches, Examples
from roadsight.training.reid.loss import losses
from roadsight.training.reid.net import EmbeddingNet, make_net

_INPUT_AREA_PX = 20_000
_STRIDE_PX = 32
_STEADY_SHARE = 0.6
_LAST_RATE_FACTOR = 1e-3
_CENTRING_PICTURES = 256


class _Decaying(Schedule):
    """A steady rate, then one that falls exponentially, as in triplet-reid."""

    decay_start: int

    def rate_factor(self, step: int) -> float:
        share = max(0, step - self.decay_start) / max(1, self.steps - self.decay_start)
        return float(min(1, (step + 1) / self.warm_up_steps) * _LAST_RATE_FACTOR**share)


def train_on(examples: Examples, experiment: Experiment, root: Path) -> Path:
    """Goes on from the checkpoint in `root`, if there is one. Returns the model."""
    experiment = _with_input_size(experiment, examples.aspect)
    net = make_net(experiment, resuming=(root / "checkpoint.pt").exists())
    root.mkdir(parents=True, exist_ok=True)
    settings = experiment.as_saved().model_dump_json(indent=2)
    (root / SETTINGS_FILE).write_text(settings, "utf-8")
    batches = Batches(examples, experiment)
    fit(net, batches, partial(losses, experiment), _schedule(experiment), root)
    if not all(each.isfinite().all() for each in net.parameters()):
        raise ModelError(f"{root}: training diverged; lower --learning_rate")
    if isinstance(net, EmbeddingNet) and experiment.metric != "cosine":
        _centre(net, batches)
    _export(net, experiment, root)
    return root / MODEL_FILE


def _with_input_size(experiment: Experiment, aspect: float) -> Experiment:
    width, height = experiment.net_input_width, experiment.net_input_height
    if experiment.model_name == BUNDLED:
        if {width, height} - {None, SIDE_PX}:
            raise UsageError(f"the bundled model takes {SIDE_PX} by {SIDE_PX} pixels")
        width = height = SIDE_PX
    aspect = min(max(aspect, 1 / 4), 4)
    height = height or _strides((width or math.sqrt(_INPUT_AREA_PX * aspect)) / aspect)
    width = width or _strides(height * aspect)
    size = {"net_input_width": width, "net_input_height": height}
    return experiment.model_copy(update=size)


def _strides(side_px: float) -> int:
    return _STRIDE_PX * min(max(round(side_px / _STRIDE_PX), 1), 32)


def _schedule(experiment: Experiment) -> Schedule:
    steps, start = experiment.train_iterations, experiment.decay_start_iteration
    if start is None:
        start = round(_STEADY_SHARE * steps)
    return _Decaying(
        steps=steps,
        decay_start=steps if start < 0 else start,
        learning_rate=experiment.learning_rate,
        backbone_learning_rate=experiment.learning_rate,
        warm_up_steps=min(100, 1 + steps // 20),
        workers=experiment.loading_threads,
    )


@torch.no_grad()
def _centre(net: EmbeddingNet, batches: Batches) -> None:
    """A shift changes no distance, but stores compare by angle, and vectors that all
    lie far off in one direction have angles that are all alike."""
    if not net.normalises:
        vectors: list[torch.Tensor] = []
        while sum(map(len, vectors)) < _CENTRING_PICTURES:
            vectors.append(net(batches(len(vectors))["pictures"]))
        net.centre += torch.cat(vectors).mean(0)


def _export(net: nn.Module, experiment: Experiment, root: Path) -> None:
    width, height = experiment.input_size
    save_weights(net, root / WEIGHTS_FILE)
    blank = np.zeros((height, width, 3), np.uint8)
    with replacing(root / MODEL_FILE) as draft:
        export_onnx(net, blank, [OUTPUT], {"metric": experiment.metric}, draft)
