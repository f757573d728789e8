"""Analyses one recording into a store."""

import hashlib
import logging
import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from threading import Event
from typing import Any

from roadsight.detection.view import AimWatch
from roadsight.files import encode_jpeg
from roadsight.passages import GapReason, Passage, Recording
from roadsight.pipeline.describing import described
from roadsight.pipeline.finishing import finished
from roadsight.pipeline.following import Follower
from roadsight.pipeline.models import Models
from roadsight.pipeline.observing import Look, Observer, look_at
from roadsight.pipeline.sampling import Sampler, Shed
from roadsight.pipeline.site import Camera, Site
from roadsight.store import RecordingWriter, Store
from roadsight.traffic.coverage import GapLog, covered
from roadsight.video.footage import Footage, Loss

log = logging.getLogger(__name__)

MAX_FRAME_GAP_S = 2.0
"""Frames further apart leave a gap in coverage."""
MAX_SHED_GAP_S = 0.6
NEW_TRACKS_AFTER_S = 5.0
"""No track bridges a gap this long."""
SAVE_EVERY_S = 2.0
_STILL_AT_S = 2.0
"""By then a fade-in is over and the exposure has settled."""
_STILL_PX = 1280
_MAX_LOSSES = 20


@dataclass(frozen=True, slots=True)
class Workshop:
    """What all the recordings of a run share."""

    site: Site
    models: Models
    store: Store
    pool: Executor
    stop: Event


def settings_of(camera: Camera, site: Site, models: Models) -> dict[str, Any]:
    """All that decides what is stored, but for the drawing, which needs no footage."""
    return {
        "detector": models.detector.id,
        "crop_net": models.crop_net.id,
        "site": site.model_dump(mode="json", exclude={"cameras", "models", "timezone"}),
        "camera": camera.model_dump(
            mode="json", include={"ignore", "keep", "stills_fps", "bestshots"}
        ),
    }


def analyse_recording(
    footage: Footage,
    camera: Camera,
    replaces: Sequence[Recording],
    workshop: Workshop,
    on_frame: Callable[[float], None],
    on_look: Callable[[Look], None],
) -> tuple[Recording, bool]:
    """Returns the analysis, and whether it was kept: a whole one is not displaced."""
    known_by = footage.parts[0].digest if footage.parts else footage.start
    recording = Recording(
        hashlib.sha256(f"{camera.id}\n{known_by}".encode()).hexdigest()[:12],
        camera.id,
        footage.start,
        footage.parts,
        settings_of(camera, workshop.site, workshop.models),
        camera.timezone or workshop.site.timezone,
        camera.drawn(),
        timing=camera.model_dump(
            include={"start", "time_from_name"}, exclude_none=True
        ),
    )
    writer = workshop.store.begin(recording, [each.id for each in replaces])
    analysis = _Analysis(recording, camera, workshop, writer)
    look = partial(look_at, detector=workshop.models.detector, camera=camera)
    sampler = Sampler(footage, workshop.site.detect_hz, look, workshop.pool, on_frame)
    try:
        with closing(sampler.results(workshop.stop)) as results:
            for item in results:
                if isinstance(item, Look):
                    analysis.see(item)
                    on_look(item)
                elif isinstance(item, Loss):
                    analysis.lose(item)
                elif isinstance(item, Shed):
                    analysis.gap_reason = "shed"
                analysis.save_if_due()
        recording = analysis.finish(footage, sampler.reached_end)
    except BaseException:
        if replaces:
            writer.discard()
        raise
    if not recording.complete and any(
        each.complete or each.duration_s > recording.duration_s for each in replaces
    ):
        log.warning("%s: not read to its end, so its earlier analysis stays", camera.id)
        writer.discard()
        return recording, False
    writer.commit()
    _warn_of_gaps(recording)
    return recording, True


def _warn_of_gaps(recording: Recording) -> None:
    for reason in dict.fromkeys(span.gap for span in recording.coverage if span.gap):
        spans = [span for span in recording.coverage if span.gap == reason]
        log.warning(
            "%s: %.1f s not counted, first at %.1f s: %s%s",
            recording.camera,
            sum(span.end_s - span.start_s for span in spans),
            spans[0].start_s,
            reason,
            "; if the camera is meant to move, set `fixed: false`"
            * (reason == "moved"),
        )


class _Analysis:
    def __init__(
        self,
        recording: Recording,
        camera: Camera,
        workshop: Workshop,
        writer: RecordingWriter,
    ) -> None:
        self._recording = recording
        self._camera = camera
        self._workshop = workshop
        self._writer = writer
        self._gap_log = GapLog()
        self._aim = AimWatch()
        self._stages: tuple[Observer, Follower] | None = None
        self._size = (0, 0)
        self._time_s = self._step_s = 0.0
        self._unsaved: list[Passage] = []
        self._still: bytes | None = None
        self._losses: list[str] = []
        self._may_mend = False
        self._saved_at = time.monotonic()
        self.gap_reason: GapReason | None = None
        """Why frames are missing since the last one, if that is known."""

    def see(self, look: Look) -> None:
        frame = look.frame
        size, elapsed_s = (frame.width, frame.height), frame.time_s - self._time_s
        first = self._stages is None
        if first:
            self._recording = replace(self._recording, size=size)
        if self._stages is None or size != self._size or self._is_long(elapsed_s):
            self._end_tracks()
            self._size, self._stages = size, self._new_stages(size)
        if self._camera.keep == "pictures" and (
            first or self._time_s < _STILL_AT_S <= frame.time_s
        ):
            self._still = encode_jpeg(frame.fitted(_STILL_PX), 80)
        self._account_for(frame.time_s)
        observer, follower = self._stages
        if (analysed := observer.see(look)) is not None:
            follower.update(analysed)
        if not self._aim.undecided:
            self._publish(follower)

    def lose(self, loss: Loss) -> None:
        self.gap_reason = "damaged"
        self._may_mend |= not loss.lasting
        if loss.message not in self._losses and len(self._losses) < _MAX_LOSSES:
            self._losses.append(loss.message)

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved_at >= SAVE_EVERY_S:
            self._save(self._time_s, complete=False)

    def finish(self, footage: Footage, reached_end: bool) -> Recording:
        self._end_tracks()
        end_s = self._time_s + min(self._step_s, 1 / self._workshop.site.detect_hz)
        if reached_end and footage.duration_s:
            if self.gap_reason == "damaged":
                self._gap_log.add(end_s, footage.duration_s, "damaged")
                end_s = max(end_s, footage.duration_s)
            elif abs(footage.duration_s - self._time_s) <= MAX_FRAME_GAP_S:
                end_s = max(self._time_s, footage.duration_s)
        return self._save(
            end_s, complete=(reached_end and not self._may_mend) or not footage.parts
        )

    def _is_long(self, elapsed_s: float) -> bool:
        return elapsed_s > NEW_TRACKS_AFTER_S + 1 / self._workshop.site.detect_hz

    def _account_for(self, time_s: float) -> None:
        elapsed_s = time_s - self._time_s
        usual_s = 1 / self._workshop.site.detect_hz
        # Frames that always come a few seconds apart still give tracks.
        sparse_s = min(
            1.5 * self._step_s or math.inf, self._workshop.site.tracker.max_hidden_s
        )
        allowed_s = {"damaged": 0, "shed": MAX_SHED_GAP_S}.get(
            self.gap_reason or "", max(MAX_FRAME_GAP_S, sparse_s)
        )
        if elapsed_s > allowed_s + usual_s:
            self._gap_log.add(self._time_s, time_s, self.gap_reason or "no frames")
        self._time_s, self._step_s, self.gap_reason = time_s, elapsed_s, None

    def _new_stages(self, size: tuple[int, int]) -> tuple[Observer, Follower]:
        site, models, camera = self._workshop.site, self._workshop.models, self._camera
        first_crops = (camera.bestshots or site.bestshots).count
        gaps = self._gap_log.gaps
        return (
            Observer(size, models, first_crops, self._aim, self._gap_log),
            Follower(size, self._recording, camera, site, models.crop_net.id, gaps),
        )

    def _end_tracks(self) -> None:
        if self._stages is not None:
            _, follower = self._stages
            follower.finish()
            self._publish(follower)

    def _publish(self, follower: Follower) -> None:
        context = (self._camera, self._workshop.site, self._workshop.models)
        for track in follower.publish():
            passage = described(track, *context)
            self._unsaved.append(finished(passage, track.size, *context))

    def _save(self, end_s: float, complete: bool) -> Recording:
        recording = replace(
            self._recording,
            complete=complete,
            coverage=covered(self._gap_log.gaps, end_s, self._camera.needs_aim),
            gaps=tuple(self._gap_log.gaps),
            losses=tuple(self._losses),
        )
        self._writer.save(recording, self._unsaved, self._still)
        self._unsaved, self._still, self._saved_at = [], None, time.monotonic()
        return recording
