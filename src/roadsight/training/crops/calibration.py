"""Makes the net's probabilities as sure as it is right."""

import logging
from collections.abc import Sequence

import numpy as np
import torch
from scipy.optimize import minimize_scalar

from roadsight.inference.stretching import stretched
from roadsight.records import Array
from roadsight.training.crops.net import SIDE_PX, MultiHeadNet
from roadsight.training.crops.probe import surprise
from roadsight.training.crops.vehicles import Vehicle

log = logging.getLogger(__name__)

_MIN_LABELS = 50


@torch.no_grad()
def calibrate(net: MultiHeadNet, held_out: Sequence[Vehicle]) -> None:
    """Scales each head to fit the labels, where enough vehicles have one."""
    if len(held_out) < _MIN_LABELS:
        return
    crops = [stretched(each.views[0].crop(), SIDE_PX, SIDE_PX) for each in held_out]
    heads = net(torch.from_numpy(np.stack(crops)))
    for name, head in net.attributes.items():
        allowed = np.array([vehicle.allowed(name) for vehicle in held_out])
        if np.count_nonzero(~allowed.all(axis=1)) >= _MIN_LABELS:
            scale = best_scale(heads.logits[name].numpy(), allowed)
            log.info("Calibration scales the logits of %s by %.2f", name, scale)
            for parameter in head.parameters():
                parameter.mul_(scale)


def best_scale(logits: Array, allowed: Array) -> float:
    found = minimize_scalar(
        lambda scale: surprise(scale * logits, allowed).sum(), bounds=(0.3, 3)
    )
    return float(found.x)
