"""One picture of one vehicle, as a passage with a single bestshot."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from roadsight.attributes import is_monochrome
from roadsight.axles import WheelNet
from roadsight.axles.views import is_worth_a_look
from roadsight.bestshots import Shot
from roadsight.detection.cropping import crop_of, cut
from roadsight.detection.subject import subject_of
from roadsight.passages import Axles, Measures, Passage
from roadsight.pipeline.describing import Track, described, why_unknown
from roadsight.pipeline.finishing import finished
from roadsight.pipeline.models import Models
from roadsight.pipeline.site import Camera, Site
from roadsight.records import VEHICLE_CLASSES, Array
from roadsight.video.frame import StillFrame

_CAMERA = Camera(id="picture", source="picture")
_WIDEN_FROM = 0.2
_WIDEN_SHARE = 0.2
_MAX_WIDENINGS = 5


@dataclass(frozen=True, slots=True)
class Inspection:
    passage: Passage
    """Its one bestshot holds the crop and the evidence."""
    reason: str | None
    """Why nothing is known, or None where something is."""

    def as_json(self) -> dict[str, Any]:
        passage, [shot] = self.passage.as_json(), self.passage.bestshots
        return {name: passage[name] for name in ("attributes", "axles", "changes")} | {
            "reason": self.reason,
            "xyxy": None if self.reason else list(shot.xyxy),
            "wheels": [
                asdict(wheel) | {"xyxy": list(wheel.xyxy)}
                for wheel in shot.evidence.wheels
            ],
        }


def inspected(picture: Array, site: Site, models: Models) -> Inspection:
    """`picture` is a scene, of which the most prominent vehicle is taken, or a crop."""
    frame = StillFrame(picture)
    size = (frame.width, frame.height)
    subject = subject_of(picture, models.detector)
    xyxy = _widened(frame, subject.xyxy, models.wheels)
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
    return Inspection(passage, reason)


def _widened(frame: StillFrame, xyxy: Array, net: WheelNet) -> Array:
    """The detector may box a long truck without its cab or its last trailer."""
    if not is_worth_a_look(xyxy.tolist(), None):
        return xyxy
    for _ in range(_MAX_WIDENINGS):
        room = np.array([xyxy[0], frame.width - xyxy[2]])
        if not room.any():
            break
        goes_on = np.greater(net(cut(frame, xyxy)).beyond, _WIDEN_FROM)
        left, right = np.minimum(room, _WIDEN_SHARE * (xyxy[2] - xyxy[0])) * goes_on
        if not (left or right):
            break
        xyxy = xyxy + np.array([-left, 0, right, 0])
    return xyxy
