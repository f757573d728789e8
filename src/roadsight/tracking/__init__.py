"""Tracking: analysed frames go in; sightings, each with its track's id, come out.

A pure function of its input, online, within a bounded delay. `sequences` runs it on
folders of detections in the MOT format.
"""

from roadsight.tracking.mot import read_mot, write_mot
from roadsight.tracking.paths import boxes_at
from roadsight.tracking.sequences import (
    MotSequence,
    mot_rows,
    read_sequence,
    track_sequence,
)
from roadsight.tracking.settings import TrackerSettings
from roadsight.tracking.tracker import Tracker, TrackerOutput, TrackerState

__all__ = [
    "MotSequence",
    "Tracker",
    "TrackerOutput",
    "TrackerSettings",
    "TrackerState",
    "boxes_at",
    "mot_rows",
    "read_mot",
    "read_sequence",
    "track_sequence",
    "write_mot",
]
