"""The life of tracks: start, continue, confirm, glue and end."""

import math
from dataclasses import dataclass

import numpy as np

from roadsight import boxes
from roadsight.records import AnalysedFrame, Array, Crop, Detections, Sighting
from roadsight.tracking.appearance import crop_weight
from roadsight.tracking.association import add_appearance, associate
from roadsight.tracking.camera import follow_camera
from roadsight.tracking.flow import Flow
from roadsight.tracking.gluing import glue
from roadsight.tracking.motion import MotionModel
from roadsight.tracking.screening import screened
from roadsight.tracking.settings import TrackerSettings
from roadsight.tracking.track import Held, Track

_DEFAULTS = TrackerSettings()


@dataclass(frozen=True, slots=True)
class TrackerOutput:
    """What one call decided."""

    sightings: list[Sighting]
    """In time order within each track, across calls too."""
    ended: list[int]
    """Tracks that get no sightings after these."""


class Tracker:
    """Follows the vehicles of one camera. Deterministic, and picklable between calls.

    A detection is released by the first update that is `max_delay_s` or more after it,
    or sooner, or never. Ids count from 1, and each ends exactly once.
    """

    def __init__(
        self, width: int, height: int, settings: TrackerSettings = _DEFAULTS
    ) -> None:
        self._settings = settings
        self._motion = MotionModel(width, height, settings)
        self._flow = Flow(settings.flow_doubt)
        self._tracks: list[Track] = []
        self._time_s = -math.inf
        self._learned_s = -math.inf
        self._last_id = 0

    def update(self, frame: AnalysedFrame) -> TrackerOutput:
        """A frame that is no later than the last one is ignored."""
        output = TrackerOutput([], [])
        if not self._time_s < frame.time_s < math.inf:
            return output
        settings = self._settings
        previous_s, self._time_s = self._time_s, frame.time_s
        if frame.camera_motion is not None:
            follow_camera(self._tracks, frame.camera_motion)
        since_s = max(
            min(previous_s, frame.time_s - settings.coast_s),
            frame.time_s - settings.max_hidden_s,
        )
        active = [track for track in self._tracks if track.seen_s >= since_s]
        for track in self._tracks:
            track.unseen_s += min(frame.time_s - previous_s, settings.max_hidden_s)

        found, crops, overlaps = screened(frame, settings.duplicate_iou)
        seen, columns = self._continue(active, found, crops, previous_s)
        fresh = found.scores >= settings.high_score
        fresh &= (overlaps[columns] < settings.birth_iou).all(axis=0)
        fresh[columns] = False
        if fresh.any():
            seen += self._start(found[fresh])
            columns = np.concatenate([columns, np.flatnonzero(fresh)])
        self._record(seen, columns.tolist(), found, crops, output)
        self._decide(frame.time_s - settings.decide_after_s, output)
        self._expire(output)
        return output

    def finish(self) -> TrackerOutput:
        """Decides and ends every track. Later frames start afresh, with new ids."""
        output = TrackerOutput([], [])
        self._decide(math.inf, output)
        output.ended.extend(track.id for track in self._tracks if track.id is not None)
        self._tracks = []
        self._time_s = self._learned_s = -math.inf
        return output

    def _continue(
        self,
        active: list[Track],
        found: Detections,
        crops: dict[int, Crop],
        previous_s: float,
    ) -> tuple[list[Track], Array]:
        """The tracks that this frame continues, and the row of each one's box."""
        if not active or not len(found):
            return [], np.zeros(0, int)
        settings = self._settings
        seen_s = np.array([track.seen_s for track in active])
        before = np.array([track.mean for track in active])
        forecast = self._motion.forecast(
            before,
            np.array([track.covariance for track in active]),
            self._time_s - seen_s,
            np.array([track.score for track in active]),
        )
        gains = forecast.fit(self._motion.visible(found.xyxy)) - settings.match_evidence
        gains -= (seen_s < previous_s)[:, None] * settings.miss_evidence
        gains[boxes.areas(forecast.xyxy) <= 0] = -math.inf
        add_appearance(gains, active, crops, settings)
        rows, columns = associate(gains, found.scores, settings)
        means, covariances = self._motion.correct(forecast, rows, found.xyxy[columns])
        seen = [active[row] for row in rows.tolist()]
        for track, mean, covariance in zip(seen, means, covariances, strict=True):
            track.mean, track.covariance = mean, covariance
        if self._time_s - self._learned_s >= 0.3:
            self._learned_s = self._time_s
            self._flow.learn(means[[track.hits >= 2 for track in seen]])
        return seen, columns

    def _start(self, found: Detections) -> list[Track]:
        unknown = self._motion.unknown_velocity(found.xyxy)
        velocities, spreads = self._flow.guess(found.xyxy, unknown)
        states = self._motion.start(found.xyxy, found.scores, velocities, spreads)
        started = [
            Track(mean, covariance, self._time_s, 0, 0, tuple(xyxy), self._time_s)
            for mean, covariance, xyxy in zip(*states, found.xyxy.tolist(), strict=True)
        ]
        self._tracks += started
        return started

    def _record(
        self,
        seen: list[Track],
        rows: list[int],
        found: Detections,
        crops: dict[int, Crop],
        output: TrackerOutput,
    ) -> None:
        settings, time_s = self._settings, self._time_s
        corners, scores = found.xyxy.tolist(), found.scores.tolist()
        class_ids = found.class_ids.tolist()
        for track, row in zip(seen, rows, strict=True):
            xyxy, score, crop = tuple(corners[row]), scores[row], crops.get(row)
            track.see(time_s, xyxy, score, settings.standing_reach)
            if crop is not None:
                track.add_descriptor(crop.descriptor, crop_weight(crop, settings))
            if track.id is None:
                track.evidence += _log_odds(score) - _log_odds(settings.neutral_score)
                track.held.append(Held(time_s, xyxy, score, class_ids[row], crop, xyxy))
            else:
                output.sightings.append(
                    Sighting(track.id, time_s, xyxy, score, class_ids[row], crop)
                )

    def _decide(self, started_by_s: float, output: TrackerOutput) -> None:
        """Gives an id to each confirmed track that has been watched long enough."""
        due = [
            track
            for track in self._tracks
            if track.held
            and track.held[0].time_s <= started_by_s
            and track.evidence >= self._settings.confirm_evidence
        ]
        if not due:
            return
        glued = glue(due, self._tracks, self._motion, self._settings)
        for track in due:
            if (old := glued.get(track)) is not None:
                track.id, track.held = old.id, old.held + track.held
                if old.descriptor is not None:
                    track.add_descriptor(old.descriptor, old.descriptor_weight)
                self._tracks.remove(old)
            if track.id is None:
                self._last_id += 1
                track.id = self._last_id
            output.sightings.extend(held.released(track.id) for held in track.held)
            track.held = []

    def _expire(self, output: TrackerOutput) -> None:
        settings = self._settings
        oldest_s = self._time_s - settings.max_delay_s
        kept = []
        for track in self._tracks:
            if track.id is None:
                track.held = [held for held in track.held if held.time_s > oldest_s]
                if track.held:
                    kept.append(track)
            elif (
                track.unseen_s == 0
                or track.unseen_s
                <= track.patience_s(settings) + settings.decide_after_s
            ):
                kept.append(track)
            else:
                output.ended.append(track.id)
        self._tracks = kept


def _log_odds(score: float) -> float:
    score = min(max(score, 0.01), 0.99)
    return math.log(score / (1 - score))
