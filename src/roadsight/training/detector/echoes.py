"""Fills a GPU's batches with earlier ones in a new light, where the processor cannot
make fresh ones fast enough."""

from collections import defaultdict, deque
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from roadsight.training.detector.loss import losses
from roadsight.training.loop import Batch

_REMEMBERED = 150
"""Batches of each shape."""


class Echoes:
    """`losses`, on each batch joined by `count` earlier ones."""

    def __init__(self, count: int, seed: int) -> None:
        self._count = count
        self._random = np.random.default_rng(seed)
        self._earlier: dict[torch.Size, deque[Batch]] = defaultdict(
            lambda: deque(maxlen=_REMEMBERED)
        )

    def __call__(self, net: nn.Module, batch: Batch) -> Mapping[str, Tensor]:
        earlier = self._earlier[batch["pictures"].shape]
        earlier.append(batch)
        rows = self._random.integers(len(earlier), size=self._count)
        parts = [batch, *(self._altered(earlier[row]) for row in rows)]
        return losses(
            net, {key: torch.cat([each[key] for each in parts]) for key in batch}
        )

    def _altered(self, batch: Batch) -> Batch:
        batch = mirrored(batch) if self._random.random() < 0.7 else batch
        levels = batch["pictures"].float() / 255
        noise = torch.randn(len(levels), 1, 1, 5, device=levels.device)
        gains = (0.15 * noise[..., :1] + 0.06 * noise[..., 1:4]).exp()
        levels = levels ** (0.2 * noise[..., 4:]).exp() * gains
        return {**batch, "pictures": (255 * levels).clamp(max=255).byte()}


def mirrored(batch: Batch) -> Batch:
    flipped = {key: value.flip(2) for key, value in batch.items()}
    left, top, right, bottom = flipped["sides"].unbind(3)
    return flipped | {"sides": torch.stack([right, top, left, bottom], 3)}
