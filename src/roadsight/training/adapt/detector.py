"""Tunes the detector on labelled moments, and judges it on those set aside."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from torch import Tensor, nn

from roadsight.detection.detector import Detector, ModelSettings, load_detector
from roadsight.detection.heatmap import MAX_ENLARGEMENT
from roadsight.detection.labels import LabelledPicture
from roadsight.errors import UsageError
from roadsight.evaluation.detections import mistakes
from roadsight.files import encode_jpeg, read_picture
from roadsight.inference.hub import model_file
from roadsight.pipeline.site import Site
from roadsight.records import Array
from roadsight.training.adapt.verdict import Verdict
from roadsight.training.detector.batches import Batches
from roadsight.training.detector.loss import losses
from roadsight.training.detector.net import HeatmapNet
from roadsight.training.detector.recipe import PictureSet
from roadsight.training.detector.train import Sets, export
from roadsight.training.export import load_weights
from roadsight.training.loop import Batch, Schedule, fit
from roadsight.video.frame import StillFrame

_SCALES = (0.8, 1.25)
"""Around the one at which the detector will see the camera."""
_BACKGROUND_WEIGHT = 4.0
"""A sign or a logo is a few cells among thousands, and is otherwise never unlearnt."""
_SHOWN_PICTURES, _SHOWN_PX = 4, 704
_FOUND, _FALSE, _MISSED = (60, 200, 60), (40, 40, 255), (0, 210, 255)


def starting_net(settings: ModelSettings) -> HeatmapNet:
    """From the weights that lie beside the site's detector."""
    weights = model_file(settings.detector, "detector.onnx").with_suffix(".safetensors")
    if not weights.is_file():
        raise UsageError(f"adapting a detector needs its weights, {weights}")
    net = HeatmapNet(pretrained=False, warm_start=True)
    load_weights(net, weights)
    # A short run on a few views would only upset what many taught these.
    net.backbone.requires_grad_(False)
    for layer in net.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.requires_grad_(False)
    return net


def tuned(
    net: HeatmapNet,
    cameras: Sequence[list[LabelledPicture]],
    input_width: int,
    steps: int,
    folder: Path,
) -> Path:
    sets: Sets = [(_set_of(pictures, input_width), pictures) for pictures in cameras]
    schedule = Schedule(steps=steps, learning_rate=2e-3, warm_up_steps=1 + steps // 10)
    fit(net, Batches(sets, seed=0), _losses, schedule, folder)
    export(net, sets, folder)
    return folder / "detector.onnx"


def judged(
    candidate: Path, held: Sequence[LabelledPicture], site: Site, sheet: Path
) -> Verdict:
    """Draws on `sheet` the pictures on which the two detectors differ most."""
    after = site.models.model_copy(update={"detector": str(candidate)})
    detectors = load_detector(site.models), load_detector(after)
    score = site.tracker.high_score
    counts = np.array(
        [[_marked(one, each, score)[0] for one in detectors] for each in held]
    )
    order = np.argsort(-np.ptp(counts, axis=1), kind="stable")[:_SHOWN_PICTURES]
    rows = [
        np.hstack([_marked(one, held[row], score)[1] for one in detectors])
        for row in order
    ]
    sheet.write_bytes(encode_jpeg(np.vstack(rows)))
    measure = f"missed and false boxes in {len(held)} pictures"
    return Verdict("detector", measure, *counts.sum(axis=0).tolist())


def _losses(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    weights = (batch["heat"] == 0) * (_BACKGROUND_WEIGHT - 1) + 1
    return losses(net, {**batch, "weight": batch["weight"] * weights})


def _set_of(pictures: Sequence[LabelledPicture], input_width: int) -> PictureSet:
    height, width = read_picture(pictures[0].path).shape[:2]
    shown = min(
        input_width * math.sqrt(9 / 16 * width / height), MAX_ENLARGEMENT * width
    )
    least, most = (round(shown * scale) for scale in _SCALES)
    return PictureSet(path=pictures[0].path.parent, widths=(least, most))


def _marked(
    detector: Detector, labels: LabelledPicture, min_score: float
) -> tuple[int, Array]:
    """Its errors in one picture: their number, and the picture with them drawn."""
    frame = StillFrame(read_picture(labels.path))
    found = detector(frame, min_score)
    xyxy = found.xyxy / ([frame.width, frame.height] * 2)
    missed, false = mistakes(labels, xyxy)
    size = (_SHOWN_PX, round(_SHOWN_PX * frame.height / frame.width))
    picture = frame.picture(size)
    for drawn, colour in ((xyxy, _FOUND), (missed, _MISSED), (false, _FALSE)):
        for box in (drawn * (size * 2)).astype(int).tolist():
            cv2.rectangle(picture, box[:2], box[2:], colour, 2)
    return len(missed) + len(false), picture
