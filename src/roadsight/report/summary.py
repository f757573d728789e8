"""What the report says of one camera: totals, crossings, flow, coverage and paths."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from roadsight import boxes
from roadsight.passages import Passage, Recording
from roadsight.records import VEHICLE_CLASSES
from roadsight.traffic.coverage import analysed_s
from roadsight.traffic.flow import bins_over, origins_s

MOST_BINS = 60
MOST_PATHS = 400
_PATH_POINTS = 14
_MOST_GAPS = 50


def outline(passage: Passage) -> list[int]:
    """A few of its positions, as x, y, x, y in thousandths of the picture."""
    path = passage.path
    if len(path) > _PATH_POINTS:
        path = path[np.arange(_PATH_POINTS) * (len(path) - 1) // (_PATH_POINTS - 1)]
    points: list[int] = (
        (boxes.positions(path[:, 1:5]) * 1000).astype(int).ravel().tolist()
    )
    return points


class CameraSummary:
    def __init__(self, recordings: Sequence[Recording]) -> None:
        self._recordings = recordings
        self._latest = recordings[-1]
        self.zone = self._latest.zone
        self._origins_s = origins_s(recordings)
        self._standing = 0
        self._times_s: dict[tuple[bool, str], list[float]] = defaultdict(list)
        self._crossings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._paths: list[tuple[int, list[int]]] = []
        self._moving, self._path_stride = 0, 1

    def add(self, passage: Passage) -> None:
        if not passage.moved:
            self._standing += 1
            return
        time_s = self._origins_s.get(passage.recording, 0) + passage.first_seen_s
        dated = passage.recording_start is not None
        self._times_s[dated, passage.vehicle_class].append(time_s)
        for crossing in passage.crossings:
            self._crossings[crossing.line, crossing.direction][
                passage.vehicle_class
            ] += 1
        if self._moving % self._path_stride == 0:
            self._paths.append(
                (VEHICLE_CLASSES.index(passage.vehicle_class), outline(passage))
            )
            if len(self._paths) > MOST_PATHS:
                self._paths, self._path_stride = self._paths[::2], 2 * self._path_stride
        self._moving += 1

    def as_json(self) -> dict[str, Any]:
        lines = self._latest.settings["camera"]["lines"]
        drawn = {
            (line["name"], way) for line in lines for way in ("forward", "backward")
        }
        dated = [each for each in self._recordings if each.start]
        undated = [each for each in self._recordings if not each.start]
        return {
            "id": self._latest.camera,
            "still": self._latest.still,
            "size": self._latest.size,
            "period": self._period(dated),
            "analysed_s": round(
                sum(analysed_s(each.coverage) for each in self._recordings), 1
            ),
            "totals": [
                len(self._times_s[True, name]) + len(self._times_s[False, name])
                for name in VEHICLE_CLASSES
            ],
            "standing": self._standing,
            "lines": lines,
            "crossings": [
                [
                    line,
                    way,
                    [self._crossings[line, way][name] for name in VEHICLE_CLASSES],
                ]
                for line, way in sorted(
                    drawn | self._crossings.keys(),
                    key=lambda each: (each[0], each[1] != "forward"),
                )
            ],
            "flows": [self._flow(each) for each in (dated, undated) if each],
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

    def _flow(self, recordings: Sequence[Recording]) -> dict[str, Any]:
        bins = bins_over(recordings, self.zone, MOST_BINS)
        start = recordings[0].start
        origin_s = start.timestamp() if start else 0
        counts = [
            bins.counts(self._times_s[bool(start), name]) for name in VEHICLE_CLASSES
        ]
        return {
            "bin_s": float(np.median(np.diff(bins.edges_s))),
            "starts": [
                self.clock(start, edge - origin_s + 1e-3) for edge in bins.edges_s[:-1]
            ],
            "coverage": bins.coverage.round(2).tolist(),
            "counts": np.transpose(counts).tolist(),
        }

    def _warnings(self) -> list[str]:
        warnings: list[str] = []
        ended = None
        for recording in self._recordings:
            start = recording.start
            if start and ended and (start - ended).total_seconds() > 1:
                gap = f"{self.clock(ended, 0)} to {self.clock(start, 0)}"
                warnings.append(f"No footage from {gap}")
            ended = start and start + timedelta(seconds=recording.duration_s)
            warnings += [
                f"Not counted from {self.clock(start, span.start_s)} "
                f"to {self.clock(start, span.end_s)}: {span.gap}"
                for span in recording.coverage
                if span.gap
            ]
            if recording.parts and not recording.complete:
                stopped = self.clock(start, recording.duration_s)
                warnings.append(f"The analysis stopped at {stopped}, before the end")
        return warnings
