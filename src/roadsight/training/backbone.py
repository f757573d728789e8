"""Any timm net as a pyramid of features, and what makes one train faster on a CPU."""

import logging
import math
from collections.abc import Sequence
from typing import Any, cast

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from roadsight.errors import ModelError, UsageError


def feature_net(name: str, pretrained: bool, size: tuple[int, int] | None) -> Any:
    """`size` is (height, width), which only nets with a fixed input need."""
    models = cast(Any, timm).models
    if not models.is_model(name):
        raise UsageError(f"{name}: timm has no such backbone; try resnet50")
    # It warns that the classifier's weights are left over, as they must be.
    logging.getLogger("timm.models._builder").setLevel(logging.ERROR)
    try:
        usual = models.get_pretrained_cfg(name)
        fixed = {"img_size": size} if size and usual and usual.fixed_input_size else {}
        return models.create_model(name, pretrained, features_only=True, **fixed)
    except (RuntimeError, TypeError) as error:
        raise UsageError(f"{name}: {error}") from error
    except OSError as error:
        raise ModelError(
            f"{name}: its weights cannot be fetched from the hub"
        ) from error


class Pyramid:
    """Which of a backbone's features serve at each stride. A plain transformer has one
    resolution only, so its last features are resized to all."""

    def __init__(self, backbone: Any, strides: Sequence[int]) -> None:
        self._strides = strides
        self._reductions = backbone.feature_info.reduction()
        self._channels_last = getattr(backbone, "output_fmt", None) == "NHWC"
        deepest_first = range(len(self._reductions))[::-1]
        self._picks = [
            min(deepest_first, key=lambda i: abs(math.log(self._reductions[i] / each)))
            for each in strides
        ]
        self.channels = [backbone.feature_info.channels()[i] for i in self._picks]

    def __call__(self, features: Sequence[Tensor], planes: Tensor) -> list[Tensor]:
        levels = []
        for pick, stride in zip(self._picks, self._strides, strict=True):
            level = features[pick]
            if self._channels_last:
                level = level.permute(0, 3, 1, 2)
            if self._reductions[pick] != stride:
                size = [side // stride for side in planes.shape[2:]]
                level = functional.interpolate(level, size, mode="bilinear")
            levels.append(level)
        return levels


class _FullPrecision(nn.Conv2d):
    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast(input.device.type, enabled=False):
            return super().forward(input.float()).to(input.dtype)


def trains_on_cpu() -> bool:
    return not torch.cuda.is_available()


def avoid_slow_gradients(net: nn.Module, *, pretrained: bool = True) -> None:
    """oneDNN has no fast gradient for a depthwise convolution that is strided or wider
    than 3 in bf16, nor for a wide one's weights at all. So on a CPU those run in
    float32, and a pretrained backbone's wide ones keep their few weights."""
    if not trains_on_cpu():
        return
    for name, layer in net.named_modules():
        if type(layer) is nn.Conv2d and layer.groups > 1:
            wide = layer.kernel_size[0] > 3
            if wide and pretrained and name.startswith("backbone"):
                layer.requires_grad_(False)
            if layer.stride[0] > 1 or (wide and layer.weight.requires_grad):
                layer.__class__ = _FullPrecision
