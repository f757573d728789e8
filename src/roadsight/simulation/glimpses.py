"""Each vehicle's path and best crops at its true boxes, without filming the scene."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roadsight import boxes
from roadsight.detection.cropping import MARGIN
from roadsight.files import encode_jpeg
from roadsight.records import Array
from roadsight.simulation.renderer import Renderer
from roadsight.simulation.scene import Scene, Sighting
from roadsight.simulation.trips import Trip
from roadsight.simulation.vehicles import Vehicle

_STEP_S = 0.5
_LEAST_VISIBILITY = 0.3
_LEAST_SIDE_PX = 16


@dataclass(frozen=True, slots=True)
class Glimpse:
    vehicle: Vehicle
    path: Array
    """(T, 6), as a passage's."""
    jpegs: list[bytes]
    """The best first."""


class _Seen(NamedTuple):
    time_s: float
    own: Sighting
    everyone: list[Sighting]


def followed(scene: Scene, duration_s: float) -> list[tuple[Vehicle, Array]]:
    """The vehicles that a detector could be expected to follow, with their paths."""
    tracks = _tracks(scene, duration_s)
    return [(trip.vehicle, _path(scene, track)) for trip, track in tracks.items()]


def glimpses(scene: Scene, duration_s: float, crops: int = 3) -> list[Glimpse]:
    """Of the same vehicles."""
    renderer = Renderer(scene)

    def jpegs(track: list[_Seen]) -> list[bytes]:
        best = sorted(track, key=lambda at: -_side_px(at.own) * at.own.visibility**4)
        return [_crop(renderer, each) for each in best[:crops]]

    return [
        Glimpse(trip.vehicle, _path(scene, track), jpegs(track))
        for trip, track in _tracks(scene, duration_s).items()
    ]


def _tracks(scene: Scene, duration_s: float) -> dict[Trip, list[_Seen]]:
    tracks = defaultdict(list)
    for time_s in np.arange(0, duration_s, _STEP_S).tolist():
        sightings = scene.sightings(time_s)
        for each in sightings:
            clear = each.visibility >= _LEAST_VISIBILITY
            if clear and _side_px(each) >= _LEAST_SIDE_PX:
                tracks[each.trip].append(_Seen(time_s, each, sightings))
    return {trip: track for trip, track in tracks.items() if len(track) > 1}


def _path(scene: Scene, track: list[_Seen]) -> Array:
    size = np.tile([scene.camera.width, scene.camera.height], 2)
    return np.array([(each.time_s, *each.own.xyxy / size, 1) for each in track])


def _side_px(sighting: Sighting) -> float:
    left, top, right, bottom = sighting.xyxy
    return float(((right - left) * (bottom - top)) ** 0.5)


def _crop(renderer: Renderer, seen: _Seen) -> bytes:
    time_s, subject, sightings = seen
    box = np.array(subject.xyxy)
    region = box + MARGIN * np.tile(box[2:] - box[:2], 2) * (-1, -1, 1, 1)
    overlaps = boxes.iou(region[None], np.array([each.xyxy for each in sightings]))[0]
    inside = [each for each, iou in zip(sightings, overlaps, strict=True) if iou > 0]
    left, top, right, bottom = region.round().clip(0).astype(int)
    return encode_jpeg(renderer.frame(time_s, inside)[top:bottom, left:right])
