"""The detector's net and loss, with the wheels' heads."""

from torch import Tensor, nn
from torch.nn import functional

from roadsight.training.detector import loss
from roadsight.training.detector.net import VEHICLE_HEADS, Head, HeatmapNet
from roadsight.training.loop import Batch

_HEADS = VEHICLE_HEADS | {"classes": Head(2), "unseen": Head(2, -5.0)}
"""A wheel is the vehicle's own, or another. `unseen` marks where one of its own is
hidden, and the edge beyond which it has one."""
_UNSEEN_WEIGHT = 25


def wheel_net(pretrained: bool) -> HeatmapNet:
    net = HeatmapNet(pretrained=pretrained, heads=_HEADS, warm_start=not pretrained)
    # Without its last residual block, the net and its weights fit in 4 MB.
    net.backbone.blocks[3][-1] = nn.Identity()
    return net


def losses(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    *maps, unseen = net(batch["pictures"])
    entropy = functional.binary_cross_entropy_with_logits(
        unseen, batch["unseen"], reduction="none"
    )
    known = batch["unseen"].maximum(batch["complete"].view(-1, 1, 1, 1))
    return loss.losses(lambda _: maps, batch, (1.0, 2.0)) | {
        "unseen": _UNSEEN_WEIGHT * (entropy * known).mean()
    }
