"""What each head is asked to get right."""

import torch
from torch import Tensor, nn

from roadsight.training.loop import Batch

_TEMPERATURE = 0.08
"""Higher draws one vehicle's descriptors closer, and look-alikes' too."""
_NEVER = -1e4
_WEIGHTS = {
    "body_type": 1.0,
    "colour": 1.5,
    "service": 0.7,
    "viewpoint": 0.7,
    "meaning": 2.0,
}


def losses(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    heads = net(batch["pictures"])
    with torch.autocast(heads.descriptors.device.type, enabled=False):
        surprises = _identity_surprises(heads.descriptors, batch["identities"])
        terms = {
            name: _WEIGHTS[name] * _teacher_loss(logits, batch[f"taught_{name}"])
            for name, logits in heads.logits.items()
        }
        wanted = batch["meanings"]
        likeness = (heads.meanings * wanted).sum() / wanted.square().sum().clamp(min=1)
        return terms | {
            "identity": surprises.mean(),
            "label": _label_loss(heads.logits["body_type"], batch["allowed_types"]),
            "meaning": -_WEIGHTS["meaning"] * likeness,
            "quality": nn.functional.binary_cross_entropy_with_logits(
                heads.quality[:, 0], _rightness(heads.logits, surprises, batch)
            ),
        }


def _identity_surprises(descriptors: Tensor, identities: Tensor) -> Tensor:
    """Each view must pick its partner out of the batch."""
    rows = torch.arange(len(descriptors), device=descriptors.device)
    partners = rows ^ 1
    # A vehicle that was drawn twice is not its own rival.
    left_out = (identities[:, None] == identities) & (rows != partners[:, None])
    logits = (descriptors @ descriptors.T / _TEMPERATURE).masked_fill(left_out, _NEVER)
    return nn.functional.cross_entropy(logits, partners, reduction="none")


@torch.no_grad()
def _rightness(logits: dict[str, Tensor], surprises: Tensor, batch: Batch) -> Tensor:
    """The mean chance that identity, body type and colour come out right."""
    right, judged = (-surprises).exp(), torch.ones_like(surprises)
    for name in ("body_type", "colour"):
        taught = batch[f"taught_{name}"]
        right = right + (logits[name].softmax(1) * taught).sum(1)
        judged = judged + taught.sum(1)
    return right / judged * batch["allowed_types"].any(1)


def _label_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Any of the body types that the public label leaves open will do."""
    surprise = -logits.log_softmax(1).masked_fill(~allowed, _NEVER).logsumexp(1)
    return (surprise * allowed.any(1)).mean()


def _teacher_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Rows of zeros have no target."""
    divergence = nn.functional.kl_div(logits.log_softmax(1), targets, reduction="sum")
    return divergence / targets.sum().clamp(min=1)
