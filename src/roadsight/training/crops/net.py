"""One backbone with heads for the descriptor, each attribute and the quality."""

from typing import Any, NamedTuple

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from roadsight.attributes.crop_net import VALUES
from roadsight.training.backbone import avoid_slow_gradients, trains_on_cpu

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
SIDE_PX = 128
DESCRIPTOR_SIZE = 128
MEANING_SIZE = 96
_GRID = SIDE_PX // 16
_PART_HEIGHTS = (-0.55, 0.0, 0.55)
_TEXTURE_CHANNELS = 96
_PAINT_CHANNELS = 48


def _pointwise(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _part_places() -> Tensor:
    """(parts, cells) logits that start each part at its own height, off the edges."""
    steps = torch.linspace(-1, 1, _GRID)
    heights = torch.tensor(_PART_HEIGHTS).view(-1, 1, 1)
    return (-4 * (steps[:, None] - heights) ** 2 - 2 * steps**2).flatten(1)


class Heads(NamedTuple):
    descriptors: Tensor
    logits: dict[str, Tensor]
    """By attribute."""
    quality: Tensor
    """A logit."""
    meanings: Tensor
    """Its guess of the teacher's embedding, which serves only to train it."""


class MultiHeadNet(nn.Module):
    """Takes (B, 128, 128, 3) uint8 BGR.

    ImageNet's last features say what a thing is and little of its paint. So the heads
    also see middle features and a learned colour histogram, each pooled over three
    parts of the vehicle that the net finds for itself.
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, pretrained: bool = True) -> None:
        super().__init__()
        backbone: Any = timm.create_model(
            BACKBONE, pretrained=pretrained, features_only=True, out_indices=(3, 4)
        )
        self.backbone = backbone
        stem = backbone.conv_stem
        # Turning the first filters to BGR once spares turning every picture.
        stem.weight.data = stem.weight.data.flip(1)
        for name, key in (("mean", "mean"), ("spread", "std")):
            values = torch.tensor(backbone.pretrained_cfg[key][::-1])
            self.register_buffer(name, 255 * values.view(1, 3, 1, 1), persistent=False)
        for early in (stem, backbone.bn1, backbone.blocks[0]):
            # The first layers see the most pixels and have the least to learn.
            early.requires_grad_(not trains_on_cpu())

        middle, last = backbone.feature_info.channels()
        self.texture = _pointwise(middle, _TEXTURE_CHANNELS)
        self.paint = nn.Sequential(
            nn.AvgPool2d(8),
            _pointwise(3, 32),
            _pointwise(32, _PAINT_CHANNELS),
            nn.AvgPool2d(2),
        )
        self.attention = nn.Conv2d(_TEXTURE_CHANNELS, len(_PART_HEIGHTS), 1)
        self.places = nn.Parameter(_part_places())
        features = last + len(_PART_HEIGHTS) * (_TEXTURE_CHANNELS + _PAINT_CHANNELS)
        self.neck = nn.BatchNorm1d(features)
        self.descriptor = nn.Linear(features, DESCRIPTOR_SIZE, bias=False)
        self.attributes = nn.ModuleDict(
            {name: nn.Linear(features, len(values)) for name, values in VALUES.items()}
        )
        self.quality = nn.Sequential(
            nn.Linear(features, 48), nn.ReLU(), nn.Linear(48, 1)
        )
        self.meaning = nn.Linear(features, MEANING_SIZE)
        avoid_slow_gradients(self)

    def forward(self, pictures: Tensor) -> Heads:
        levels = (pictures.permute(0, 3, 1, 2).float() - self.mean) / self.spread
        middle, last = self.backbone(levels)
        texture = self.texture(middle)
        cells = torch.cat([texture, self.paint(levels)], 1).flatten(2)
        attention = self.attention(texture).flatten(2)
        with torch.autocast(pictures.device.type, enabled=False):
            weights = (attention.float() + self.places).softmax(2)
            parts = (weights @ cells.float().transpose(1, 2)).flatten(1)
            whole = functional.adaptive_avg_pool2d(last, 1).flatten(1).float()
            features = self.neck(torch.cat([whole, parts], 1))
            dropped = functional.dropout(features, 0.2, self.training)
            return Heads(
                functional.normalize(self.descriptor(features)),
                {name: head(dropped) for name, head in self.attributes.items()},
                self.quality(features),
                functional.normalize(self.meaning(features)),
            )


class WithProbabilities(nn.Module):
    """The net as it is exported."""

    def __init__(self, net: MultiHeadNet) -> None:
        super().__init__()
        self.net = net

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        heads = self.net(pictures)
        chances = (logits.softmax(1) for logits in heads.logits.values())
        return heads.descriptors, heads.quality.sigmoid(), *chances
