"""One picture of one vehicle, as a passage with a single bestshot."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from roadsight.attributes import is_monochrome
from roadsight.bestshots import Shot
from roadsight.detection.cropping import crop_of, region_of
from roadsight.detection.subject import subject_of
from roadsight.passages import Axles, Measures, Passage
from roadsight.pipeline.describing import Track, described, why_unknown
from roadsight.pipeline.finishing import finished
from roadsight.pipeline.framing import framed, placed
from roadsight.pipeline.models import Models
from roadsight.pipeline.site import Camera, Site
from roadsight.records import VEHICLE_CLASSES, Array
from roadsight.video.frame import StillFrame

_CAMERA = Camera(id="picture", source="picture")


@dataclass(frozen=True, slots=True)
class Inspection:
    passage: Passage
    """Its one bestshot holds the crop and the evidence."""
    reason: str | None
    """Why nothing is known, or None where something is."""
    region: tuple[int, int, int, int]
    """The part of the picture that the crop shows."""

    def as_json(self) -> dict[str, Any]:
        passage, [shot] = self.passage.as_json(), self.passage.bestshots
        wheels = () if self.reason else shot.evidence.wheels
        return {name: passage[name] for name in ("attributes", "axles", "changes")} | {
            "reason": self.reason,
            "xyxy": None if self.reason else list(shot.xyxy),
            "wheels": [
                asdict(wheel)
                | {"xyxy": placed(wheel.xyxy, self.region).round(1).tolist()}
                for wheel in wheels
            ],
        }


def inspected(picture: Array, site: Site, models: Models) -> Inspection:
    """`picture` is a scene, of which the most prominent vehicle is taken, or a crop."""
    frame = StillFrame(picture)
    size = (frame.width, frame.height)
    subject = subject_of(picture, models.detector)
    xyxy = subject.xyxy
    # A car is boxed whole, and a look past its ends takes its shadow for a wheel.
    if subject.class_id != VEHICLE_CLASSES.index("car"):
        xyxy = framed(frame, xyxy, models.wheels, site.axles)
    crop = crop_of(frame, xyxy, 1, 0, lambda _: np.zeros(0, np.float32))
    votes = np.zeros(len(VEHICLE_CLASSES))
    if subject.class_id is not None:
        votes[subject.class_id] = 1
    blank = Passage(
        id=_CAMERA.id,
        revision=0,
        final=True,
        camera=_CAMERA.id,
        recording=_CAMERA.id,
        recording_start=None,
        first_seen_s=0,
        last_seen_s=0,
        vehicle_class=VEHICLE_CLASSES[votes.argmax()],
        moved=False,
        attributes={},
        measures=Measures(),
        bestshots=(),
        path=np.zeros((0, 6)),
    )
    track = Track(blank, (Shot(crop, 1),), votes, is_monochrome(picture), size)
    passage = described(track, _CAMERA, site, models)
    passage = finished(passage, size, _CAMERA, site, models)
    reason = why_unknown(passage, site)
    if reason and passage.axles.count and subject.detected:
        reason = None
    if reason:
        passage = replace(passage, axles=Axles(reason=reason))
    return Inspection(passage, reason, region_of(frame, xyxy))
