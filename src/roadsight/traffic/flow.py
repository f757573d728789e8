"""Bins of time for one camera, each with the share of it that was analysed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

import numpy as np

from roadsight.passages import Recording
from roadsight.records import Array

_MINUTE_S, _HOUR_S, _DAY_S = 60, 3600, 86_400
_LENGTHS_S = (
    *(1, 2, 5, 10, 30),
    *(_MINUTE_S * minutes for minutes in (1, 5, 15)),
    *(_HOUR_S * hours for hours in (1, 3)),
    *(_DAY_S * days for days in (1, 7, 28, 364)),
)


@dataclass(frozen=True, slots=True)
class Bins:
    edges_s: Array
    """(N + 1,) on the axis that the recordings' origins are on."""
    coverage: Array
    """(N,) from 0 to 1. A count in a bin of no coverage is unknown, not zero."""

    def counts(self, times_s: Sequence[float]) -> Array:
        return np.histogram(times_s, self.edges_s)[0]


def origins_s(recordings: Sequence[Recording]) -> dict[str, float]:
    """Each recording's start in seconds since 1970; undated ones lie end to end."""
    origins, undated_s = {}, 0.0
    for recording in recordings:
        origins[recording.id] = (
            recording.start.timestamp() if recording.start else undated_s
        )
        undated_s += 0 if recording.start else recording.duration_s
    return origins


def bins_over(recordings: Sequence[Recording], zone: tzinfo, most: int) -> Bins:
    """At most about `most` bins, of a round length, on the clock of `zone`.

    The recordings are all dated or all undated.
    """
    origins = origins_s(recordings)
    first_s = min(origins.values())
    last_s = max(origins[each.id] + each.duration_s for each in recordings)
    fitting = (each for each in _LENGTHS_S if (last_s - first_s) / each <= most)
    length_s = next(fitting, _LENGTHS_S[-1])
    edges = _edges(first_s, last_s, length_s, zone if recordings[0].start else UTC)
    spans = sorted(
        (origins[each.id] + span.start_s, origins[each.id] + span.end_s)
        for each in recordings
        for span in each.coverage
        if span.gap is None
    )
    # Seconds analysed up to each moment; spans that overlap count once.
    moments, analysed = [float(edges[0])], [0.0]
    for start_s, end_s in spans:
        start_s = max(start_s, moments[-1])
        if end_s > start_s:
            moments += [start_s, end_s]
            analysed += [analysed[-1], analysed[-1] + end_s - start_s]
    covered = np.diff(np.interp(edges, moments, analysed)) / np.diff(edges)
    return Bins(edges, covered.clip(0, 1))


def _edges(first_s: float, last_s: float, length_s: int, zone: tzinfo) -> Array:
    """Bins over an hour long follow the wall clock through a change of summer time."""
    offset = datetime.fromtimestamp(first_s, zone).utcoffset()
    offset_s = offset.total_seconds() if offset else 0
    wall_s = math.floor((first_s + offset_s) / length_s) * length_s
    edges: list[float] = []
    while len(edges) < 2 or edges[-1] < last_s - 1e-3:
        wall = datetime.fromtimestamp(wall_s, UTC).replace(tzinfo=zone)
        edges.append(wall.timestamp() if length_s > _HOUR_S else wall_s - offset_s)
        wall_s += length_s
    return np.array(edges)
