"""Draws the stored passages over their footage."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from threading import Event

import cv2
import numpy as np

from roadsight import boxes
from roadsight.passages import Crossing, Passage, Recording
from roadsight.pipeline.observing import masked
from roadsight.pipeline.site import Camera
from roadsight.records import Array
from roadsight.report.output import replacing
from roadsight.report.palette import CLASS_COLOURS
from roadsight.report.tables import sightings_of
from roadsight.store import Filters, Store
from roadsight.tracking import boxes_at
from roadsight.video.footage import Footage
from roadsight.video.frame import Frame
from roadsight.video.writer import VideoWriter

SIDES_PX = (704, 1280)
"""The least and most of the longer side: small footage is enlarged for its labels."""
_TRAIL_S = 1.5
_FLASH_S = 0.3
_LABEL_FROM_PX = (24, 60)
"""The widths from which a box shows its id, and then its attributes too."""
_WHITE, _BLACK, _AMBER = (255, 255, 255), (20, 20, 20), (40, 200, 255)

Colour = tuple[int, ...]


def write_video(
    path: Path,
    store: Store,
    camera: Camera,
    recordings: Iterable[tuple[Recording, Footage]],
    stop: Event,
) -> None:
    """The recordings follow each other with no gap. On `stop`, the video ends there."""
    with replacing(path) as draft, ExitStack() as stack:
        writer, offset_s = None, 0.0
        for recording, footage in recordings:
            passages = store.passages(Filters(recordings=[recording.id]))
            overlay = _Overlay(recording, camera, passages)
            for frame in footage.frames():
                if not isinstance(frame, Frame):
                    continue
                if writer is None:
                    size = _size_for(frame)
                    writer = stack.enter_context(VideoWriter(draft, *size, fps=30))
                picture = masked(frame, camera).picture(size)
                overlay.draw(picture, frame.time_s)
                writer.write(picture, offset_s + frame.time_s)
                if stop.is_set() or frame.time_s > recording.duration_s:
                    break
            offset_s += recording.duration_s


def _size_for(frame: Frame) -> tuple[int, int]:
    longer = max(frame.width, frame.height)
    scale = float(np.clip(longer, *SIDES_PX)) / longer / 2
    return 2 * max(1, round(frame.width * scale)), 2 * max(
        1, round(frame.height * scale)
    )


class _Overlay:
    def __init__(
        self, recording: Recording, camera: Camera, passages: Iterator[Passage]
    ) -> None:
        self._recording = recording
        self._camera = camera
        self._passages = passages
        self._next = next(passages, None)
        self._in_view: list[Passage] = []
        self._coming: deque[Crossing] = deque()
        self._counts: Counter[tuple[str, str]] = Counter()
        self._crossed_s: dict[str, float] = {}

    def draw(self, picture: Array, time_s: float) -> None:
        self._advance(time_s)
        size = (picture.shape[1], picture.shape[0])
        for line in self._camera.lines:
            ends = (np.array(line.points) * size).astype(np.int32)
            flash = time_s - self._crossed_s.get(line.name, -np.inf) < _FLASH_S
            cv2.polylines(
                picture, [ends], False, _WHITE if flash else _AMBER, 2, cv2.LINE_AA
            )
            forward, backward = (
                self._counts[line.name, way] for way in ("forward", "backward")
            )
            text = f"{line.name}: {forward} forward, {backward} backward"
            _label(picture, text, ends[ends[:, 0].argmin()].tolist(), _AMBER)
        for passage in self._in_view:
            _draw_vehicle(picture, passage, time_s, size)
        _label(picture, self._caption(time_s), (0, size[1]), _BLACK, _WHITE)

    def _advance(self, time_s: float) -> None:
        while self._next is not None and self._next.first_seen_s <= time_s + 1e-6:
            self._in_view.append(self._next)
            coming = [*self._coming, *self._next.crossings]
            self._coming = deque(sorted(coming, key=lambda each: each.time_s))
            self._next = next(self._passages, None)
        self._in_view = [
            each for each in self._in_view if each.last_seen_s >= time_s - 1e-6
        ]
        while self._coming and self._coming[0].time_s <= time_s:
            crossing = self._coming.popleft()
            self._counts[crossing.line, crossing.direction] += 1
            self._crossed_s[crossing.line] = crossing.time_s

    def _caption(self, time_s: float) -> str:
        start, elapsed = self._recording.start, timedelta(seconds=int(time_s))
        if start is None:
            clock = str(elapsed)
        else:
            time = (start + timedelta(seconds=time_s)).astimezone(self._recording.zone)
            clock = f"{time:%Y-%m-%d %H:%M:%S %Z}"
        gaps = (
            f"not counted: {span.gap}"
            for span in self._recording.coverage
            if span.gap and span.start_s <= time_s < span.end_s
        )
        return "   ".join([self._camera.id, clock, *gaps])


def _draw_vehicle(
    picture: Array, passage: Passage, time_s: float, size: tuple[int, int]
) -> None:
    path = passage.path
    after = int(np.searchsorted(path[:, 0], time_s))
    around = list(sightings_of(path[max(0, after - 1) : after + 1], 0, size))
    _, xyxy, _ = boxes_at(around, np.array([time_s]))
    if not len(xyxy):
        return
    colour = tuple(bytes.fromhex(CLASS_COLOURS[passage.vehicle_class][1:])[::-1])
    recent = path[np.searchsorted(path[:, 0], time_s - _TRAIL_S) : after, 1:5]
    trail = boxes.positions(np.vstack([recent * (size * 2), xyxy])).astype(np.int32)
    cv2.polylines(picture, [trail], False, colour, 1, cv2.LINE_AA)
    left, top, right, bottom = xyxy[0].round().astype(int).tolist()
    wide = right - left >= _LABEL_FROM_PX[1]
    cv2.rectangle(picture, (left, top), (right, bottom), colour, 1 + wide)
    if right - left >= _LABEL_FROM_PX[0]:
        words = [passage.id[:4], passage.description] if wide else [passage.id[:4]]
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
