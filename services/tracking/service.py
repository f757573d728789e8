"""Runs the tracking service."""

import math
from functools import partial
from itertools import pairwise

import numpy as np

from roadsight.errors import UsageError
from roadsight.pipeline.site import site_from
from roadsight.records import VEHICLE_CLASSES, AnalysedFrame, Detections
from roadsight.tracking import Tracker, TrackerSettings

from ..common.apis import APIS
from ..common.consuming import consume
from ..common.lanes import lanes
from ..common.service import Service
from ..common.working import Route
from ..v1.detection_pb2 import Detection
from ..v1.tracking_pb2 import (
    FrameBoxes,
    Sighting,
    TrackBoxesRequest,
    TrackBoxesResponse,
)
from .lane import TrackingLane

# Its state holds every open track's crops, and replaying a few seconds costs little.
ROUTE = Route("detections", "tracks", save_every_s=5)
MAX_FRAMES, MAX_BOXES = 100_000, 1000


def run(service: Service) -> None:
    site, _ = site_from(service.settings.config)
    service.calls.offer(APIS["tracking"], TrackBoxes=partial(_track, site.tracker))
    consume(service, ROUTE, lanes(service, TrackingLane))


def _track(settings: TrackerSettings, request: TrackBoxesRequest) -> TrackBoxesResponse:
    times_s = [-math.inf, *(frame.time_s for frame in request.frames), math.inf]
    if not (request.width and request.height):
        raise UsageError("the width and the height must be above 0")
    if len(request.frames) > MAX_FRAMES:
        raise UsageError(f"over {MAX_FRAMES} frames, the limit")
    if not all(before < after for before, after in pairwise(times_s)):
        raise UsageError("the frames' times must rise")
    frames = [_analysed(frame) for frame in request.frames]
    tracker = Tracker(request.width, request.height, settings)
    outputs = [*map(tracker.update, frames), tracker.finish()]
    sightings = [each for output in outputs for each in output.sightings]
    return TrackBoxesResponse(
        sightings=[
            Sighting(
                track_id=each.track_id,
                time_s=each.time_s,
                detection=Detection(
                    xyxy=each.xyxy,
                    score=each.score,
                    vehicle_class=VEHICLE_CLASSES[each.class_id],
                ),
            )
            for each in sorted(sightings, key=lambda each: (each.time_s, each.track_id))
        ]
    )


def _analysed(frame: FrameBoxes) -> AnalysedFrame:
    given = frame.detections
    if len(given) > MAX_BOXES:
        raise UsageError(f"at {frame.time_s} s: over {MAX_BOXES} boxes, the limit")
    for each in given:
        if len(each.xyxy) != 4 or not all(map(math.isfinite, [*each.xyxy, each.score])):
            raise UsageError(f"at {frame.time_s} s: a box is four numbers and a score")
        if each.vehicle_class not in VEHICLE_CLASSES:
            raise UsageError(
                f"at {frame.time_s} s: a class is one of {', '.join(VEHICLE_CLASSES)}"
            )
    found = Detections(
        np.array([each.xyxy for each in given]).reshape(-1, 4),
        np.array([each.score for each in given]),
        np.array([VEHICLE_CLASSES.index(each.vehicle_class) for each in given], int),
    )
    return AnalysedFrame(frame.time_s, found, {})
