"""`keypoints train`: from labelled points to an ONNX file and its card."""

import hashlib
import json
import logging
from pathlib import Path

import numpy as np
import torch
from pydantic import Field

from roadsight.detection.heatmap import SIDE_MULTIPLE
from roadsight.errors import InputError, UsageError
from roadsight.files import read_picture, read_text
from roadsight.keypoints.finder import MODEL_NAME, OUTPUT_NAMES
from roadsight.keypoints.poses import Poses, some
from roadsight.settings import Settings
from roadsight.training.detector.net import DEFAULT_BACKBONE, Head, HeatmapNet
from roadsight.training.export import export_onnx
from roadsight.training.keypoints.batches import BATCH_SIZE, Batches
from roadsight.training.keypoints.loss import losses
from roadsight.training.loop import Schedule, fit

log = logging.getLogger(__name__)

NECK_WIDTH = 48


class Recipe(Settings):
    backbone: str = DEFAULT_BACKBONE
    from_scratch: bool = False
    steps: int = Field(1500, ge=1)
    size: int = Field(
        256,
        ge=64,
        le=2048,
        description="The input's longer side. Higher is finer, and slower.",
    )
    seed: int = Field(0, ge=0)
    workers: int = Field(0, ge=0)

    @property
    def start(self) -> str:
        return "from scratch" if self.from_scratch else "pretrained"

    def schedule(self) -> Schedule:
        """A random backbone has nothing to forget, so it learns as fast as the rest."""
        rate = 3e-3
        return Schedule(
            steps=self.steps,
            learning_rate=rate,
            backbone_learning_rate=rate if self.from_scratch else 8e-4,
            warm_up_steps=min(100, 1 + self.steps // 10),
            workers=self.workers,
        )


def train_keypoints(labels: Poses, recipe: Recipe, out: Path) -> Path:
    """Resumes from `out` where a run was broken off. Returns the model's path."""
    if empty := len(labels.names) - len(labels.labelled().names):
        log.info("Leaving out %d pictures with no labelled point", empty)
    labels = labels.labelled()
    if not labels.names:
        raise InputError("no point is labelled")
    width, height = _input_size(labels, recipe.size)
    torch.manual_seed(recipe.seed)
    count = len(labels.parts)
    net = HeatmapNet(
        recipe.backbone,
        pretrained=not recipe.from_scratch,
        heads=dict(zip(OUTPUT_NAMES, (Head(count, -6), Head(2 * count)), strict=True)),
        stride=4,
        width=NECK_WIDTH,
        size=(height, width),
    )
    _claim(out, labels, recipe)
    log.info("Training on %d pictures, for %d steps", len(labels.names), recipe.steps)
    batches = Batches(labels, (width, height), recipe.seed)
    fit(net, batches, losses, recipe.schedule(), out)
    example = np.zeros((height, width, 3), np.uint8)
    notes = {"parts": json.dumps(labels.parts)}
    export_onnx(net.for_export(), example, OUTPUT_NAMES, notes, out / MODEL_NAME)
    card = (
        f"# Keypoints\n\nHeatmaps at {width} x {height} on {recipe.backbone}, "
        f"{recipe.start}. Trained for {recipe.steps} steps of {BATCH_SIZE} on "
        f"{len(labels.names)} pictures.\n\n- Parts: {', '.join(labels.parts)}\n"
        f"- Individuals: {', '.join(dict.fromkeys(labels.individuals))}\n"
    )
    (out / "keypoints.md").write_text(card, encoding="utf-8")
    return out / MODEL_NAME


def _input_size(labels: Poses, longer_side: int) -> tuple[int, int]:
    """In the shape of the usual picture. Reads each, so that a bad one stops the run
    before it starts."""
    labels.require_pictures()
    sides = np.array([read_picture(path).shape[1::-1] for path in labels.paths])
    beyond = ((labels.xy < -1) | (labels.xy > sides[:, None])).any(axis=(1, 2))
    if beyond.any():
        names = [labels.names[row] for row in np.flatnonzero(beyond)]
        log.warning("points lie outside %s: resized after labelling?", some(names))
    shape = np.median(sides / sides.max(axis=1, keepdims=True), axis=0)
    cells = np.ceil(shape / shape.max() * longer_side / SIDE_MULTIPLE - 0.05)
    width, height = (SIDE_MULTIPLE * max(int(each), 2) for each in cells)
    return width, height


def _claim(out: Path, labels: Poses, recipe: Recipe) -> None:
    """A checkpoint of other labels may have seen this run's test pictures."""
    content = json.dumps([labels.parts, labels.names, labels.xy.round(3).tolist()])
    run = recipe.model_dump(exclude={"workers"})
    run["labels"] = hashlib.sha256(content.encode()).hexdigest()[:16]
    record, text = out / "run.json", json.dumps(run, indent=2)
    if (out / "checkpoint.pt").exists() and (
        not record.exists() or read_text(record) != text
    ):
        raise UsageError(
            f"{out}: holds a run with other labels or settings; give another --out"
        )
    out.mkdir(parents=True, exist_ok=True)
    record.write_text(text, encoding="utf-8")
