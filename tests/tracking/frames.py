"""Short builders of analysed frames, and a tracker's whole run over them."""

from collections import defaultdict

import numpy as np

from roadsight.records import VEHICLE_CLASSES, AnalysedFrame, Crop, Detections
from roadsight.tracking import Tracker

WIDTH, HEIGHT = 1280, 720
RED, BLUE = np.eye(2, 8, dtype=np.float32)


def box(x, y, width=90, height=50, *, score=0.7, kind="car", looks=None):
    """A detection, from its centre."""
    xyxy = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    return xyxy, score, VEHICLE_CLASSES.index(kind), looks


def frame(time_s, found, **fields):
    if not found:
        return AnalysedFrame(time_s, Detections.empty(), {}, **fields)
    xyxy, scores, class_ids, looks = zip(*found, strict=True)
    crops = {
        row: Crop(time_s, xyxy[row], scores[row], b"", descriptor, 1.0, 0.0)
        for row, descriptor in enumerate(looks)
        if descriptor is not None
    }
    detections = Detections(np.array(xyxy), np.array(scores), np.array(class_ids))
    return AnalysedFrame(time_s, detections, crops, **fields)


def film(found_at, duration_s, rate_hz=7.5):
    """Frames of the detections that `found_at` gives for each time."""
    times_s = np.arange(round(duration_s * rate_hz)) / rate_hz
    return [frame(time_s, found_at(time_s)) for time_s in times_s.tolist()]


def tracks_in(frames):
    """Each track's sightings, in order of id."""
    tracker = Tracker(WIDTH, HEIGHT)
    tracks = defaultdict(list)
    for output in [*map(tracker.update, frames), tracker.finish()]:
        for sighting in output.sightings:
            tracks[sighting.track_id].append(sighting)
    return [tracks[track_id] for track_id in sorted(tracks)]


def lengths(tracks):
    return [len(track) for track in tracks]


def box_count(frames):
    return sum(len(each.detections) for each in frames)
