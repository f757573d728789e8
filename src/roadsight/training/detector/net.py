"""A centre-heatmap net on a timm backbone."""

import copy
import math
from typing import Any, cast

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from roadsight.records import VEHICLE_CLASSES
from roadsight.training.backbone import avoid_slow_gradients

DEFAULT_BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"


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


def _doubled(features: Tensor) -> Tensor:
    doubled: Tensor = functional.interpolate(features, scale_factor=2.0)
    return doubled


class HeatmapNet(nn.Module):
    """(B, H, W, 3) uint8 BGR in, with sides that are multiples of 32.

    Out, for each cell of 8 pixels: the logit that a vehicle's centre is there, the
    logarithms of the distances to its four sides in cells, and its class logits.
    """

    backbone: Any
    mean: Tensor
    spread: Tensor
    _flips = True

    def __init__(
        self, backbone: str = DEFAULT_BACKBONE, pretrained: bool = True
    ) -> None:
        super().__init__()
        self.backbone = cast(Any, timm).create_model(
            backbone, pretrained=pretrained, features_only=True, out_indices=(2, 3, 4)
        )
        channels = self.backbone.feature_info.channels()
        if backbone.startswith("mobilenet"):
            # The last block only widens the features for ImageNet's classifier.
            channels[-1] = self.backbone.blocks[-1][0].conv.in_channels
            self.backbone.blocks[-1] = nn.Identity()
            # The first layers see the most pixels and have the least to learn.
            for early in (
                self.backbone.conv_stem,
                self.backbone.bn1,
                self.backbone.blocks[0],
            ):
                early.requires_grad_(False)
        for name, key in (("mean", "mean"), ("spread", "std")):
            values = torch.tensor(self.backbone.pretrained_cfg[key]).view(1, 3, 1, 1)
            self.register_buffer(name, 255 * values, persistent=False)

        self.lateral_32 = _convolution(channels[2], 96)
        self.context = nn.Sequential(_separable(96, 96, 7), _separable(96, 96, 5))
        self.lateral_16 = _convolution(channels[1], 96)
        self.merge_16 = nn.Sequential(_separable(96, 96, 3), _separable(96, 64, 3))
        self.lateral_8 = _convolution(channels[0], 64)
        self.merge_8 = nn.Sequential(_separable(64, 64, 3), _separable(64, 64, 3))
        self.centres = nn.Conv2d(64, 1, 1)
        self.sides = nn.Conv2d(64, 4, 1)
        self.classes = nn.Conv2d(64, len(VEHICLE_CLASSES), 1)
        for head, start in ((self.centres, -4.0), (self.sides, math.log(2))):
            assert head.bias is not None
            nn.init.normal_(head.weight, std=0.01)
            nn.init.constant_(head.bias, start)
        avoid_slow_gradients(self)

    def for_export(self) -> "HeatmapNet":
        """The same net with its first weights in BGR order. Turning each picture to RGB
        instead would take a quarter of its running time."""
        net = copy.deepcopy(self)
        stem = next(each for each in net.modules() if isinstance(each, nn.Conv2d))
        stem.weight.data = stem.weight.data.flip(1)
        net.mean, net.spread, net._flips = net.mean.flip(1), net.spread.flip(1), False
        return net

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        pictures = pictures.flip(3) if self._flips else pictures
        planes = pictures.permute(0, 3, 1, 2).float()
        fine, middle, coarse = self.backbone((planes - self.mean) / self.spread)
        coarse = self.lateral_32(coarse)
        coarse = coarse + self.context(coarse)
        middle = self.merge_16(self.lateral_16(middle) + _doubled(coarse))
        fine = self.merge_8(self.lateral_8(fine) + _doubled(middle))
        with torch.autocast(fine.device.type, enabled=False):
            fine = fine.float()
            return self.centres(fine), self.sides(fine), self.classes(fine)
