"""From frames to what tracking is given, with an account of the view's faults."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from roadsight import boxes
from roadsight.attributes import is_monochrome
from roadsight.detection.camera_motion import camera_motion
from roadsight.detection.cropping import Cropper, Link
from roadsight.detection.detector import Detector
from roadsight.detection.view import AimWatch, BlindWatch, FreezeWatch
from roadsight.files import encode_jpeg
from roadsight.passages import GapReason, Span
from roadsight.pipeline.models import Models
from roadsight.pipeline.setup import Setup
from roadsight.pipeline.site import Camera
from roadsight.records import AnalysedFrame, Array, Detections
from roadsight.video.footage import Loss
from roadsight.video.frame import Frame, masked

MIN_SCORE = 0.12
"""Lower boxes cannot even continue a track."""
_THUMBNAIL_PX = 320
_COLOUR_CHECK_S = 5.0
_STILL_AT_S = 2.0
"""By then a fade-in is over and the exposure has settled."""
_STILL_PX = 1280


@dataclass(frozen=True, slots=True)
class Look:
    """What can be found in a frame alone, on any thread."""

    frame: Frame
    found: Detections
    thumbnail: Array


def look_at(frame: Frame, detector: Detector, camera: Camera) -> Look:
    frame = masked(frame, camera.ignore)
    found = detector(frame, MIN_SCORE)
    for polygon in camera.ignore:
        outline = np.array(polygon, np.float32)
        centres = boxes.centres(found.xyxy) / [frame.width, frame.height]
        sides = [
            cv2.pointPolygonTest(outline, each, False) for each in centres.tolist()
        ]
        found = found[np.array(sides) < 0]
    scale = _THUMBNAIL_PX / max(frame.width, frame.height)
    size = (max(32, round(frame.width * scale)), max(32, round(frame.height * scale)))
    return Look(frame, found, frame.thumbnail(size))


@dataclass(frozen=True, slots=True)
class Missed:
    """What is known of the footage that was not analysed since the last frame."""

    reason: GapReason | None = None
    losses: tuple[Loss, ...] = ()


@dataclass(frozen=True, slots=True)
class Observation:
    """All that is passed on of one frame."""

    time_s: float
    size: tuple[int, int]
    analysed: AnalysedFrame | None
    """None for a frame that only repeats the one before."""
    faults: tuple[Span, ...]
    """Of the view, each from its beginning until now."""
    aim_in_doubt: bool
    missed: Missed
    still: bytes | None


@dataclass(frozen=True, slots=True)
class Ending:
    reached_end: bool
    missed: Missed = Missed()


@dataclass(slots=True)
class Stretch:
    """What is remembered until the resolution changes, or a long gap comes."""

    freeze: FreezeWatch
    blind: BlindWatch = field(default_factory=BlindWatch)
    links: list[Link] = field(default_factory=list)
    last_thumbnail: Array | None = None
    last_xyxy: Array | None = None
    colour_checked_s: float = -math.inf
    monochrome: bool = False


@dataclass(slots=True)
class ObserverState:
    time_s: float = 0
    aim: AimWatch = field(default_factory=AimWatch)
    stretch: Stretch | None = None
    missed: Missed = Missed()


class Observer:
    """Takes the looks of one recording, in order, and changes `state` in place."""

    def __init__(self, setup: Setup, models: Models, state: ObserverState) -> None:
        self._setup = setup
        self._models = models
        self._state = state

    def miss(self, reason: GapReason, loss: Loss | None = None) -> None:
        losses = self._state.missed.losses
        if loss and loss not in losses:
            losses += (loss,)
        self._state.missed = Missed(reason, losses)

    def end(self, reached_end: bool) -> Ending:
        return Ending(reached_end, self._state.missed)

    def see(self, look: Look) -> Observation:
        state, frame, time_s = self._state, look.frame, look.frame.time_s
        size, stretch = (frame.width, frame.height), state.stretch
        still = None
        if self._setup.camera.keep == "pictures" and (
            stretch is None or state.time_s < _STILL_AT_S <= time_s
        ):
            still = encode_jpeg(frame.fitted(_STILL_PX), 80)
        if (
            stretch is None
            or size != stretch.freeze.size
            or self._setup.is_long(time_s - state.time_s)
        ):
            stretch = state.stretch = Stretch(FreezeWatch(size))
        freeze = stretch.freeze.see(time_s, look.thumbnail, look.found)
        blinded = stretch.blind.see(time_s, look.thumbnail, look.found)
        askew = state.aim.see(time_s, look.thumbnail, blinded is not None)
        missed, state.missed, state.time_s = state.missed, Missed(), time_s
        return Observation(
            time_s,
            size,
            None if freeze.repeat else self._analysed(look, stretch, freeze.paused_s),
            tuple(fault for fault in (blinded, freeze.gap, askew) if fault),
            state.aim.undecided,
            missed,
            still,
        )

    def _analysed(self, look: Look, stretch: Stretch, paused_s: float) -> AnalysedFrame:
        frame, time_s = look.frame, look.frame.time_s
        cropper = Cropper(
            self._models.descriptor, self._setup.bestshots.count, stretch.links
        )
        crops = cropper.crops(frame, look.found)
        if crops and time_s - stretch.colour_checked_s >= _COLOUR_CHECK_S:
            stretch.colour_checked_s = time_s
            stretch.monochrome = is_monochrome(frame.fitted(_THUMBNAIL_PX))
        motion = _motion(look, stretch)
        stretch.last_thumbnail, stretch.last_xyxy = look.thumbnail, look.found.xyxy
        return AnalysedFrame(
            time_s, look.found, crops, motion, paused_s, stretch.monochrome
        )


def _motion(look: Look, stretch: Stretch) -> Array | None:
    if stretch.last_thumbnail is None or stretch.last_xyxy is None:
        return None
    scale = np.divide(look.thumbnail.shape[::-1], stretch.freeze.size)
    vehicles = np.vstack([stretch.last_xyxy, look.found.xyxy]) * np.tile(scale, 2)
    motion = camera_motion(stretch.last_thumbnail, look.thumbnail, vehicles)
    if motion is None:
        return None
    in_pixels: Array = motion * np.append(scale, 1) / scale[:, None]
    return in_pixels
