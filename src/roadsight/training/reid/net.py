"""The nets that `reid train` trains: (B, H, W, 3) uint8 BGR in, (B, D) vectors out."""

from pathlib import Path
from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from roadsight.errors import ModelError, UsageError
from roadsight.inference import bundled
from roadsight.reid.experiment import BUNDLED, WEIGHTS_FILE, Experiment
from roadsight.training.backbone import avoid_slow_gradients
from roadsight.training.crops.net import MultiHeadNet
from roadsight.training.export import load_weights

RANDOM = "random"
_HIDDEN = 1024
_TIMM_NAMES = {
    "resnet_v1_50": "resnet50",
    "resnet_v1_101": "resnet101",
    "mobilenet_v1_1_224": "mobilenetv1_100",
}


class EmbeddingNet(nn.Module):
    """A backbone of timm's under one of triplet-reid's heads."""

    mean: Tensor
    spread: Tensor
    centre: Tensor

    def __init__(self, experiment: Experiment, pretrained: bool) -> None:
        super().__init__()
        self.backbone = backbone = _backbone(experiment, pretrained)
        for name, key in (("mean", "mean"), ("spread", "std")):
            values = torch.tensor(backbone.pretrained_cfg[key]).view(1, 3, 1, 1)
            self.register_buffer(name, 255 * values, persistent=False)
        width, height = experiment.input_size
        with torch.no_grad():
            features = backbone.eval()(torch.zeros(1, 3, height, width)).shape[1]
        self.head = nn.Sequential()
        if experiment.head_name.startswith("fc1024"):
            hidden = nn.Linear(features, _HIDDEN, bias=False)
            self.head.extend([hidden, nn.BatchNorm1d(_HIDDEN), nn.ReLU()])
            features = _HIDDEN
        self.head.append(last := nn.Linear(features, experiment.embedding_dim))
        nn.init.orthogonal_(last.weight)
        self.normalises = experiment.head_name.endswith("normalize")
        self.register_buffer("centre", torch.zeros(experiment.embedding_dim))
        avoid_slow_gradients(self)

    def forward(self, pictures: Tensor) -> Tensor:
        rgb = pictures.float()[..., [2, 1, 0]].permute(0, 3, 1, 2)
        features = self.backbone((rgb - self.mean) / self.spread)
        with torch.autocast(pictures.device.type, enabled=False):
            vectors: Tensor = self.head(features.float())
        if self.normalises:
            vectors = functional.normalize(vectors)
        return vectors - self.centre


class BundledNet(nn.Module):
    """The descriptor of the crop net, which already knows vehicles."""

    def __init__(self) -> None:
        super().__init__()
        self.crop_net = MultiHeadNet(pretrained=False)
        load_weights(self.crop_net, bundled("crops.safetensors"))

    def forward(self, pictures: Tensor) -> Tensor:
        descriptors: Tensor = self.crop_net(pictures)[0]
        return descriptors


def make_net(experiment: Experiment, resuming: bool) -> nn.Module:
    """A run that resumes brings its own weights, so none are fetched for it."""
    torch.manual_seed(experiment.seed)
    start = RANDOM if resuming else experiment.initial_checkpoint
    net = (
        BundledNet()
        if experiment.model_name == BUNDLED
        else EmbeddingNet(experiment, pretrained=start is None)
    )
    if start is not None and start != RANDOM:
        try:
            load_weights(net, Path(start))
        except (ModelError, OSError) as error:
            raise ModelError(
                f"{start}: not the {WEIGHTS_FILE} of a run with this model and head; "
                "leave out --initial_checkpoint to start from ImageNet's weights"
            ) from error
    return net


def _backbone(experiment: Experiment, pretrained: bool) -> Any:
    name = _TIMM_NAMES.get(experiment.model_name, experiment.model_name)
    try:
        card = timm.get_pretrained_cfg(name, allow_unregistered=False)
    except RuntimeError as error:
        raise UsageError(
            f"{name!r} is neither `{BUNDLED}` nor a model of timm's, such as resnet50"
        ) from error
    sized = card is not None and card.fixed_input_size
    options: dict[str, Any] = {"img_size": experiment.input_size[::-1]} if sized else {}
    try:
        return timm.create_model(name, pretrained, num_classes=0, **options)
    except Exception as error:  # The hub's, its client's and timm's share no base.
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"{name}: cannot be fetched or built ({reason:.150}); "
            f"--model_name {BUNDLED} needs no download"
        ) from error
