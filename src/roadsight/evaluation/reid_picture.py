"""A picture of ranked results: each query, then its nearest, the right ones marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from roadsight.files import read_picture
from roadsight.inference.stretching import stretched
from roadsight.records import Array

SHOWN_RANKS = 10
_HEIGHT_PX = 128
_FRAME_PX = 4
_GAP_PX = 4
_CAPTION_PX = 20
_RIGHT_BGR, _WRONG_BGR, _QUERY_BGR = (60, 160, 0), (50, 50, 210), (70, 70, 70)


@dataclass(frozen=True, slots=True)
class Ranked:
    query: Path
    average_precision: float
    nearest: Sequence[tuple[Path, bool]]
    """With whether each shows the query's identity."""


def draw_ranking(rows: Sequence[Ranked]) -> Array:
    queries = [read_picture(row.query) for row in rows]
    aspect = np.median([each.shape[1] / each.shape[0] for each in queries])
    width = round(_HEIGHT_PX * float(np.clip(aspect, 0.6, 2)))
    strips = []
    for row, query in zip(rows, queries, strict=True):
        caption = f"AP {row.average_precision:.0%}"
        tiles = [_tile(query, width, _QUERY_BGR, caption)]
        tiles.append(np.full_like(tiles[0][:, : 3 * _GAP_PX], 255))
        for rank, (path, right) in enumerate(row.nearest, 1):
            # The word is for readers who cannot tell the two colours apart.
            colour, word = (_RIGHT_BGR, "right") if right else (_WRONG_BGR, "wrong")
            tiles.append(_tile(read_picture(path), width, colour, f"{rank} {word}"))
        strips.append(np.hstack(tiles))
    widest = max(strip.shape[1] for strip in strips)
    return np.vstack([_padded(strip, 0, widest - strip.shape[1]) for strip in strips])


def _tile(picture: Array, width: int, colour: tuple[int, ...], caption: str) -> Array:
    tile = cv2.copyMakeBorder(
        stretched(picture, width, _HEIGHT_PX),
        *(_FRAME_PX, _CAPTION_PX, _FRAME_PX, _FRAME_PX),
        cv2.BORDER_CONSTANT,
        value=colour,
    )
    corner = (_FRAME_PX, len(tile) - 6)
    font = cv2.FONT_HERSHEY_SIMPLEX
    cv2.putText(tile, caption, corner, font, 0.45, (255, 255, 255), 1, cv2.LINE_AA)
    return _padded(tile, _GAP_PX, _GAP_PX)


def _padded(picture: Array, below: int, right: int) -> Array:
    return np.pad(picture, ((0, below), (0, right), (0, 0)), constant_values=255)
