"""From frames to what tracking is given, with an account of the view's faults."""

import math
from dataclasses import dataclass, field

import numpy as np

from roadsight.attributes import is_monochrome
from roadsight.detection.camera_motion import camera_motion
from roadsight.detection.cropping import Cropper, Link
from roadsight.detection.view import AimWatch, BlindWatch, FreezeWatch
from roadsight.files import encode_jpeg
from roadsight.passages import GapReason, Span
from roadsight.pipeline.looking import THUMBNAIL_PX, Look, Looker
from roadsight.pipeline.models import Models
from roadsight.pipeline.setup import Setup
from roadsight.records import AnalysedFrame, Array, Detections
from roadsight.store import stills
from roadsight.video.footage import Loss

_COLOUR_CHECK_S = 5.0
_STILL_PX = 1280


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
    found: Detections = field(default_factory=Detections.empty)
    aim: AimWatch = field(default_factory=AimWatch)
    stretch: Stretch | None = None
    missed: Missed = Missed()


class Observer:
    """Takes the looks of one recording, in order, and changes `state` in place."""

    def __init__(self, setup: Setup, models: Models, state: ObserverState) -> None:
        self._setup = setup
        self._models = models
        self._state = state
        self._looker = Looker(setup, models.detector)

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
        found = state.found = self._looker.boxes(look, state.found)
        still = None
        if self._setup.camera.keep == "pictures" and (
            stretch is None or self._is_still_due(time_s)
        ):
            still = encode_jpeg(frame.fitted(_STILL_PX), 80)
        if (
            stretch is None
            or size != stretch.freeze.size
            or self._setup.is_long(time_s - state.time_s)
        ):
            stretch = state.stretch = Stretch(FreezeWatch(size))
        freeze = stretch.freeze.see(time_s, look.thumbnail, found)
        blinded = stretch.blind.see(time_s, look.thumbnail, found)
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

    def _is_still_due(self, time_s: float) -> bool:
        before, now = (
            (each - stills.TAKEN_AT_S) // stills.RENEWED_EVERY_S
            for each in (self._state.time_s, time_s)
        )
        return now > before and (self._setup.live or before < 0)

    def _analysed(self, look: Look, stretch: Stretch, paused_s: float) -> AnalysedFrame:
        frame, time_s, found = look.frame, look.frame.time_s, self._state.found
        cropper = Cropper(
            self._models.descriptor, self._setup.bestshots.count, stretch.links
        )
        crops = cropper.crops(frame, found)
        if crops and time_s - stretch.colour_checked_s >= _COLOUR_CHECK_S:
            stretch.colour_checked_s = time_s
            stretch.monochrome = is_monochrome(frame.fitted(THUMBNAIL_PX))
        motion = _motion(look, found, stretch)
        stretch.last_thumbnail, stretch.last_xyxy = look.thumbnail, found.xyxy
        return AnalysedFrame(time_s, found, crops, motion, paused_s, stretch.monochrome)


def _motion(look: Look, found: Detections, stretch: Stretch) -> Array | None:
    if stretch.last_thumbnail is None or stretch.last_xyxy is None:
        return None
    if not isinstance(look.found, Detections):
        # A camera that moves changes the whole picture.
        return np.eye(2, 3)
    scale = np.divide(look.thumbnail.shape[::-1], stretch.freeze.size)
    vehicles = np.vstack([stretch.last_xyxy, found.xyxy]) * np.tile(scale, 2)
    motion = camera_motion(stretch.last_thumbnail, look.thumbnail, vehicles)
    if motion is None:
        return None
    in_pixels: Array = motion * np.append(scale, 1) / scale[:, None]
    return in_pixels
