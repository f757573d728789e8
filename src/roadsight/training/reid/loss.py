"""The triplet losses of Hermans, Beyer and Leibe, arXiv:1703.07737."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from roadsight.reid.experiment import Experiment, Metric
from roadsight.training.loop import Batch


def losses(experiment: Experiment, net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    vectors = net(batch["pictures"])
    with torch.autocast(vectors.device.type, enabled=False):
        apart = pairwise(vectors.float(), experiment.metric)
        mine = batch_hard if experiment.loss == "batch_hard" else batch_all
        loss = mine(apart, batch["identities"], batch["groups"], experiment.margin)
    return {"loss": loss}


def pairwise(vectors: Tensor, metric: Metric) -> Tensor:
    if metric == "cosine":
        units = functional.normalize(vectors)
        return 1 - units @ units.T
    differences = vectors[:, None] - vectors
    if metric == "cityblock":
        return differences.abs().sum(2)
    squares = differences.square().sum(2)
    # The root has no gradient at zero.
    return squares if metric == "sqeuclidean" else (squares + 1e-12).sqrt()


def batch_hard(
    apart: Tensor, identities: Tensor, groups: Tensor, margin: float | str
) -> Tensor:
    """Each picture with its farthest match and its nearest rival."""
    matches, rivals = _pairs(identities, groups)
    farthest = apart.masked_fill(~matches, -torch.inf).amax(1)
    nearest = apart.masked_fill(~rivals, torch.inf).amin(1)
    return _penalty(farthest - nearest, margin).mean()


def batch_all(
    apart: Tensor, identities: Tensor, groups: Tensor, margin: float | str
) -> Tensor:
    """Every triplet. Those that already keep a fixed margin do not dilute the mean."""
    matches, rivals = _pairs(identities, groups)
    anchors, partners = matches.nonzero(as_tuple=True)
    excess = (apart[anchors, partners, None] - apart[anchors])[rivals[anchors]]
    penalties = _penalty(excess, margin)
    if isinstance(margin, str):
        return penalties.mean()
    return penalties.sum() / penalties.count_nonzero().clamp(min=1)


def _pairs(identities: Tensor, groups: Tensor) -> tuple[Tensor, Tensor]:
    """Which pairs are one identity, and which are two of one group."""
    same = identities[:, None] == identities
    itself = torch.eye(len(same), dtype=torch.bool, device=same.device)
    return same & ~itself, ~same & (groups[:, None] == groups)


def _penalty(excess: Tensor, margin: float | str) -> Tensor:
    if isinstance(margin, str):
        return functional.softplus(excess) if margin == "soft" else excess
    return functional.relu(excess + margin)
