"""Draws a camera's lines, zones, vehicles and running counts on its frames."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

import cv2
import numpy as np

from roadsight import boxes
from roadsight.events import VEHICLES, Series, events_of
from roadsight.passages import Passage, Recording
from roadsight.records import Array
from roadsight.report.palette import CLASS_COLOURS
from roadsight.report.tables import sightings_of
from roadsight.tracking import boxes_at

_TRAIL_S = 1.5
_FLASH_S = 0.3
_LABEL_FROM_PX = (24, 60)
"""The widths from which a box shows its id, and then its attributes too."""
_WHITE, _BLACK, _GREY, _AMBER = (255,) * 3, (20,) * 3, (170,) * 3, (40, 200, 255)

Colour = tuple[int, ...]


class Overlay:
    """Takes one recording's frames in order. Vehicles with nothing that `counts`, by
    its series and time, are grey."""

    def __init__(
        self,
        recording: Recording,
        passages: Iterator[Passage],
        tally: Counter[Series],
        counts: Callable[[Series, float], bool] | None = None,
    ) -> None:
        self._recording = recording
        self._passages = passages
        self._tally = tally
        self._counts = counts
        self._next = next(passages, None)
        self._in_view: list[tuple[Passage, bool]] = []
        self._coming: list[tuple[Series, float]] = []
        self._crossed_s: dict[str | None, float] = {}

    def draw(self, picture: Array, time_s: float) -> None:
        self._advance(time_s)
        size = (picture.shape[1], picture.shape[0])
        drawing = self._recording.drawing
        for gate in (*drawing["zones"], *drawing["lines"]):
            points, name = (
                (np.array(gate["points"]) * size).astype(np.int32),
                gate["name"],
            )
            flash = time_s - self._crossed_s.get(name, -np.inf) < _FLASH_S
            colour = _WHITE if flash else _AMBER
            cv2.polylines(picture, [points], len(points) > 2, colour, 2, cv2.LINE_AA)
            _label(picture, name, points[points[:, 0].argmin()].tolist(), _AMBER)
        for passage, counted in self._in_view:
            _draw_vehicle(picture, passage, time_s, size, counted)
        for row, (series, count) in enumerate(sorted(self._tally.items(), key=str), 1):
            _label(picture, f"{count:3}  {series.label}", (0, 15 * row), _BLACK, _WHITE)
        _label(picture, self._caption(time_s), (0, size[1]), _BLACK, _WHITE)

    def _advance(self, time_s: float) -> None:
        while (passage := self._next) and passage.first_seen_s <= time_s + 1e-6:
            events = [
                event
                for event in events_of(passage.measures, passage.first_seen_s)
                if event[0] != VEHICLES
                and (self._counts is None or self._counts(*event))
            ]
            for event in events:
                insort(self._coming, event, key=lambda each: -each[1])
            self._in_view.append((passage, bool(events) or self._counts is None))
            self._next = next(self._passages, None)
        self._in_view = [
            each for each in self._in_view if each[0].last_seen_s >= time_s - 1e-6
        ]
        while self._coming and self._coming[-1][1] <= time_s:
            series, crossed_s = self._coming.pop()
            self._tally[series] += 1
            if series.kind == "line":
                self._crossed_s[series.name] = crossed_s

    def _caption(self, time_s: float) -> str:
        recording = self._recording
        clock = str(timedelta(seconds=int(time_s)))
        if recording.start:
            time = (recording.start + timedelta(seconds=time_s)).astimezone(
                recording.zone
            )
            clock = f"{time:%Y-%m-%d %H:%M:%S %Z}"
        gaps = (
            f"not counted: {span.gap}"
            for span in recording.coverage
            if span.gap and span.start_s <= time_s < span.end_s
        )
        return "   ".join([recording.camera, clock, *gaps])


def _draw_vehicle(
    picture: Array,
    passage: Passage,
    time_s: float,
    size: tuple[int, int],
    counted: bool,
) -> None:
    path = passage.path
    after = int(np.searchsorted(path[:, 0], time_s))
    around = list(sightings_of(path[max(0, after - 1) : after + 1], 0, size))
    _, xyxy, _ = boxes_at(around, np.array([time_s]))
    if not len(xyxy):
        return
    colour = tuple(bytes.fromhex(CLASS_COLOURS[passage.vehicle_class][1:])[::-1])
    colour = colour if counted else _GREY
    recent = path[np.searchsorted(path[:, 0], time_s - _TRAIL_S) : after, 1:5]
    trail = boxes.positions(np.vstack([recent * (size * 2), xyxy])).astype(np.int32)
    cv2.polylines(picture, [trail], False, colour, 1, cv2.LINE_AA)
    left, top, right, bottom = xyxy[0].round().astype(int).tolist()
    wide = right - left >= _LABEL_FROM_PX[1]
    cv2.rectangle(picture, (left, top), (right, bottom), colour, 1 + wide)
    if right - left >= _LABEL_FROM_PX[0]:
        words = [passage.id[:4], passage.description] if wide else [passage.id[:4]]
        if wide and passage.measures.speed_kmh is not None:
            words.append(f"{passage.measures.speed_kmh:.0f} km/h")
        _label(picture, " ".join(words), (left, top), colour)


def _label(
    picture: Array, text: str, corner: Sequence[int], fill: Colour, ink: Colour = _BLACK
) -> None:
    """`corner` is its lower left one, unless that would leave the picture."""
    font, scale = cv2.FONT_HERSHEY_SIMPLEX, 0.42
    (width, _), _ = cv2.getTextSize(text, font, scale, 1)
    left = max(0, min(corner[0], picture.shape[1] - width - 6))
    bottom = max(15, corner[1])
    cv2.rectangle(picture, (left, bottom - 15), (left + width + 6, bottom), fill, -1)
    cv2.putText(picture, text, (left + 3, bottom - 4), font, scale, ink, 1, cv2.LINE_AA)
