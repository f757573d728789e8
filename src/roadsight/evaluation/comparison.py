"""Sets a manual count beside ours, bin by bin."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from roadsight.errors import InputError
from roadsight.evaluation.manual_counts import Tally, plain
from roadsight.evaluation.manual_times import span_of
from roadsight.events import Series
from roadsight.records import VEHICLE_CLASSES
from roadsight.traffic.counts import Study

TOLERANCE_VEHICLES, TOLERANCE_SHARE = 5, 0.05
"""What commercial counts promise in each bin: the larger of the two."""


def compared(
    tallies: Sequence[Tally], studies: Sequence[Study], default_length_s: float
) -> list[dict[str, Any]]:
    by_study = defaultdict(list)
    for tally in tallies:
        by_study[_study_of(tally, studies)].append(tally)
    return [
        row
        for study, own in by_study.items()
        for row in _rows(own, study, default_length_s)
    ]


def _study_of(tally: Tally, studies: Sequence[Study]) -> Study:
    by_camera = {plain(study.camera): study for study in reversed(studies)}
    if plain(tally.camera) in by_camera:
        return by_camera[plain(tally.camera)]
    if len(by_camera) == 1 and not tally.camera:
        return studies[0]
    names = ", ".join(study.camera for study in by_camera.values())
    problem = (
        f"no camera {tally.camera!r} is stored" if tally.camera else "give --camera"
    )
    raise InputError(f"{tally.place}: {problem}: {names}")


def _names(study: Study) -> dict[str, tuple[str, tuple[Series, ...]]]:
    """What each name may mean: its label, and the series that add up to it."""
    names: dict[str, tuple[str, tuple[Series, ...]]] = {}
    lines = study.series("line")
    for series in lines:
        both = tuple(each for each in lines if each.name == series.name)
        names[plain(series.name or "")] = series.name or "", both
        if both == tuple(lines):
            names[""] = series.name or "", both
            names[series.origin or ""] = series.label, (series,)
    for series in (*lines, *study.series("turn")):
        names[plain(series.label)] = series.label, (series,)
    return names


def _rows(
    tallies: Sequence[Tally], study: Study, default_length_s: float
) -> Iterator[dict[str, Any]]:
    spans = [span_of(tally, study.timeline) for tally in tallies]
    starts_s = sorted({start_s for start_s, _ in spans})
    usual_s = min(
        (later - start for start, later in pairwise(starts_s)), default=default_length_s
    )
    names = _names(study)
    manual: dict[tuple[float, float, str], Counter[str | None]] = defaultdict(Counter)
    places: dict[object, str] = {}
    for tally, (start_s, length_s) in zip(tallies, spans, strict=True):
        name = plain(tally.name)
        if name not in names:
            known = "; ".join(dict.fromkeys(label for label, _ in names.values()))
            problem = (
                f"{tally.name!r} is no class, line or movement"
                if name
                else "it names no line or movement"
            )
            raise InputError(
                f"{tally.place}: {problem}; {study.camera} has: {known or 'none'}"
            )
        if (cell := (start_s, name, tally.heading)) in places:
            raise InputError(f"{tally.place}: it repeats a count of {places[cell]}")
        places[cell] = tally.place
        manual[start_s, length_s or usual_s, name][tally.vehicle_class] += tally.count

    for (start_s, length_s, name), counts in manual.items():
        label, parts = names[name]
        bins = study.timeline.between(np.array([start_s, start_s + length_s]))
        by_class = np.sum(
            [study.counts(each, bins)[0] for each in parts], axis=0
        ).tolist()
        ours: dict[str | None, int] = dict(zip(VEHICLE_CLASSES, by_class, strict=True))
        ours[None] = sum(by_class)
        [(when, coverage)] = bins.stamps()
        for vehicle_class, count in counts.items():
            difference = ours[vehicle_class] - count if coverage else None
            tolerance = max(TOLERANCE_VEHICLES, TOLERANCE_SHARE * count)
            yield {
                "camera": study.camera,
                "name": label,
                "vehicle_class": vehicle_class,
                **when,
                "manual": count,
                "count": ours[vehicle_class] if coverage else None,
                "difference": difference,
                "within_tolerance": None
                if difference is None
                else abs(difference) <= tolerance,
                "coverage": coverage,
            }
