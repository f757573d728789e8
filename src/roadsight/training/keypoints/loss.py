"""How far a net's heatmaps and offsets are from the labelled points."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from roadsight.keypoints.finder import STRIDE
from roadsight.training.loop import Batch

SIGMA_CELLS = 1.0


def losses(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    """Each part's heatmap is one softmax over the cells and `nowhere`, which learns in
    far fewer steps than a sigmoid in each cell. A missing point teaches `nowhere`."""
    heat, offsets = net(batch["pictures"])
    height, width = heat.shape[2:]
    cells = batch["points"].nan_to_num(-1) / STRIDE
    x, y = cells[..., 0, None, None], cells[..., 1, None, None]
    present = (x >= 0) & (x <= width) & (y >= 0) & (y <= height)
    across = x - 0.5 - torch.arange(width, device=heat.device)
    down = y - 0.5 - torch.arange(height, device=heat.device)[:, None]
    bump = (-0.5 * (across.square() + down.square()) / SIGMA_CELLS**2).exp() * present
    bump = bump / bump.sum((2, 3), keepdim=True).clamp(min=1e-6)

    logits = functional.pad(heat.flatten(2), (0, 1))
    wanted = torch.cat([bump.flatten(2), ~present.flatten(2)], dim=2)
    misses = (offsets[:, 0::2] - across).abs() + (offsets[:, 1::2] - down).abs()
    return {
        "heat": -(wanted * logits.log_softmax(2)).sum(2).mean(),
        "offsets": 0.5 * (misses * bump).sum() / present.sum().clamp(min=1),
    }
