"""Picks a track's bestshots from its shortlist, once a net has looked at each crop."""

from collections.abc import Sequence
from dataclasses import replace

from roadsight.bestshots.shortlist import (
    BestshotSettings,
    Shot,
    is_whole,
    quality_of,
    spread,
)

MIN_SIDE_ON = 0.4


def picked(
    shots: Sequence[Shot],
    learned: Sequence[float],
    side_on: Sequence[float],
    size: tuple[int, int],
    settings: BestshotSettings,
) -> dict[int, Shot]:
    """The bestshots with their final quality, by index into `shots`, best first.

    For each shot, `learned` is the chance that it is recognised rightly and `side_on`
    how squarely it shows the vehicle's side, from 0 to 1. `size` is the frame's.
    """
    scored = [
        replace(
            shot,
            quality=quality_of(
                shot.keeps_rules, shot.merit * chance**settings.learned_weight
            ),
        )
        for shot, chance in zip(shots, learned, strict=True)
    ]
    sides = [
        share if share >= MIN_SIDE_ON and is_whole(shot.crop, size, settings) else 0
        for shot, share in zip(shots, side_on, strict=True)
    ]
    rows = spread(scored, settings.count, settings, sides)
    return {
        row: scored[row] for row in sorted(rows, key=lambda row: -scored[row].quality)
    }
