"""Ranks crops, and keeps few enough of them for a track of any length."""

import math
from dataclasses import dataclass

from pydantic import Field

from roadsight.records import Crop
from roadsight.settings import Settings

_KEPT_FOR_EACH = 3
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


@dataclass(frozen=True, slots=True)
class Shot:
    crop: Crop
    quality: float
    """From 0 to 1. A crop that keeps every rule is at 0.5 or more, and others below."""


class Shortlist:
    def __init__(self, settings: BestshotSettings, width: int, height: int) -> None:
        self._settings = settings
        self._width, self._height = width, height
        self._shots: list[Shot] = []

    def __len__(self) -> int:
        return len(self._shots)

    def offer(self, crop: Crop) -> float:
        """Returns the crop's quality."""
        shot = Shot(crop, self._quality(crop))
        self._shots.append(shot)
        kept = _KEPT_FOR_EACH * self._settings.count
        if len(self._shots) >= 2 * kept:
            self._shots = self._spread(kept)
        return shot.quality

    def candidates(self) -> list[Shot]:
        """Those that the bestshots are picked from."""
        return self.best()

    def best(self) -> list[Shot]:
        return sorted(
            self._spread(self._settings.count), key=lambda shot: -shot.quality
        )

    def _spread(self, count: int) -> list[Shot]:
        spacing_s = self._settings.spacing_s
        chosen: list[Shot] = []

        def worth(shot: Shot) -> tuple[bool, float]:
            keeps_rules = shot.quality >= 0.5
            apart_s = min(
                (abs(shot.crop.time_s - each.crop.time_s) for each in chosen),
                default=math.inf,
            )
            novelty = 1 if apart_s >= spacing_s else 0.3 + 0.7 * apart_s / spacing_s
            return keeps_rules, (shot.quality - 0.5 * keeps_rules) * novelty

        remaining = list(self._shots)
        while remaining and len(chosen) < count:
            best = max(range(len(remaining)), key=lambda index: worth(remaining[index]))
            chosen.append(remaining.pop(best))
        return chosen

    def _quality(self, crop: Crop) -> float:
        rules = self._settings
        left, top, right, bottom = crop.xyxy
        size_px = math.sqrt((right - left) * (bottom - top))
        from_edge = min(
            left / self._width,
            top / self._height,
            1 - right / self._width,
            1 - bottom / self._height,
        )
        whole = from_edge >= rules.edge_margin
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
        return round(0.5 * keeps_rules + 0.499 * merit, 3)
