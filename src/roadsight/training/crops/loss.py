"""What each head is asked to get right."""

import torch
from torch import Tensor, nn

from roadsight.training.loop import Batch

_TEMPERATURE = 0.08
"""Higher draws one vehicle's descriptors closer, and look-alikes' too."""
_NEVER = -1e4


def losses(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    descriptors, type_logits, colour_logits = net(batch["pictures"])
    with torch.autocast(descriptors.device.type, enabled=False):
        return {
            "identity": _identity_loss(descriptors, batch["identities"]),
            "label": _label_loss(type_logits, batch["allowed_types"]),
            "body_type": 0.7 * _teacher_loss(type_logits, batch["body_types"]),
            "colour": _teacher_loss(colour_logits, batch["colours"]),
        }


def _identity_loss(descriptors: Tensor, identities: Tensor) -> Tensor:
    """Each view must pick its partner out of the batch."""
    rows = torch.arange(len(descriptors), device=descriptors.device)
    partners = rows ^ 1
    # A vehicle that was drawn twice is not its own rival.
    left_out = (identities[:, None] == identities) & (rows != partners[:, None])
    logits = descriptors @ descriptors.T / _TEMPERATURE
    return nn.functional.cross_entropy(logits.masked_fill(left_out, _NEVER), partners)


def _label_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Any of the body types that the public label leaves open will do."""
    surprise = -logits.log_softmax(1).masked_fill(~allowed, _NEVER).logsumexp(1)
    return (surprise * allowed.any(1)).mean()


def _teacher_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Rows of zeros have no target."""
    divergence = nn.functional.kl_div(logits.log_softmax(1), targets, reduction="sum")
    return divergence / targets.sum().clamp(min=1)
