"""A pole cuts a vehicle into two boxes; its track tells that they belong together."""

from collections.abc import Sequence

import numpy as np

from roadsight import boxes
from roadsight.records import Array
from roadsight.tracking.motion import Forecast
from roadsight.tracking.screening import IS_LONG
from roadsight.tracking.track import Track

_WIDEST_GAP = 0.2
"""In widths of the whole vehicle."""
_LEAST_LEVEL = 0.7
"""The share of the lower piece's height that lies beside the other piece."""
_MOST_SHARED = 0.7
_INSIDE = 0.6
_SEAM_STRAY = 0.3
_NEW_POLE_AFTER_S = 0.5
_SPARE_BOX_EVIDENCE = 1.0
"""For joining, since it accounts for one more box."""
_SURE_PEAK = 2.0
"""A vaguer forecast than this would fit two vehicles in a row just as well."""


def join_pieces(
    tracks: Sequence[Track],
    forecast: Forecast,
    rows: Array,
    columns: Array,
    xyxy: Array,
) -> tuple[Array, list[int]]:
    """Widens the box `columns` of each track `rows` by a spare box beside it, where
    the two together look as the track expects.

    Returns all boxes, and the rows of the spare ones that were used up.
    """
    if len(columns) in (0, len(xyxy)):
        return xyxy, []
    spare = np.ones(len(xyxy), bool)
    spare[columns] = False
    spare_rows = np.flatnonzero(spare)
    inside = boxes.covered_share(xyxy[spare], forecast.xyxy[rows]) > _INSIDE
    inside &= forecast.peaks[rows] > _SURE_PEAK
    joined, used = xyxy.copy(), []
    for piece, pair in np.argwhere(inside).tolist():
        piece, column = int(spare_rows[piece]), columns[pair]
        both = np.array([joined[column], xyxy[piece]])
        if piece in used or not _side_by_side(*both.tolist()):
            continue
        if not _could_be_a_pole(tracks[rows[pair]], both):
            continue
        both[1, :2], both[1, 2:] = both[:, :2].min(axis=0), both[:, 2:].max(axis=0)
        alone, together = forecast.fit(both)[rows[pair]]
        if together + _SPARE_BOX_EVIDENCE > alone:
            joined[column] = both[1]
            used.append(piece)
    return joined, used


def _could_be_a_pole(track: Track, pieces: Array) -> bool:
    """A pole stands still; the gap between two cars in a row drives along with them.
    A truck's cab and load may part anywhere."""
    seam_px = float(pieces[:, 0].max() + pieces[:, 2].min()) / 2
    if track.seen_s - track.in_pieces_s > _NEW_POLE_AFTER_S:
        track.seam_px = seam_px
    track.in_pieces_s = track.seen_s
    width_px = pieces[:, 2].max() - pieces[:, 0].min()
    moved = abs(seam_px - track.seam_px) > _SEAM_STRAY * width_px
    track.joins &= bool(IS_LONG[track.class_id] or not moved)
    return track.joins


def _side_by_side(first: list[float], second: list[float]) -> bool:
    lefts, tops, rights, bottoms = zip(first, second, strict=True)
    shared_px = min(rights) - max(lefts)
    narrower_px = min(first[2] - first[0], second[2] - second[0])
    lower_px = min(first[3] - first[1], second[3] - second[1])
    return (
        -_WIDEST_GAP * (max(rights) - min(lefts))
        < shared_px
        < _MOST_SHARED * narrower_px
        and min(bottoms) - max(tops) > _LEAST_LEVEL * lower_px
    )
