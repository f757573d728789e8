"""How traffic lately moved at each place: the best guess for a vehicle seen once.

At a few frames a second a new vehicle's next box is lengths away, perhaps nearer to
its follower's. The vehicles that came before it tell where to look.
"""

from dataclasses import dataclass, field

import numpy as np

from roadsight.records import Array
from roadsight.tracking.motion import sizes

_CAPACITY = 512


@dataclass(slots=True)
class Flow:
    """A ring of recent boxes with their velocities."""

    ring: Array = field(default_factory=lambda: np.zeros((_CAPACITY, 8)))
    count: int = 0

    def learn(self, states: Array) -> None:
        """From (N, 8) boxes and velocities."""
        states = states[:_CAPACITY]
        self.ring[(self.count + np.arange(len(states))) % _CAPACITY] = states
        self.count += len(states)

    def guess(self, xyxy: Array, unknown: Array, doubt: float) -> tuple[Array, Array]:
        """(N, 4) velocities and their (N, 4, 4) covariances, which tend to `unknown`
        where nothing like these boxes has been seen."""
        states = self.ring[: self.count]
        size, known_size = sizes(xyxy), sizes(states[:, :4])
        offsets = xyxy[:, None] - states[:, :4]
        distances = np.einsum("nki,nki->nk", offsets, offsets)
        distances /= size[:, None] * known_size
        weights = 1 / (1 + distances) ** 2
        totals = weights.sum(axis=1) + doubt
        seen = states[:, 4:]
        velocities = weights @ seen / totals[:, None]
        spreads = (weights[:, None] * seen.T) @ seen + doubt * unknown
        spreads /= totals[:, None, None]
        # Some of the mean stays in the spread: this vehicle may be faster or slower.
        spreads -= 0.9 * velocities[:, :, None] * velocities[:, None]
        return velocities, spreads + 0.03 * unknown
