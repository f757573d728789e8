"""Proposes a site's movements, and where need be its zones, from stored paths."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from roadsight import boxes
from roadsight.records import Array
from roadsight.traffic.drawing import Drawing, Movement, Zone
from roadsight.traffic.measuring import Measurer

MIN_SHARE = 0.01
"""Rarer ways through the junction are mostly broken tracks."""
_GRID = 48
_MIN_TRAVEL = 0.15
_CUT_SHORT_S = 0.3
_MIN_ARM_SHARE = 0.04


def proposed(drawing: Drawing, paths: Sequence[Array]) -> tuple[Drawing, Counter[str]]:
    """The drawing with movements between its gates, and the vehicles that made each.
    With fewer than two gates, zones are put where the paths begin and end."""
    taken = {gate.name for gate in drawing.gates}
    zones = drawing.zones if len(taken) > 1 else [*drawing.zones, *_arms(paths, taken)]
    names = [each.name for each in drawing.lines if len(taken) > 1]
    names += [each.name for each in zones]
    given = {(each.origin, each.destination): each.name for each in drawing.movements}
    every = [
        Movement.model_validate(
            {
                "name": given.get((origin, end), f"{origin} to {end}"[:255]),
                "from": origin,
                "to": end,
            }
        )
        for origin in names
        for end in names
    ]
    trial = drawing.model_copy(
        update={"zones": zones, "movements": every, "ground": []}
    )
    measures = Measurer(trial)(paths, [True] * len(paths), [])
    made = Counter(
        each.turn.movement for each in measures if each.turn and each.turn.movement
    )
    least = MIN_SHARE * made.total()
    kept = [
        each for each in every if made[each.name] > least or each.name in given.values()
    ]
    return drawing.model_copy(update={"zones": zones, "movements": kept}), made


def _arms(paths: Sequence[Array], taken: set[str]) -> list[Zone]:
    ends = np.array([path[[0, -1], :5] for path in paths]).reshape(-1, 2, 5)
    times_s, ends = ends[..., 0], boxes.positions(ends[..., 1:])
    travelled = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) > _MIN_TRAVEL
    # Where a vehicle was when the footage began or ended is no arm.
    cut_short = np.minimum(times_s, times_s.max(initial=0) - times_s) < _CUT_SHORT_S
    ends = ends[travelled[:, None] & ~cut_short]
    columns, rows = (ends * _GRID).astype(int).clip(0, _GRID - 1).T
    density = np.zeros((_GRID, _GRID), np.float32)
    np.add.at(density, (rows, columns), 1)
    around = cv2.boxFilter(
        density, -1, (7, 7), normalize=False, borderType=cv2.BORDER_CONSTANT
    )
    crowded = (around > 0.5 * _MIN_ARM_SHARE * len(ends)).astype(np.uint8)
    count, labels = cv2.connectedComponents(crowded)
    zones = []
    for label in range(1, count):
        cells = np.argwhere(labels == label)[:, ::-1]
        if density[labels == label].sum() < max(2, _MIN_ARM_SHARE * len(ends)):
            continue
        corners = np.vstack([cells + step for step in ((0, 0), (0, 1), (1, 0), (1, 1))])
        hull = cv2.approxPolyDP(cv2.convexHull(corners.astype(np.int32)), 0.8, True)
        name = _place_name(cells.mean(axis=0) / _GRID, taken)
        taken = taken | {name}
        zones.append(Zone(name=name, points=(hull[:, 0] / _GRID).round(2).tolist()))
    return zones


def _place_name(point: Array, taken: set[str]) -> str:
    column, row = (point * 3).astype(int)
    place = (
        f"{('top', '', 'bottom')[row]} {('left', '', 'right')[column]}".strip()
        or "middle"
    )
    numbered = (f"{place} {number}" for number in range(2, len(taken) + 3))
    return next(name for name in (place, *numbered) if name not in taken)
