"""Takes pictures from analysed footage, each with the boxes of the moving vehicles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from roadsight.files import encode_jpeg
from roadsight.passages import Passage, Recording
from roadsight.pipeline.cameras import CameraRun
from roadsight.records import VEHICLE_CLASSES, Array, Detections
from roadsight.report.tables import sightings_of
from roadsight.store import Filters, Store
from roadsight.tracking import boxes_at
from roadsight.video.frame import Frame, masked
from roadsight.video.grid import Grid

MIN_APART_S = 0.25
_EMPTY_WEIGHT = 0.05
"""Of a moment in which nothing moves, against one with traffic."""
_MAX_SIDE_PX = 1600


@dataclass(frozen=True, slots=True)
class Moment:
    path: Path
    size: tuple[int, int]
    """Of the frame."""
    moving: Detections
    """In fractions. Each score is the median of its track's."""


def take_moments(
    run: CameraRun, store: Store, count: int, rate_hz: float, folder: Path
) -> list[Moment]:
    """Up to `count`, in order, spread evenly over the time that has traffic."""
    visits = [(each.recording, each.footage) for each in run.visits if each.footage]
    tracks = [
        [
            each
            for each in store.passages(Filters(recordings=[recording.id]))
            if each.moved
        ]
        for recording, _ in visits
    ]
    chosen = _spread(
        [
            _weights(recording, own)
            for (recording, _), own in zip(visits, tracks, strict=True)
        ],
        count,
    )
    folder.mkdir(parents=True, exist_ok=True)
    moments = []
    for (recording, footage), own, times_s in zip(visits, tracks, chosen, strict=True):
        for frame in _frames_at(footage.frames(rate_hz), rate_hz, times_s):
            path = folder / f"{recording.id}-{round(1000 * frame.time_s):09}.jpg"
            picture = masked(frame, run.camera.ignore).fitted(_MAX_SIDE_PX)
            path.write_bytes(encode_jpeg(picture, 95))
            size = (frame.width, frame.height)
            moments.append(Moment(path, size, _boxes(own, frame.time_s, size)))
    return moments


def _weights(recording: Recording, tracks: Sequence[Passage]) -> Array:
    """One for each MIN_APART_S of the recording."""
    weights = np.full(int(recording.duration_s / MIN_APART_S) + 1, _EMPTY_WEIGHT)

    def slots(from_s: float, to_s: float) -> slice:
        return slice(int(from_s / MIN_APART_S), int(to_s / MIN_APART_S) + 1)

    for track in tracks:
        weights[slots(track.first_seen_s, track.last_seen_s)] = 1
    for span in recording.coverage:
        if span.gap in ("frozen", "blinded", "damaged"):
            weights[slots(span.start_s, span.end_s)] = 0
    return weights


def _spread(weights: Sequence[Array], count: int) -> list[Array]:
    """Each recording's times."""
    totals = np.cumsum(np.concatenate([[0], *weights]))
    slots = np.searchsorted(totals[1:], (np.arange(count) + 0.5) / count * totals[-1])
    slots, starts = np.unique(slots), np.cumsum([0, *map(len, weights)])
    return [
        (slots[(slots >= start) & (slots < stop)] - start) * MIN_APART_S
        for start, stop in pairwise(starts)
    ]


def _frames_at(
    items: Iterator[object], rate_hz: float, times_s: Array
) -> Iterator[Frame]:
    """Of those that were analysed, since a track's boxes are exact there."""
    grid, passed = Grid(rate_hz), 0
    for item in items:
        if passed == len(times_s):
            return
        if (
            isinstance(item, Frame)
            and grid.is_due(item)
            and item.time_s >= times_s[passed]
        ):
            passed = int(np.searchsorted(times_s, item.time_s, "right"))
            yield item


def _boxes(
    tracks: Sequence[Passage], time_s: float, size: tuple[int, int]
) -> Detections:
    in_view = [
        each for each in tracks if each.first_seen_s <= time_s <= each.last_seen_s
    ]
    parts = [Detections.empty()]
    for track in in_view:
        _, xyxy, _ = boxes_at([*sightings_of(track.path, 0, size)], np.array([time_s]))
        scores = np.full(len(xyxy), np.median(track.path[:, 5]))
        classes = np.full(len(xyxy), VEHICLE_CLASSES.index(track.vehicle_class))
        parts.append(Detections(xyxy / (size * 2), scores, classes))
    return Detections.joined(parts)
