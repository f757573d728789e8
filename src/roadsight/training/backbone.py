"""Makes timm's mobile nets train much faster on a CPU."""

import torch
from torch import Tensor, nn


class _FullPrecision(nn.Conv2d):
    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast(input.device.type, enabled=False):
            return super().forward(input.float()).to(input.dtype)


def avoid_slow_gradients(net: nn.Module) -> None:
    """oneDNN has no fast gradient for a depthwise convolution that is strided or wider
    than 3 in bf16, nor for a wide one's weights at all. So those run in float32, and
    the backbone's wide ones keep their few pretrained weights."""
    for name, layer in net.named_modules():
        if type(layer) is nn.Conv2d and layer.groups > 1:
            wide = layer.kernel_size[0] > 3
            if wide and name.startswith("backbone"):
                layer.requires_grad_(False)
            if layer.stride[0] > 1 or (wide and layer.weight.requires_grad):
                layer.__class__ = _FullPrecision
