"""What the heatmap net is asked to output, and how far off it is."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from roadsight import boxes
from roadsight.detection.heatmap import STRIDE
from roadsight.records import Array
from roadsight.training.loop import Batch

SIGMA_SHARE = 0.13
"""The width of a vehicle's bump on the heatmap, as a share of its box."""
RARE_CLASS_WEIGHTS = (1.0, 2.0, 1.5, 1.3, 1.0, 2.5)


def targets(xyxy: Array, classes: Array, height: int, width: int) -> dict[str, Array]:
    """Maps over the cells of one picture. A box with no class is a region to ignore.

    Each vehicle is a Gaussian bump of height 1. A large bump's cells weigh less, so
    that one near truck does not drown ten far cars.
    """
    shape = (height // STRIDE, width // STRIDE)
    heat = np.zeros(shape, np.float32)
    weight = np.ones(shape, np.float32)
    box_weight = np.zeros(shape, np.float32)
    sides = np.ones((*shape, 4), np.float32)
    allowed = np.ones((*shape, classes.shape[1]), bool)
    y, x = (np.arange(cells) + 0.5 for cells in shape)
    cells, known = xyxy / STRIDE, classes.sum(axis=1) > 0
    for left, top, right, bottom in cells[~known]:
        weight[int(top) : int(bottom) + 1, int(left) : int(right) + 1] = 0
    for index in np.argsort(-boxes.areas(cells)):
        if not known[index]:
            continue
        left, top, right, bottom = cells[index]
        bump = np.outer(_bump(y, top, bottom), _bump(x, left, right))
        rows, columns = np.nonzero((bump > 0.12) & (bump >= heat))
        values = bump[rows, columns]
        share = 1 / np.sqrt(max(values.sum(), 1))
        heat[rows, columns] = values
        weight[rows, columns] = min(1, 1.5 * share)
        box_weight[rows, columns] = values * share
        sides[rows, columns] = np.stack(
            [x[columns] - left, y[rows] - top, right - x[columns], bottom - y[rows]], 1
        )
        allowed[rows, columns] = classes[index]
    return {
        "heat": heat,
        "weight": weight,
        "box_weight": box_weight,
        "sides": sides,
        "allowed": allowed,
    }


def _bump(places: Array, low: float, high: float) -> Array:
    sigma = max(SIGMA_SHARE * (high - low), 0.3)
    values: Array = np.exp(-0.5 * ((places - (low + high) / 2) / sigma) ** 2)
    return values / max(values.max(), 1e-9)


def side_distances(logarithms: Tensor) -> Tensor:
    """In cells. They reach below zero, as a far vehicle may miss its cell's centre."""
    return logarithms.clamp(max=6).exp() - 0.5


def losses(
    net: Callable[[Tensor], Sequence[Tensor]],
    batch: Batch,
    class_weights: Sequence[float] = RARE_CLASS_WEIGHTS,
) -> dict[str, Tensor]:
    centres, sides, classes = (
        output.permute(0, 2, 3, 1) for output in net(batch["pictures"])
    )
    near = batch["box_weight"] > 0
    box_weight = batch["box_weight"][near]
    total = box_weight.sum().clamp(min=8)
    iou, giou = _overlaps(side_distances(sides[near]), batch["sides"][near])

    # A centre's score also says how well its box fits, which ranks boxes better.
    wanted = batch["heat"].clone()
    wanted[near] *= iou.detach().clamp(min=0.05).sqrt()
    logits = centres[..., 0]
    entropy = functional.binary_cross_entropy_with_logits(
        logits, wanted, reduction="none"
    )
    focal = entropy * (logits.sigmoid() - wanted).square() * batch["weight"]

    allowed = batch["allowed"][near]
    likelihood = classes[near].log_softmax(1).masked_fill(~allowed, -1e4).logsumexp(1)
    rarity = torch.tensor(class_weights, device=allowed.device)
    class_weight = torch.where(allowed, rarity, 10).amin(1)
    return {
        "centres": 2 * focal.sum() / total,
        "boxes": 2 * ((1 - giou) * box_weight).sum() / total,
        "classes": -0.4 * (likelihood * class_weight * box_weight).sum() / total,
    }


def _overlaps(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """IoU and generalised IoU of boxes given as distances from one point."""

    def area(sides: Tensor) -> Tensor:
        return (sides[:, :2] + sides[:, 2:]).clamp(min=0).prod(1)

    shared = area(torch.minimum(first, second))
    union = area(first) + area(second) - shared + 1e-6
    hull = area(torch.maximum(first, second)) + 1e-6
    return shared / union, shared / union - (hull - union) / hull
