"""What the report says of one camera: totals, counts, flow, speeds, gaps, paths."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import numpy as np

from roadsight import boxes
from roadsight.events import KINDS, VEHICLES, Events, Series
from roadsight.passages import Passage, Recording
from roadsight.records import VEHICLE_CLASSES, Array
from roadsight.traffic.bins import DAY_S, HOUR_S, Timeline, timelines
from roadsight.traffic.counts import Study, speed_summary
from roadsight.traffic.coverage import analysed_s

MOST_BINS = 60
MOST_PATHS = 400
_PATH_POINTS = 14
_POSITION = 1000 * boxes.positions(np.eye(4))
_MOST_GAPS = 50
_SPEED_STEP_KMH = 5
_ROUND_LENGTHS_S = (
    *(1, 2, 5, 10, 30, 60, 300, 900),
    *(HOUR_S, 3 * HOUR_S, DAY_S, 7 * DAY_S, 28 * DAY_S, 364 * DAY_S),
)


def _round_length_s(timeline: Timeline) -> int:
    least_s = (timeline.last_s - timeline.first_s) / MOST_BINS
    return next(
        (each for each in _ROUND_LENGTHS_S if each >= least_s), _ROUND_LENGTHS_S[-1]
    )


@cache
def _spread_over(rows: int) -> Array:
    return np.arange(_PATH_POINTS) * (rows - 1) // (_PATH_POINTS - 1)


def outline(passage: Passage) -> list[int]:
    """A few of its positions, as x, y, x, y in thousandths of the picture."""
    path = passage.path
    if len(path) > _PATH_POINTS:
        path = path[_spread_over(len(path))]
    points: list[int] = (path[:, 1:5] @ _POSITION).astype(int).ravel().tolist()
    return points


class CameraSummary:
    def __init__(
        self, recordings: Sequence[Recording], events: Mapping[str, list[Events]]
    ) -> None:
        self._recordings = recordings
        self._latest = recordings[-1]
        self.zone = self._latest.zone
        self._studies = [
            Study(each, events, each.bins(_round_length_s(each)))
            for each in timelines(recordings)
        ]
        self._standing = 0
        self._paths: list[tuple[int, list[int]]] = []
        self._moving, self._path_stride = 0, 1

    def add(self, passage: Passage) -> None:
        if not passage.moved:
            self._standing += 1
        elif len(passage.path):
            if self._moving % self._path_stride == 0:
                self._paths.append(
                    (VEHICLE_CLASSES.index(passage.vehicle_class), outline(passage))
                )
            if len(self._paths) > MOST_PATHS:
                self._paths, self._path_stride = self._paths[::2], 2 * self._path_stride
            self._moving += 1

    def as_json(self) -> dict[str, Any]:
        totals: dict[Series, Array] = defaultdict(
            lambda: np.zeros(len(VEHICLE_CLASSES), int)
        )
        for study in self._studies:
            for series in (each for kind in KINDS for each in study.series(kind)):
                totals[series] += study.totals(series)
        seen = [each for each in self._recordings if each.size != (0, 0)] or [
            self._latest
        ]
        return {
            "id": self._latest.camera,
            "still": seen[-1].still,
            "size": seen[-1].size,
            "period": self._period([each for each in self._recordings if each.start]),
            "analysed_s": round(
                sum(analysed_s(each.coverage) for each in self._recordings), 1
            ),
            "totals": totals.pop(
                VEHICLES, np.zeros(len(VEHICLE_CLASSES), int)
            ).tolist(),
            "standing": self._standing,
            "lines": self._latest.drawing["lines"],
            "zones": self._latest.drawing["zones"],
            "series": [
                {**series._asdict(), "label": series.label, "counts": counts.tolist()}
                for series, counts in totals.items()
            ],
            "flows": [self._flow(study) for study in self._studies],
            "peaks": [self._peak(study) for study in self._studies],
            "speeds": self._speeds(),
            "paths": self._paths,
            "warnings": self._warnings()[:_MOST_GAPS],
        }

    def clock(self, start: datetime | None, time_s: float) -> str:
        if start is None:
            return f"+{timedelta(seconds=int(time_s))}"
        time = (start + timedelta(seconds=time_s)).astimezone(self.zone)
        return time.isoformat(" ", "seconds")[:19]

    def _period(self, dated: Sequence[Recording]) -> str:
        if not dated:
            return "Undated: times are offsets into the footage"
        first, last = dated[0], dated[-1]
        ends = self.clock(first.start, 0), self.clock(last.start, last.duration_s)
        return f"{ends[0]} to {ends[1]} ({self.zone})"

    def _flow(self, study: Study) -> dict[str, Any]:
        bins = study.bins
        starts = zip(bins.times()[:-1], bins.edges_s.tolist(), strict=False)
        return {
            "bin_s": _round_length_s(study.timeline),
            "starts": [
                self.clock(time, 0 if time else edge_s) for time, edge_s in starts
            ],
            "coverage": bins.coverage.round(2).tolist(),
            "counts": study.counts(VEHICLES).tolist(),
        }

    def _peak(self, study: Study) -> str | None:
        peaks = study.peaks(study.entering() or [VEHICLES])
        peak = max(peaks, key=lambda each: each.volume, default=None)
        return peak.description if peak else None

    def _speeds(self) -> dict[str, Any] | None:
        parts = [each for study in self._studies for each in study.speeds_kmh()]
        speeds_kmh = np.concatenate([np.zeros(0), *parts])
        if not len(speeds_kmh):
            return None
        counts = np.bincount((speeds_kmh // _SPEED_STEP_KMH).astype(int))
        return {
            "step": _SPEED_STEP_KMH,
            "counts": counts.tolist(),
            **speed_summary(speeds_kmh),
        }

    def _warnings(self) -> list[str]:
        warnings = []
        for gap in (
            row for study in self._studies for row in study.timeline.gap_rows()
        ):
            start = gap["start"] and datetime.fromisoformat(gap["start"])
            from_s = gap["start_s"] or 0
            ends = (
                self.clock(start, from_s),
                self.clock(start, from_s + gap["length_s"]),
            )
            warnings.append(f"Not counted from {ends[0]} to {ends[1]}: {gap['reason']}")
        return warnings + [
            f"The analysis stopped at {self.clock(each.start, each.duration_s)}, "
            "before the end"
            for each in self._recordings
            if each.parts and not each.complete
        ]
