"""Ultralytics' ByteTrack, in its own environment: bytetrack.py IN.npy OUT.npy SCORE

Rows of frame, xyxy and score go in; rows of frame, id, xyxy and score come out.
"""

import os
import sys
from types import SimpleNamespace

import numpy as np

os.environ |= {"YOLO_OFFLINE": "true", "YOLO_AUTOINSTALL": "false"}

from ultralytics.engine.results import Boxes
from ultralytics.trackers import BYTETracker

found, high_score = np.load(sys.argv[1]), float(sys.argv[3])
tracker = BYTETracker(
    SimpleNamespace(
        track_high_thresh=high_score,
        track_low_thresh=0.1,
        new_track_thresh=high_score,
        track_buffer=30,
        match_thresh=0.8,
        fuse_score=True,
    )
)
rows = []
for frame in np.unique(found[:, 0]):
    boxes = np.pad(found[found[:, 0] == frame, 1:], ((0, 0), (0, 1)))
    for *xyxy, track_id, score, _, _ in tracker.update(Boxes(boxes, (0, 0))):
        rows.append([frame, track_id, *xyxy, score])
np.save(sys.argv[2], np.array(rows).reshape(-1, 7))
