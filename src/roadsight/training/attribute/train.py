"""`train attributes` on folders: from pictures to an ONNX file and its card."""

import hashlib
import json
import logging
import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from torch import Tensor, nn
from torch.nn import functional

from roadsight.attributes.classifier import PROBABILITIES, VALUES_KEY
from roadsight.files import decode_jpeg
from roadsight.inference.stretching import stretched
from roadsight.training.attribute.batches import BATCH_SIZE, Batches
from roadsight.training.attribute.card import card_of
from roadsight.training.attribute.examples import Examples, read_examples
from roadsight.training.attribute.net import SIDE_PX, AttributeNet, Calibrated
from roadsight.training.attribute.plan import Plan
from roadsight.training.export import export_onnx
from roadsight.training.loop import Batch, Schedule, fit

log = logging.getLogger(__name__)

_EPOCHS = 10
_MIN_STEPS, _MAX_STEPS = 200, 5000


def train_attribute(plan: Plan, out: Path) -> Path:
    """Leaves NAME.onnx and NAME.md in `out`, and returns the first. A run that was
    broken off resumes, unless its pictures or plan have changed."""
    examples = read_examples(plan)
    out.mkdir(parents=True, exist_ok=True)
    steps = plan.steps or min(
        max(_EPOCHS * len(examples.training) // BATCH_SIZE, _MIN_STEPS), _MAX_STEPS
    )
    log.info(
        "Learning %d values of %s from %d pictures, in %d steps",
        *(len(examples.values), plan.name, len(examples.training), steps),
    )
    torch.manual_seed(plan.seed)
    net = AttributeNet(len(examples.values), plan.start_from == "imagenet")
    schedule = Schedule(
        steps=steps,
        learning_rate=2e-3,
        backbone_learning_rate=3e-4,
        warm_up_steps=steps // 20 + 1,
        average_decay=0.98,
    )
    run = hashlib.sha256(f"{plan!r} {examples.digest}".encode()).hexdigest()
    unfinished = out / f"unfinished-{run[:12]}"
    fit(net, Batches(examples, plan), _losses, schedule, unfinished)

    model = out / f"{plan.name}.onnx"
    export_onnx(
        Calibrated(net, _temperature(net, examples)),
        np.zeros((SIDE_PX, SIDE_PX, 3), np.uint8),
        [PROBABILITIES],
        {VALUES_KEY: json.dumps(examples.values)},
        unfinished / model.name,
    )
    (unfinished / model.name).replace(model)
    card = card_of(model, plan, examples, steps)
    model.with_suffix(".md").write_text(card, encoding="utf-8")
    shutil.rmtree(unfinished)
    return model


def _losses(net: nn.Module, batch: Batch) -> Mapping[str, Tensor]:
    # With the boosts added here, the net's own chances follow the folders' sizes.
    logits = net(batch["pictures"]) + batch["log_boosts"]
    return {"loss": functional.cross_entropy(logits, batch["labels"])}


@torch.inference_mode()
def _temperature(net: AttributeNet, examples: Examples) -> float:
    """The divisor of the logits under which the validation labels are likeliest."""
    pictures = (
        stretched(decode_jpeg(each.jpeg), SIDE_PX, SIDE_PX)
        for each in examples.validation
    )
    logits = torch.cat([net(torch.from_numpy(each)[None]) for each in pictures])
    labels = torch.tensor(
        [examples.values.index(each.value) for each in examples.validation]
    )
    # As if one more had been wrong: a few right answers do not show certainty.
    doubt = 1 / (len(labels) + 2)

    def loss(temperature: float) -> float:
        scaled = logits / temperature
        return float(functional.cross_entropy(scaled, labels, label_smoothing=doubt))

    return float(minimize_scalar(loss, bounds=(0.5, 20)).x)
