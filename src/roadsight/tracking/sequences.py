"""Tracking a folder of detections, and turning sightings into MOT rows."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from roadsight import boxes
from roadsight.errors import InputError
from roadsight.records import AnalysedFrame, Array, Detections, Sighting
from roadsight.tracking.mot import (
    SequenceInfo,
    find_rows,
    read_info,
    read_mot,
    rows_by_frame,
)
from roadsight.tracking.paths import boxes_at
from roadsight.tracking.settings import TrackerSettings
from roadsight.tracking.tracker import Tracker

_log = logging.getLogger(__name__)
_LARGEST_LOGIT = 30


@dataclass(frozen=True, slots=True)
class MotSequence:
    """A folder of detections."""

    name: str
    """The folder's."""
    info: SequenceInfo
    rows: Array
    """(N, 7) MOT rows in order of frame, with scores from 0 to 1."""


def read_sequence(folder: Path) -> MotSequence:
    """Reads seqinfo.ini, and det.txt or det/det.txt. Scores on another scale than 0
    to 1 are converted, with a logged warning that says how."""
    info = read_info(folder)
    path = find_rows(folder, "det")
    rows = read_mot(path, info.frame_count)
    if len(rows) and 0 < rows[:, 4:6].max() <= 1:
        raise InputError(f"{path}: no box is over 1 pixel; give pixels, not fractions")
    rows[:, 6] = _probabilities(rows[:, 6], path)
    return MotSequence(folder.resolve().name, info, rows)


def track_sequence(
    folder: Path, step: int = 1, settings: TrackerSettings | None = None
) -> Array:
    """MOT rows of the tracks in frames 1, 1 + step, ..., which keep their numbers."""
    sequence = read_sequence(folder)
    info, rows = sequence.info, sequence.rows
    frames = info.frames(step)
    times_s = (frames - 1) / info.frame_rate_hz
    class_ids = np.zeros(len(rows), np.int64)
    found = Detections(boxes.from_xywh(rows[:, 2:6]), rows[:, 6], class_ids)
    tracker = Tracker(info.width, info.height, settings or TrackerSettings())
    sightings = []
    for time_s, span in zip(times_s.tolist(), rows_by_frame(rows, frames), strict=True):
        sightings += tracker.update(AnalysedFrame(time_s, found[span], {})).sightings
    sightings += tracker.finish().sightings
    return mot_rows(sightings, frames, times_s)


def mot_rows(sightings: Iterable[Sighting], frames: Array, times_s: Array) -> Array:
    """A row for each of `frames` within each track, in order of frame and id.
    `times_s` holds the time of each frame, ascending."""
    tracks = defaultdict(list)
    for sighting in sightings:
        tracks[sighting.track_id].append(sighting)
    parts = [np.zeros((0, 7))]
    for track_id, track in tracks.items():
        indices, xyxy, scores = boxes_at(track, times_s)
        ids = np.full(len(indices), track_id)
        xywh = np.hstack([xyxy[:, :2], xyxy[:, 2:] - xyxy[:, :2]])
        parts.append(np.column_stack([frames[indices], ids, xywh, scores]))
    rows = np.concatenate(parts)
    return rows[np.lexsort((rows[:, 1], rows[:, 0]))]


def _probabilities(scores: Array, path: Path) -> Array:
    if (scores == -1).all():  # The format's mark for a value that is not given.
        return np.ones_like(scores)
    lowest, highest = scores.min(), scores.max()
    if lowest >= 0 and highest <= 1:
        return scores
    found = f"{path}: scores run from {lowest:g} to {highest:g}"
    if max(-lowest, highest) <= _LARGEST_LOGIT:
        _log.warning("%s; taking them as logits", found)
        return np.asarray(expit(scores))
    if lowest >= 0 and highest <= 100:
        _log.warning("%s; taking them as percentages", found)
        return scores / 100
    raise InputError(f"{found}; scale them to run from 0 to 1")
