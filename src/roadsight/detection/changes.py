"""Says where a picture has changed since the detector last saw it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from roadsight.records import Array

_LEVELS = (6, 12)
"""The grey levels that make a change, in a flat picture and in one full of contrast."""
_LEVELS_PER_DEVIATION = 0.3
_NEIGHBOURS = (3, 3)
_LEAST_TOGETHER = 3
"""Noise changes single pixels, and the farthest vehicle a few that touch."""
_SETTLE_S, _STIRRED_SHARE = 2.0, 0.02
"""The whole picture is looked at this often, if this share of it has changed."""
_RESTING_S = 30.0
"""And this often in any case."""


@dataclass(frozen=True, slots=True)
class Change:
    mask: Array
    """The thumbnail's changed pixels are 1."""
    xyxy: Array
    """(4,) around them all, in fractions of the picture."""

    @property
    def is_none(self) -> bool:
        return bool(self.xyxy[2] == 0)

    def share_in(self, fractions: Array) -> Array:
        """(N,) how much of each box has changed."""
        cells = (fractions * (self.mask.shape[::-1] * 2)).astype(int).tolist()
        cuts = (self.mask[y0 : y1 + 1, x0 : x1 + 1] for x0, y0, x1, y1 in cells)
        return np.array([cut.mean() if cut.size else 0 for cut in cuts])


@dataclass(slots=True)
class ChangeWatch:
    """Compares each place with its last looked-at state, not with the frame before, so
    that the slowest creep adds up to a change. Plain data, decided by pixels alone."""

    size: tuple[int, int] = (0, 0)
    seen: Array | None = None
    level: int = 0
    whole_s: float = -math.inf
    changed_s: float = -math.inf
    stirred: float = 0
    """The shares of the picture that changed since `whole_s`, added up."""

    def see(
        self, time_s: float, size: tuple[int, int], thumbnail: Array
    ) -> Change | None:
        """None where the whole picture is due a look."""
        wait_s = _SETTLE_S if self.stirred >= _STIRRED_SHARE else _RESTING_S
        if self.seen is None or size != self.size or time_s - self.whole_s >= wait_s:
            deviation = cv2.meanStdDev(thumbnail)[1].item()
            self.level = round(np.clip(_LEVELS_PER_DEVIATION * deviation, *_LEVELS))
            self.size, self.seen = size, thumbnail.copy()
            self.whole_s, self.changed_s, self.stirred = time_s, time_s, 0
            return None
        difference = cv2.absdiff(self.seen, thumbnail)
        _, mask = cv2.threshold(difference, self.level, 1, cv2.THRESH_BINARY)
        if cv2.hasNonZero(mask):
            together = cv2.boxFilter(mask, -1, _NEIGHBOURS, normalize=False)
            mask[together < _LEAST_TOGETHER] = 0
        left, top, width, height = cv2.boundingRect(mask)
        if width:
            self.changed_s = time_s
        right, bottom = left + width, top + height
        self.seen[top:bottom, left:right] = thumbnail[top:bottom, left:right]
        self.stirred += cv2.countNonZero(mask) / mask.size
        return Change(mask, np.divide([left, top, right, bottom], mask.shape[::-1] * 2))
