"""Tracking a folder of detections in the MOT format."""

import configparser
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from roadsight import boxes
from roadsight.errors import InputError, UsageError
from roadsight.files import read_text
from roadsight.records import AnalysedFrame, Array, Detections, Sighting
from roadsight.tracking.paths import boxes_at
from roadsight.tracking.settings import TrackerSettings
from roadsight.tracking.tracker import Tracker


@dataclass(frozen=True, slots=True)
class MotSequence:
    name: str
    frame_rate_hz: float
    frame_count: int
    width: int
    height: int
    rows: Array


def read_mot(path: Path) -> Array:
    lines = [line.split(",")[:7] for line in read_text(path).splitlines() if line]
    try:
        return np.array(lines, float).reshape(-1, 7)
    except ValueError as error:
        raise InputError(f"{path}: not MOT rows") from error


def read_sequence(folder: Path) -> MotSequence:
    parser = configparser.ConfigParser()
    parser.read_string(read_text(folder / "seqinfo.ini"))
    info = parser["Sequence"]
    return MotSequence(
        folder.name,
        float(info["frameRate"]),
        int(info["seqLength"]),
        int(info["imWidth"]),
        int(info["imHeight"]),
        read_mot(folder / "det.txt"),
    )


def mot_rows(sightings: Iterable[Sighting], frames: Array, times_s: Array) -> Array:
    """(N, 7) rows with a box for each of `frames` within each track, by frame and id.
    `times_s` holds the time of each frame, ascending."""
    tracks = defaultdict(list)
    for sighting in sightings:
        tracks[sighting.track_id].append(sighting)
    parts = [np.zeros((0, 7))]
    for track_id, track in tracks.items():
        indices, xyxy, scores = boxes_at(track, times_s)
        ids = np.full(len(indices), track_id)
        lengths = xyxy[:, 2:] - xyxy[:, :2]
        parts.append(
            np.column_stack([frames[indices], ids, xyxy[:, :2], lengths, scores])
        )
    rows = np.concatenate(parts)
    return rows[np.lexsort((rows[:, 1], rows[:, 0]))]


def track_sequence(
    folder: Path, step: int = 1, settings: TrackerSettings | None = None
) -> Array:
    """(N, 7) rows of the tracks in frames 1, 1 + step, ..., which keep their numbers."""
    if step < 1:
        raise UsageError(f"step = {step}: must be 1 or more")
    sequence = read_sequence(folder)
    tracker = Tracker(sequence.width, sequence.height, settings or TrackerSettings())
    frames = np.arange(1, sequence.frame_count + 1, step)
    times_s = (frames - 1) / sequence.frame_rate_hz
    rows = sequence.rows[np.argsort(sequence.rows[:, 0], kind="stable")]
    found = Detections(
        boxes.from_xywh(rows[:, 2:6]), rows[:, 6], np.zeros(len(rows), np.int64)
    )
    starts, ends = np.searchsorted(rows[:, 0], [frames, frames + 1]).tolist()
    sightings = []
    for time_s, start, end in zip(times_s.tolist(), starts, ends, strict=True):
        sightings += tracker.update(
            AnalysedFrame(time_s, found[start:end], {})
        ).sightings
    sightings += tracker.finish().sightings
    return mot_rows(sightings, frames, times_s)


def write_mot(path: Path, rows: Array) -> None:
    """From (N, 7) frame, id, left, top, width, height and score."""
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, rows, fmt="%d,%d,%.2f,%.2f,%.2f,%.2f,%.3f,-1,-1,-1")
