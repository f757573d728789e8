"""A camera's counts and speeds, bin by bin, and its peak hours."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from roadsight.events import VEHICLES, Events, Series
from roadsight.records import VEHICLE_CLASSES, Array
from roadsight.traffic.bins import Bins, Timeline

QUARTER_S = 900
MIN_PEAK_COVERAGE = 0.9
"""An hour with a quarter that was less well covered cannot be the peak."""


class Timed(NamedTuple):
    times_s: Array
    """On the timeline's axis."""
    class_ids: Array
    speeds_kmh: Array


@dataclass(frozen=True, slots=True)
class Peak:
    start_s: float
    start: datetime | None
    volume: int
    factor: float
    """The volume over four times that of the hour's busiest quarter."""

    @property
    def description(self) -> str:
        start = (
            f"{self.start:%Y-%m-%d %H:%M}"
            if self.start
            else f"+{timedelta(seconds=self.start_s)}"
        )
        return (
            f"Peak hour from {start}: {self.volume} vehicles, factor {self.factor:.2f}"
        )


class Study:
    """What one camera counted on one timeline."""

    def __init__(
        self, timeline: Timeline, events: Mapping[str, list[Events]], bins: Bins
    ) -> None:
        """`events` are by recording."""
        self.timeline, self.bins = timeline, bins
        self.camera = timeline.recordings[-1].camera
        self.drawing = timeline.recordings[-1].drawing
        parts: dict[Series, list[Timed]] = defaultdict(list)
        for recording_id, origin_s in timeline.origins_s.items():
            for each in events.get(recording_id, ()):
                class_ids = np.full(
                    len(each.times_s),
                    VEHICLE_CLASSES.index(each.vehicle_class),
                    np.int8,
                )
                parts[each.series].append(
                    Timed(each.times_s + origin_s, class_ids, each.speeds_kmh)
                )
        drawn = [
            Series("line", line["name"], way)
            for line in self.drawing["lines"]
            for way in ("forward", "backward")
        ]
        drawn += [
            Series("turn", each["name"], each["from"], each["to"])
            for each in self.drawing["movements"]
        ]
        none = Timed(np.zeros(0), np.zeros(0, np.int8), np.zeros(0))
        self._timed = {
            series: Timed(*map(np.concatenate, zip(none, *parts[series], strict=True)))
            for series in (VEHICLES, *drawn, *sorted(parts, key=str))
        }

    def series(self, kind: str) -> list[Series]:
        """Those that are drawn, in their order; then any others that were counted."""
        return [each for each in self._timed if each.kind == kind]

    def counts(self, series: Series, bins: Bins | None = None) -> Array:
        """(bins, classes)."""
        bins = self.bins if bins is None else bins
        timed, classes = self._timed[series], len(VEHICLE_CLASSES)
        cells = (bins.index_of(timed.times_s) + 1) * classes + timed.class_ids
        counts = np.bincount(cells, minlength=(len(bins) + 2) * classes)
        return counts.reshape(-1, classes)[1:-1]

    def totals(self, series: Series) -> Array:
        """By class, over the whole timeline."""
        return np.bincount(
            self._timed[series].class_ids, minlength=len(VEHICLE_CLASSES)
        )

    def speeds_kmh(self, series: Series = VEHICLES) -> list[Array]:
        """Of each bin's vehicles that have a speed."""
        timed = self._timed[series]
        known = np.flatnonzero(~np.isnan(timed.speeds_kmh))
        known = known[np.argsort(timed.times_s[known])]
        cuts = np.searchsorted(timed.times_s[known], self.bins.edges_s)
        return np.split(timed.speeds_kmh[known], cuts)[1:-1]

    def entering(self) -> list[Series]:
        """The turns that make up the junction's volume. One that was only seen leaving
        is mostly the other half of one that was only seen entering."""
        return [each for each in self.series("turn") if each.origin is not None]

    def peaks(self, series: list[Series]) -> list[Peak]:
        """Each day's busiest four quarter-hours in a row, for these series together."""
        quarters = self.timeline.bins(QUARTER_S, *self.bins.edges_s[[0, -1]])
        if len(quarters) < 4 or not series:
            return []
        volumes = np.sum(
            [self.counts(each, quarters).sum(axis=1) for each in series], axis=0
        )
        hours, covered = (
            np.lib.stride_tricks.sliding_window_view(each, 4)
            for each in (volumes, quarters.coverage >= MIN_PEAK_COVERAGE)
        )
        starts, totals = quarters.times(), hours.sum(axis=1)
        best: dict[object, int] = {}
        for index in np.flatnonzero(covered.all(axis=1) & (totals > 0)).tolist():
            start = starts[index]
            day = start and start.date()
            if totals[index] > totals[best.setdefault(day, index)]:
                best[day] = index
        return [
            Peak(
                float(quarters.edges_s[index]),
                starts[index],
                int(totals[index]),
                round(float(totals[index] / (4 * hours[index].max())), 2),
            )
            for index in best.values()
        ]

    def count_rows(self, kind: str) -> Iterator[dict[str, Any]]:
        """A row for each bin, series and class; of `line` or of `turn`."""
        columns = [
            (each.as_json(), self.counts(each).tolist()) for each in self.series(kind)
        ]
        for index, (when, coverage) in enumerate(self.bins.stamps()):
            for names, counts in columns:
                seen = coverage > 0 or any(counts[index])
                shared = {
                    "camera": self.camera,
                    **names,
                    "vehicle_class": None,
                    **when,
                    "count": None,
                    "coverage": coverage,
                }
                for name, count in zip(VEHICLE_CLASSES, counts[index], strict=True):
                    row = shared.copy()
                    row["vehicle_class"], row["count"] = name, count if seen else None
                    yield row

    def speed_rows(self) -> Iterator[dict[str, Any]]:
        """A row for each bin: for all vehicles, then for each line and direction."""
        columns = [
            (each, self.speeds_kmh(each)) for each in (VEHICLES, *self.series("line"))
        ]
        for index, (when, coverage) in enumerate(self.bins.stamps()):
            for series, speeds in columns:
                yield {
                    "camera": self.camera,
                    "line": series.name,
                    "direction": series.origin,
                    **when,
                    "vehicles": len(speeds[index]) if coverage else None,
                    **speed_summary(speeds[index]),
                    "coverage": coverage,
                }

    def peak_rows(self) -> Iterator[dict[str, Any]]:
        """For the junction, if there are movements, and for each line both ways."""
        lines = self.series("line")
        groups: dict[str | None, list[Series]] = {None: self.entering()}
        groups |= {
            one.name: [each for each in lines if each.name == one.name] for one in lines
        }
        for line, series in groups.items():
            for peak in self.peaks(series):
                yield {
                    "camera": self.camera,
                    "line": line,
                    "start": peak.start and peak.start.isoformat(),
                    "start_s": None if peak.start else peak.start_s,
                    "volume": peak.volume,
                    "peak_hour_factor": peak.factor,
                }


def speed_summary(speeds_kmh: Array) -> dict[str, float | None]:
    names = ("mean_kmh", "median_kmh", "p85_kmh")
    if not len(speeds_kmh):
        return dict.fromkeys(names)
    values = [speeds_kmh.mean(), *np.percentile(speeds_kmh, [50, 85])]
    return dict(zip(names, np.round(values, 1).tolist(), strict=True))
