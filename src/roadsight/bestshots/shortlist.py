"""Ranks crops, and keeps few enough of them for a track of any length."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from roadsight.records import Crop
from roadsight.settings import Settings

_KEPT_FOR_EACH = 3
_CANDIDATES_FOR_EACH = 2
_HALF_QUALITY_PX = 64


class BestshotSettings(Settings):
    """A crop that breaks a rule is chosen only where too few crops keep them all."""

    count: int = Field(3, ge=3, le=20, description="Bestshots for each track.")
    edge_margin: float = Field(
        0.01, ge=0, lt=0.5, description="From the picture's edge, as a share of it."
    )
    max_overlap: float = Field(
        0.15, ge=0, le=1, description="The share of the box that others may cover."
    )
    min_size_px: float = Field(
        32, ge=0, description="The side of a square as large as the box."
    )
    min_sharpness: float = Field(0.15, ge=0, le=1, description="0 takes any blur.")
    spacing_s: float = Field(
        1.0, ge=0, description="Higher gives more varied views, and worse ones."
    )
    learned_weight: float = Field(
        2, ge=0, le=10, description="0 ranks by size, sharpness and overlap alone."
    )
    side_views: int = Field(
        2, ge=0, le=20, description="Places kept for whole side-on views, for axles."
    )


@dataclass(frozen=True, slots=True)
class Shot:
    crop: Crop
    quality: float
    """From 0 to 1. A crop that keeps every rule is at 0.5 or more, and others below."""

    @property
    def keeps_rules(self) -> bool:
        return self.quality >= 0.5

    @property
    def merit(self) -> float:
        """From 0 to 1, among shots that alike keep or break the rules."""
        return min((self.quality - 0.5 * self.keeps_rules) / 0.499, 1)


class Shortlist:
    def __init__(
        self,
        settings: BestshotSettings,
        width: int,
        height: int,
        shots: list[Shot] | None = None,
    ) -> None:
        """`shots` is its whole state, which it changes in place."""
        self._settings = settings
        self._size = width, height
        self._shots = [] if shots is None else shots

    def __len__(self) -> int:
        return len(self._shots)

    def offer(self, crop: Crop) -> float:
        """Returns the crop's quality."""
        shot = Shot(crop, self._quality(crop))
        self._shots.append(shot)
        kept = _KEPT_FOR_EACH * self._settings.count
        if len(self._shots) >= 2 * kept:
            self._shots[:] = self._best(kept)
        return shot.quality

    def candidates(self) -> list[Shot]:
        """Those that the bestshots are picked from."""
        return self._best(_CANDIDATES_FOR_EACH * self._settings.count)

    def _best(self, count: int) -> list[Shot]:
        # No net has looked yet, but a vehicle's box is widest from the side.
        widths = [
            _aspect(shot.crop) ** 2 * is_whole(shot.crop, self._size, self._settings)
            for shot in self._shots
        ]
        rows = spread(self._shots, count, self._settings, widths)
        return [self._shots[row] for row in rows]

    def _quality(self, crop: Crop) -> float:
        rules = self._settings
        left, top, right, bottom = crop.xyxy
        size_px = math.sqrt((right - left) * (bottom - top))
        whole = is_whole(crop, self._size, rules)
        keeps_rules = (
            whole
            and crop.overlap <= rules.max_overlap
            and size_px >= rules.min_size_px
            and crop.sharpness >= rules.min_sharpness
        )
        merit = (
            size_px
            / (size_px + _HALF_QUALITY_PX)
            * (1 - crop.overlap) ** 2
            * (0.6 + 0.4 * crop.sharpness)
            * math.sqrt(crop.score)
            * (1 if whole else 0.5)
        )
        return quality_of(keeps_rules, merit)


def quality_of(keeps_rules: bool, merit: float) -> float:
    return round(0.5 * keeps_rules + 0.499 * merit, 3)


def is_whole(crop: Crop, size: tuple[int, int], rules: BestshotSettings) -> bool:
    (left, top, right, bottom), (width, height) = crop.xyxy, size
    from_edge = min(left / width, top / height, 1 - right / width, 1 - bottom / height)
    return from_edge >= rules.edge_margin


def spread(
    shots: Sequence[Shot], count: int, rules: BestshotSettings, sides: Sequence[float]
) -> list[int]:
    """Indices of `count` good shots that lie apart in time, those that keep the rules
    first. `sides` is higher for a whole side-on view, and 0 for any other."""
    chosen: list[int] = []
    novelty = dict.fromkeys(range(len(shots)), 1.0)

    def worth(row: int) -> tuple[bool, float, float]:
        merit = shots[row].merit * novelty[row]
        side = sides[row] if len(chosen) < rules.side_views else 0
        return shots[row].keeps_rules, side * merit, merit

    while novelty and len(chosen) < count:
        best = max(novelty, key=worth)
        chosen.append(best)
        del novelty[best]
        for row in novelty:
            apart_s = abs(shots[row].crop.time_s - shots[best].crop.time_s)
            if apart_s < rules.spacing_s:
                novelty[row] = min(novelty[row], 0.3 + 0.7 * apart_s / rules.spacing_s)
    return chosen


def _aspect(crop: Crop) -> float:
    left, top, right, bottom = crop.xyxy
    return (right - left) / max(bottom - top, 1)
