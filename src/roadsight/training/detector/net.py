"""The one family of heatmap nets, on any timm backbone: vehicles, wheels, keypoints."""

import copy
import math
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from roadsight.records import VEHICLE_CLASSES
from roadsight.training.backbone import (
    Pyramid,
    avoid_slow_gradients,
    feature_net,
    trains_on_cpu,
)

DEFAULT_BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"


class Head(NamedTuple):
    channels: int
    start: float = 0.0
    """What it outputs before training."""


VEHICLE_HEADS = {
    "centres": Head(1, -4.0),
    "sides": Head(4, math.log(2)),
    "classes": Head(len(VEHICLE_CLASSES)),
}
"""The logit that a vehicle's centre is in a cell, the logarithms of the distances to
its four sides in cells, and its class logits."""


def _convolution(
    inputs: int, outputs: int, kernel: int = 1, groups: int = 1
) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(
            inputs, outputs, kernel, padding=kernel // 2, groups=groups, bias=False
        ),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _separable(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    return nn.Sequential(
        _convolution(inputs, inputs, kernel, groups=inputs),
        _convolution(inputs, outputs),
    )


def _merge(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(_separable(inputs, inputs, 3), _separable(inputs, outputs, 3))


def _doubled(features: Tensor) -> Tensor:
    doubled: Tensor = functional.interpolate(features, scale_factor=2.0)
    return doubled


class HeatmapNet(nn.Module):
    """(B, H, W, 3) uint8 BGR in, with sides that are multiples of 32. Out, for each of
    `heads` in order, a (B, channels, H / stride, W / stride) map.

    `width` is the neck's channels at stride 8. `warm_start` says that trained weights
    will be loaded, so a CPU may freeze layers as it does when `pretrained`. `size` is
    the input's (height, width), which only transformers need.
    """

    backbone: Any
    mean: Tensor
    spread: Tensor
    _flips = True

    def __init__(
        self,
        backbone: str = DEFAULT_BACKBONE,
        pretrained: bool = True,
        *,
        heads: Mapping[str, Head] = VEHICLE_HEADS,
        stride: Literal[4, 8] = 8,
        width: int = 64,
        warm_start: bool = False,
        size: tuple[int, int] | None = None,
    ) -> None:
        super().__init__()
        self.stride, self.output_names = stride, tuple(heads)
        self.backbone = feature_net(backbone, pretrained, size)
        self._pyramid = Pyramid(self.backbone, (32, 16, 8, 4)[: 3 + (stride == 4)])
        channels = list(self._pyramid.channels)
        trained = pretrained or warm_start
        if backbone.startswith(("mobilenetv3", "mobilenetv4")):
            # The last block only widens the features for ImageNet's classifier.
            channels[0] = self.backbone.blocks[-1][0].conv.in_channels
            self.backbone.blocks[-1] = nn.Identity()
            if trained and trains_on_cpu():
                # The first layers see the most pixels and have the least to learn.
                for early in ("conv_stem", "bn1", "blocks.0"):
                    self.backbone.get_submodule(early).requires_grad_(False)
        for name, key in (("mean", "mean"), ("spread", "std")):
            values = torch.tensor(self.backbone.pretrained_cfg[key]).view(1, 3, 1, 1)
            self.register_buffer(name, 255 * values, persistent=False)

        wide = width * 3 // 2
        self.lateral_32 = _convolution(channels[0], wide)
        self.context = nn.Sequential(
            _separable(wide, wide, 7), _separable(wide, wide, 5)
        )
        self.lateral_16 = _convolution(channels[1], wide)
        self.merge_16 = _merge(wide, width)
        self.lateral_8 = _convolution(channels[2], width)
        self.merge_8 = _merge(width, width)
        if stride == 4:
            self.lateral_4 = _convolution(channels[3], width)
            self.merge_4 = _separable(width, width, 3)
        for name, head in heads.items():
            layer = nn.Conv2d(width, head.channels, 1)
            assert layer.bias is not None
            nn.init.normal_(layer.weight, std=0.01)
            nn.init.constant_(layer.bias, head.start)
            self.add_module(name, layer)
        avoid_slow_gradients(self, pretrained=trained)

    def for_export(self) -> HeatmapNet:
        """The same net with its first weights in BGR order. Turning each picture to RGB
        instead would take a quarter of its running time."""
        net = copy.deepcopy(self)
        stems = [
            layer
            for layer in net.backbone.modules()
            if isinstance(layer, nn.Conv2d) and layer.weight.shape[1] == 3
        ]
        if len(stems) == 1 and stems[0].groups == 1 and net._flips:
            stems[0].weight.data = stems[0].weight.data.flip(1)
            net.mean, net.spread = net.mean.flip(1), net.spread.flip(1)
            net._flips = False
        return net

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        pictures = pictures.flip(3) if self._flips else pictures
        planes = (pictures.permute(0, 3, 1, 2).float() - self.mean) / self.spread
        levels = self._pyramid(self.backbone(planes), planes)
        features = self.lateral_32(levels[0])
        features = features + self.context(features)
        features = self.merge_16(self.lateral_16(levels[1]) + _doubled(features))
        features = self.merge_8(self.lateral_8(levels[2]) + _doubled(features))
        if self.stride == 4:
            features = self.merge_4(self.lateral_4(levels[3]) + _doubled(features))
        with torch.autocast(features.device.type, enabled=False):
            features = features.float()
            return tuple(getattr(self, name)(features) for name in self.output_names)
