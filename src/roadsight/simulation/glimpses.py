"""Each vehicle's path and best crops at its true boxes, without filming the scene."""

from collections import defaultdict
from dataclasses import dataclass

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


def glimpses(scene: Scene, duration_s: float, crops: int = 3) -> list[Glimpse]:
    """Of the vehicles that a detector could be expected to follow."""
    frames = {
        time_s: scene.sightings(time_s)
        for time_s in np.arange(0, duration_s, _STEP_S).tolist()
    }
    seen: dict[Trip, list[tuple[float, Sighting]]] = defaultdict(list)
    for time_s, sightings in frames.items():
        for each in sightings:
            if (
                each.visibility >= _LEAST_VISIBILITY
                and _side_px(each) >= _LEAST_SIDE_PX
            ):
                seen[each.trip].append((time_s, each))
    renderer = Renderer(scene)
    size = np.tile([scene.camera.width, scene.camera.height], 2)
    found = []
    for trip, track in seen.items():
        best = sorted(track, key=lambda at: -_side_px(at[1]) * at[1].visibility ** 4)
        found.append(
            Glimpse(
                trip.vehicle,
                np.array([(time_s, *each.xyxy / size, 1) for time_s, each in track]),
                [
                    _crop(renderer, time_s, frames[time_s], each)
                    for time_s, each in best[:crops]
                ],
            )
        )
    return found


def _side_px(sighting: Sighting) -> float:
    left, top, right, bottom = sighting.xyxy
    return float(((right - left) * (bottom - top)) ** 0.5)


def _crop(
    renderer: Renderer, time_s: float, sightings: list[Sighting], subject: Sighting
) -> bytes:
    box = np.array(subject.xyxy)
    region = box + MARGIN * np.tile(box[2:] - box[:2], 2) * (-1, -1, 1, 1)
    overlaps = boxes.iou(region[None], np.array([each.xyxy for each in sightings]))[0]
    inside = [each for each, iou in zip(sightings, overlaps, strict=True) if iou > 0]
    left, top, right, bottom = region.round().clip(0).astype(int)
    return encode_jpeg(renderer.frame(time_s, inside)[top:bottom, left:right])
