"""The life of tracks: start, continue, confirm, glue and end."""

import math
from dataclasses import dataclass, field

import numpy as np

from roadsight import boxes
from roadsight.records import AnalysedFrame, Array, Crop, Detections, Sighting
from roadsight.tracking.appearance import crop_weight
from roadsight.tracking.association import associate
from roadsight.tracking.camera import estimate_camera, follow_camera
from roadsight.tracking.course import Course
from roadsight.tracking.flow import Flow
from roadsight.tracking.gluing import glue
from roadsight.tracking.motion import Forecast, MotionModel
from roadsight.tracking.pieces import join_pieces
from roadsight.tracking.screening import parts_of_long_vehicles, screened
from roadsight.tracking.settings import TrackerSettings
from roadsight.tracking.track import Held, Track

_DEFAULTS = TrackerSettings()
_SETTLED_HITS = 3
"""Any two boxes make a velocity; a third bears it out."""
_LEARN_EVERY_S = 0.3


@dataclass(frozen=True, slots=True)
class TrackerOutput:
    """What one call decided."""

    sightings: list[Sighting]
    """In time order within each track, across calls too."""
    ended: list[int]
    """Tracks that get no sightings after these."""


@dataclass(slots=True)
class TrackerState:
    """All that a tracker remembers, as plain data."""

    tracks: list[Track] = field(default_factory=list)
    flow: Flow = field(default_factory=Flow)
    frame_time_s: float = -math.inf
    paused_s: float = 0.0
    time_s: float = -math.inf
    """On the tracker's own clock, like the next two."""
    previous_s: float = -math.inf
    learned_s: float = -math.inf
    last_id: int = 0


class Tracker:
    """Follows the vehicles of one camera. Deterministic: another that is given its
    `state`, which it changes in place, goes on alike.

    A detection is released by the first update that is `max_delay_s` or more after it,
    not counting pauses; or sooner, or never. Ids count from 1, and each ends once.
    """

    def __init__(
        self,
        width: int,
        height: int,
        settings: TrackerSettings = _DEFAULTS,
        state: TrackerState | None = None,
    ) -> None:
        self._settings = settings
        self._motion = MotionModel(width, height, settings)
        self.state = state or TrackerState()

    def update(self, frame: AnalysedFrame) -> TrackerOutput:
        """A frame that is no later than the last one is ignored."""
        state = self.state
        output = TrackerOutput([], [])
        if not state.frame_time_s < frame.time_s < math.inf:
            return output
        self._advance(frame)
        if frame.camera_motion is not None:
            follow_camera(state.tracks, frame.camera_motion)
        active = self._age()
        found, crops, overlaps = screened(frame, self._settings.duplicate_iou)

        fresh = found.scores >= self._settings.high_score
        if active and len(found):
            measured = frame.camera_motion is not None
            forecast, fits = self._forecast(active, found.xyxy, measured)
            rows, columns = associate(
                fits, active, found.scores, crops, state.previous_s, self._settings
            )
            xyxy, pieces = join_pieces(active, forecast, rows, columns, found.xyxy)
            found = Detections(xyxy, found.scores, found.class_ids)
            seen = self._continue(active, forecast, rows, found.xyxy[columns])
            taken = self._record(seen, columns.tolist(), found, crops, output)
            fresh[taken + pieces] = False
            if fresh.any():
                class_ids = np.array([track.class_id for track in active])
                fresh &= (overlaps[taken] < self._settings.birth_iou).all(axis=0)
                fresh &= ~parts_of_long_vehicles(found, forecast.xyxy, class_ids)
        if fresh.any():
            started = self._start(found[fresh])
            self._record(started, np.flatnonzero(fresh).tolist(), found, crops, output)
        self._decide(state.time_s - self._settings.decide_after_s, output)
        self._expire(output)
        return output

    def finish(self) -> TrackerOutput:
        """Decides and ends every track. Later frames start afresh, with new ids."""
        state = self.state
        output = TrackerOutput([], [])
        self._decide(math.inf, output)
        output.ended.extend(track.id for track in state.tracks if track.id is not None)
        state.tracks = []
        state.frame_time_s = state.time_s = state.learned_s = -math.inf
        return output

    def _advance(self, frame: AnalysedFrame) -> None:
        """Moves the tracker's clock on. It leaves out pauses, as the vehicles did."""
        state = self.state
        # Some of a pause may have come as frames, and then has already been counted.
        if 0 < frame.paused_s < frame.time_s - state.frame_time_s:
            state.paused_s += frame.paused_s
        state.frame_time_s = frame.time_s
        state.previous_s, state.time_s = state.time_s, frame.time_s - state.paused_s

    def _age(self) -> list[Track]:
        """Returns the tracks that still compete for boxes."""
        state = self.state
        settings, previous_s = self._settings, state.previous_s
        elapsed_s = min(state.time_s - previous_s, settings.max_hidden_s)
        since_s = min(previous_s, state.time_s - settings.coast_s)
        since_s = max(since_s, state.time_s - settings.max_hidden_s)
        for track in state.tracks:
            track.unseen_s += elapsed_s
            track.lost = track.lost or track.seen_s < since_s
        return [track for track in state.tracks if not track.lost]

    def _forecast(
        self, active: list[Track], xyxy: Array, measured: bool
    ) -> tuple[Forecast, Array]:
        """Also each box's fit to each track. Unless the camera's motion was
        `measured`, it is estimated here."""
        state = self.state
        seen_s = np.array([track.seen_s for track in active])
        forecast = self._motion.forecast(
            np.array([track.mean for track in active]),
            np.array([track.covariance for track in active]),
            state.time_s - seen_s,
            np.array([track.score for track in active]),
        )
        xyxy = self._motion.visible(xyxy)
        fits = forecast.fit(xyxy)
        inside = boxes.areas(forecast.xyxy) > 0
        fits[~inside] = -math.inf
        if not measured:
            settled = np.array([track.hits >= _SETTLED_HITS for track in active])
            witnesses = np.flatnonzero(settled & inside & (seen_s == state.previous_s))
            shift = estimate_camera(forecast, fits, witnesses, xyxy, self._settings)
            if shift is not None:
                follow_camera(state.tracks, shift)
                return self._forecast(active, xyxy, measured=True)
        return forecast, fits

    def _continue(
        self, active: list[Track], forecast: Forecast, rows: Array, xyxy: Array
    ) -> list[Track]:
        state = self.state
        means, covariances = self._motion.correct(forecast, rows, xyxy)
        seen = [active[row] for row in rows.tolist()]
        for track, mean, covariance in zip(seen, means, covariances, strict=True):
            track.mean, track.covariance = mean, covariance
        if state.time_s - state.learned_s >= _LEARN_EVERY_S:
            state.learned_s = state.time_s
            state.flow.learn(means[[track.hits + 1 >= _SETTLED_HITS for track in seen]])
        return seen

    def _start(self, found: Detections) -> list[Track]:
        state = self.state
        unknown = self._motion.unknown_velocity(found.xyxy)
        velocities, spreads = state.flow.guess(
            found.xyxy, unknown, self._settings.flow_doubt
        )
        states = self._motion.start(found.xyxy, found.scores, velocities, spreads)
        started = [
            Track(mean, covariance, Course(tuple(xyxy), state.time_s), state.time_s)
            for mean, covariance, xyxy in zip(*states, found.xyxy.tolist(), strict=True)
        ]
        state.tracks += started
        return started

    def _record(
        self,
        seen: list[Track],
        rows: list[int],
        found: Detections,
        crops: dict[int, Crop],
        output: TrackerOutput,
    ) -> list[int]:
        """Gives each track the detection in its row. Returns the rows accepted."""
        state = self.state
        settings, time_s, shown_s = self._settings, state.time_s, state.frame_time_s
        corners, scores = found.xyxy.tolist(), found.scores.tolist()
        class_ids = found.class_ids.tolist()
        cut = self._motion.cut_edges(found.xyxy).tolist()
        taken = []
        for track, row in zip(seen, rows, strict=True):
            xyxy, score, class_id = tuple(corners[row]), scores[row], class_ids[row]
            is_cut = any(cut[row])
            if not track.course.follow(time_s, xyxy, is_cut, settings.standing_reach):
                track.lost = True
                continue
            taken.append(row)
            track.see(time_s, xyxy, score, class_id)
            if (crop := crops.get(row)) is not None:
                track.add_descriptor(crop.descriptor, crop_weight(crop, settings))
            if track.id is None:
                held = Held(time_s, shown_s, xyxy, score, class_id, crop, xyxy)
                track.hold(held, time_s - state.previous_s, settings)
            else:
                sighting = Sighting(track.id, shown_s, xyxy, score, class_id, crop)
                output.sightings.append(sighting)
        return taken

    def _decide(self, started_by_s: float, output: TrackerOutput) -> None:
        """Gives an id to each confirmed track that has been watched long enough."""
        state = self.state
        while due := self._due(started_by_s):
            glued = glue(due, state.tracks, self._motion, self._settings)
            for track in due:
                if track in glued:
                    track.resume(glued[track], self._settings)
                    state.tracks.remove(glued[track])
                else:
                    state.last_id += 1
                    track.id = state.last_id
                # One that was glued to a fragment with no id comes round again.
                if track.id is not None:
                    output.sightings.extend(
                        held.released(track.id) for held in track.held
                    )
                    track.held = []

    def _due(self, started_by_s: float) -> list[Track]:
        due = [
            track
            for track in self.state.tracks
            if track.held
            and track.held[0].time_s <= started_by_s
            and track.is_confirmed(self._settings)
        ]
        return sorted(due, key=lambda track: track.held[0].time_s)

    def _expire(self, output: TrackerOutput) -> None:
        state = self.state
        settings = self._settings
        oldest_s = state.time_s - settings.max_delay_s
        kept = []
        for track in state.tracks:
            if track.id is None:
                track.held = [held for held in track.held if held.time_s > oldest_s]
                if not track.held:
                    continue
            # A vehicle that is back just in time is still waiting to be glued.
            elif (
                track.lost
                and track.unseen_s
                > track.patience_s(settings) + settings.decide_after_s
            ):
                output.ended.append(track.id)
                continue
            kept.append(track)
        state.tracks = kept
