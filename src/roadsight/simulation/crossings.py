"""When a vehicle's box goes over a line, whatever the frame rate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from roadsight.simulation.scene import Line, Scene
from roadsight.simulation.trips import Trip

# Raising this is quicker, and misses a fast vehicle on a line near the picture's edge.
_STEP_S = 0.2
_PRECISION_S = 1e-4


@dataclass(frozen=True)
class TrueCrossing:
    line: str
    direction: Literal["forward", "backward"]
    time_s: float
    speed_kmh: float
    visibility: float


def true_crossings(scene: Scene, trip: Trip, until_s: float) -> list[TrueCrossing]:
    """A trip's crossings from time 0, hidden ones too, in order of time."""
    first_s = max(float(trip.times_s[0]), 0.0)
    last_s = min(float(trip.times_s[-1]), until_s)
    steps = range(math.ceil((last_s - first_s) / _STEP_S))
    times_s = [*(first_s + step * _STEP_S for step in steps), last_s]
    path = [(time_s, _position(scene, trip, time_s)) for time_s in times_s]
    found = [
        crossing
        for line in scene.lines
        for crossing in _crossings_of(line, path, scene, trip)
    ]
    return sorted(found, key=lambda crossing: crossing.time_s)


def _crossings_of(
    line: Line, path: list[tuple[float, complex | None]], scene: Scene, trip: Trip
) -> Iterator[TrueCrossing]:
    for (before_s, before), (after_s, after) in pairwise(path):
        if before is None or after is None:
            continue
        forward = _is_past(line, after)
        if _is_past(line, before) == forward:
            continue
        time_s, position, late_s = before_s, before, after_s
        while late_s - time_s > _PRECISION_S:
            middle_s = (time_s + late_s) / 2
            middle = _position(scene, trip, middle_s)
            if middle is None or _is_past(line, middle) == forward:
                late_s = middle_s
            else:
                time_s, position = middle_s, middle
        if 0 <= _against(line, position).real <= 1:
            [sighting] = [one for one in scene.sightings(time_s) if one.trip is trip]
            yield TrueCrossing(
                line=line.name,
                direction="forward" if forward else "backward",
                time_s=time_s,
                speed_kmh=trip.speed_kmh_at(time_s),
                visibility=sighting.visibility,
            )


def _position(scene: Scene, trip: Trip, time_s: float) -> complex | None:
    """The middle of the box's lower edge, as x + yj in fractions of the picture."""
    box = scene.box(trip, time_s)
    if box is None:
        return None
    left, _, right, bottom = box
    camera = scene.camera
    return complex((left + right) / 2 / camera.width, bottom / camera.height)


def _against(line: Line, position: complex) -> complex:
    """Along the line (real) and to its forward side, in lengths of the line."""
    start = complex(*line.start)
    return (position - start) / (complex(*line.end) - start)


def _is_past(line: Line, position: complex) -> bool:
    return _against(line, position).imag >= 0
