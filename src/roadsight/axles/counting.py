"""From the wheels of one picture to its count of axles, or the reason for none."""

import numpy as np
from pydantic import Field
from scipy.special import expit

from roadsight import boxes
from roadsight.axles.line import Line, best_line, diameters
from roadsight.axles.wheel_net import Wheels
from roadsight.passages import AxleEvidence, Axles, Wheel
from roadsight.records import Array
from roadsight.settings import Settings

CUT_OFF = "the whole vehicle is not in the picture"
HIDDEN = "something hides a wheel"
NO_WHEELS = "no row of wheels was found"
NOT_SIDE_ON = "not seen from the side"
TOO_SMALL = "too small for its wheels to be seen"
UNCLEAR = "a wheel is unclear"

_SCORE_SPREAD = 0.055
"""Within about this of `min_score`, a wheel may as well be real as not."""
_FAINT_SHARE = 0.5
"""Of the score of the second clearest wheel."""
_CEILING = 0.99
_MIN_ROUNDNESS = 0.55
"""Width over height. At a greater slant the wheels of a tandem cover each other."""
_MIN_SPACING = 0.6
"""In widths of a wheel. Two wheels of one side cannot be closer."""
_GROUP_SPACING = 1.9
_MIN_LIFT = 0.13


class AxleSettings(Settings):
    min_confidence: float = Field(
        0.5, ge=0, le=1, description="Higher gives fewer counts, and fewer wrong ones."
    )
    min_best_confidence: float = Field(
        0.72,
        ge=0,
        le=1,
        description="Of a track's surest view. Doubtful views agree on a wrong count "
        "where they all miss the same trailer. Higher gives fewer counts.",
    )
    min_score: float = Field(
        0.33, ge=0.2, le=1, description="Higher counts fewer faint wheels."
    )
    tolerance: float = Field(
        0.35,
        gt=0,
        le=2,
        description="How far a hub may be from the line, in diameters. Higher allows "
        "for bent trucks and lenses, and lets spare wheels in.",
    )
    min_wheel_px: float = Field(
        8, ge=0, description="Higher leaves more far vehicles uncounted."
    )


def evidence_of(wheels: Wheels, settings: AxleSettings) -> AxleEvidence:
    # A vehicle's wheels share their light, so among clear ones a faint one is a shadow.
    clear = np.sort(wheels.scores * wheels.own)[-2:].min(initial=1)
    least = max(settings.min_score, _FAINT_SHARE * clear)
    real = expit((wheels.scores - least) / _SCORE_SPREAD)
    chances = real * wheels.own
    likely = chances >= 0.25
    line = best_line(wheels.xyxy[likely], chances[likely], settings.tolerance)
    misplaced = _misplaced(wheels, chances, line, settings.tolerance)
    in_row = np.array([not reason for reason in misplaced], bool)
    counted = in_row & (chances >= 0.5)
    raised = np.zeros(len(counted), bool)
    raised[counted] = _raised(wheels.xyxy[counted])

    def rejection(row: int) -> str | None:
        if counted[row]:
            return None
        if real[row] < 0.5:
            return "too faint"
        return misplaced[row] or "not this vehicle's"

    fractions = (wheels.xyxy / np.tile(wheels.size, 2)).round(4).tolist()
    shown = tuple(
        Wheel(
            tuple(fractions[row]),
            round(float(wheels.scores[row]), 3),
            rejection(row),
            bool(raised[row]),
        )
        for row in np.argsort(wheels.xyxy[:, 0])
        if in_row[row] or real[row] >= 0.5
    )
    clarity = float(np.maximum(chances, 1 - chances)[in_row].prod())
    axles = _axles(wheels, counted, int(raised.sum()), clarity, settings)
    if line is None or counted.sum() < 2:
        return AxleEvidence(axles, shown)
    width, height = wheels.size
    left, right = (np.polyval(line.height, [0, width]) / height).round(4).tolist()
    return AxleEvidence(axles, shown, (0.0, left, 1.0, right))


def _misplaced(
    wheels: Wheels, chances: Array, line: Line | None, tolerance: float
) -> list[str | None]:
    """Why each wheel is not in the row, whatever it looks like."""
    xyxy = wheels.xyxy
    if line is None:
        return ["in no row"] * len(xyxy)
    reasons: list[str | None] = [None] * len(xyxy)
    rises, misfits = line.rise(xyxy), line.misfit(xyxy)
    across, widths = boxes.centres(xyxy)[:, 0], xyxy[:, 2] - xyxy[:, 0]
    row: list[int] = []
    for index in np.argsort(-chances, kind="stable"):
        if abs(rises[index]) > tolerance:
            reasons[index] = f"{'above' if rises[index] > 0 else 'below'} the line"
        elif misfits[index] > 1:
            reasons[index] = "of another size"
        elif (np.abs(across[row] - across[index]) < _MIN_SPACING * widths[row]).any():
            reasons[index] = "on the far side"
        else:
            row.append(index)
    return reasons


def _raised(xyxy: Array) -> Array:
    """A lifted axle has a close neighbour that carries its load."""
    if len(xyxy) < 3:
        return np.zeros(len(xyxy), bool)
    x, y = boxes.centres(xyxy).T
    sizes = diameters(xyxy)
    apart = x[:, None] - x
    # The median of the long chords' slopes, which one lifted wheel does not tilt.
    chords = apart > 0.4 * np.ptp(x)
    slope = np.median((y[:, None] - y)[chords] / apart[chords])
    hubs, treads = y - slope * x, xyxy[:, 3] - slope * x
    lifts = np.minimum(hubs - hubs[:, None], treads - treads[:, None]) / sizes
    beside = np.abs(apart) < _GROUP_SPACING * sizes
    raised: Array = (beside & (lifts > _MIN_LIFT)).any(axis=1)
    return raised


def _axles(
    wheels: Wheels, counted: Array, raised: int, clarity: float, settings: AxleSettings
) -> Axles:
    row = wheels.xyxy[counted]
    chances = {
        CUT_OFF: 1 - max(wheels.beyond),
        HIDDEN: 1 - wheels.hidden,
        UNCLEAR: clarity,
    }
    doubt = min(chances, key=chances.__getitem__)
    if len(row) < 2:
        explained = len(row) or (wheels.scores >= settings.min_score).any()
        return Axles(reason=doubt if explained and chances[doubt] < 0.5 else NO_WHEELS)
    if np.median(diameters(row)) < settings.min_wheel_px:
        return Axles(reason=TOO_SMALL)
    if np.median((row[:, 2] - row[:, 0]) / diameters(row)) < _MIN_ROUNDNESS:
        return Axles(reason=NOT_SIDE_ON)
    confidence = _CEILING * float(np.prod(list(chances.values())))
    if confidence < settings.min_confidence:
        return Axles(reason=doubt)
    return Axles(len(row), round(confidence, 3), None, raised=raised)
