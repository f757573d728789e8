"""From analysed frames to tracks."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from roadsight import boxes
from roadsight.bestshots import Shortlist, Shot
from roadsight.passages import Measures, Passage, Span
from roadsight.pipeline.describing import Track
from roadsight.pipeline.setup import Setup
from roadsight.records import (
    VEHICLE_CLASSES,
    AnalysedFrame,
    Array,
    Sighting,
)
from roadsight.reid.descriptor_net import shot_weight
from roadsight.tracking import Tracker, TrackerOutput, TrackerState
from roadsight.traffic.measuring import Measurer
from roadsight.traffic.paths import AT_EDGE, PathLog, has_moved

FIRST_PUBLISHED_S = 10.0
"""A vehicle that stays is published after this long, and then at twice its age."""
MAX_REVISION_GAP_S = 300.0
_SCENERY_SHARE = 0.5


@dataclass(slots=True)
class Followed:
    id: str
    first_seen_s: float
    due_s: float
    shots: list[Shot] = field(default_factory=list)
    path: PathLog = field(default_factory=PathLog)
    revision: int = 0
    class_votes: Array = field(default_factory=lambda: np.zeros(len(VEHICLE_CLASSES)))
    descriptor_sum: Array | None = None
    monochrome_votes: int = 0


@dataclass(slots=True)
class FollowerState:
    size: tuple[int, int]
    tracker: TrackerState = field(default_factory=TrackerState)
    followed: dict[int, Followed] = field(default_factory=dict)
    """By the tracker's id."""
    due: dict[int, bool] = field(default_factory=dict)
    """Those to be published, and whether each has ended."""
    monochrome: bool = False


class Follower:
    """Takes the analysed frames of one camera at one resolution, in order, and changes
    `state` in place."""

    def __init__(
        self, setup: Setup, gaps: Sequence[Span], state: FollowerState
    ) -> None:
        self._setup = setup
        self._gaps = gaps
        self._state = state
        self._measure = Measurer(setup.camera)
        self._tracker = Tracker(*state.size, setup.site.tracker, state.tracker)

    def update(self, frame: AnalysedFrame) -> None:
        self._state.monochrome = frame.monochrome
        self._take(self._tracker.update(frame))

    def finish(self) -> None:
        self._take(self._tracker.finish())

    def publish(self) -> list[Track]:
        """The tracks that have ended, or are due a revision, since the last call."""
        followed = self._state.followed
        due, self._state.due = self._state.due, {}
        tracks = []
        for track_id, final in due.items():
            track = followed.pop(track_id) if final else followed[track_id]
            path = track.path.rows()
            moved = has_moved(path)
            if track.revision or moved or not _covers_the_road(path):
                tracks.append(self._track(track, path, moved, final))
        return tracks

    def _take(self, output: TrackerOutput) -> None:
        followed = self._state.followed
        for sighting in output.sightings:
            if sighting.track_id not in followed:
                followed[sighting.track_id] = self._start(sighting)
            self._add(followed[sighting.track_id], sighting)
        self._state.due.update(dict.fromkeys(output.ended, True))

    def _shortlist(self, track: Followed) -> Shortlist:
        return Shortlist(self._setup.bestshots, *self._state.size, track.shots)

    def _start(self, first: Sighting) -> Followed:
        time_s = first.time_s
        corners = " ".join(f"{edge:.1f}" for edge in first.xyxy)
        origin = f"{self._setup.recording.id} {time_s:.3f} {corners}"
        return Followed(
            hashlib.sha256(origin.encode()).hexdigest()[:16],
            time_s,
            time_s + FIRST_PUBLISHED_S,
        )

    def _add(self, track: Followed, sighting: Sighting) -> None:
        time_s = sighting.time_s
        left, top, right, bottom = sighting.xyxy
        width, height = self._state.size
        fractions = (left / width, top / height, right / width, bottom / height)
        track.path.add((time_s, *fractions, sighting.score))
        # Near views show the class best, but not those that the picture's edge cuts.
        whole = min(fractions) > AT_EDGE and max(fractions) < 1 - AT_EDGE
        side_px = float(boxes.areas(np.array(sighting.xyxy))) ** 0.5
        weight = sighting.score**2 * side_px * (1 if whole else 0.3)
        track.class_votes[sighting.class_id] += weight
        if (crop := sighting.crop) is not None:
            share = crop.descriptor * shot_weight(self._shortlist(track).offer(crop))
            known = track.descriptor_sum
            track.descriptor_sum = share if known is None else known + share
            track.monochrome_votes += 1 if self._state.monochrome else -1
        if time_s >= track.due_s:
            track.due_s = time_s + min(time_s - track.first_seen_s, MAX_REVISION_GAP_S)
            self._state.due[sighting.track_id] = False

    def _track(self, track: Followed, path: Array, moved: bool, final: bool) -> Track:
        track.revision += 1
        descriptor = track.descriptor_sum
        [measures] = (
            self._measure([path], [final], self._gaps) if moved else [Measures()]
        )
        passage = Passage(
            id=track.id,
            revision=track.revision,
            final=final,
            camera=self._setup.camera.id,
            recording=self._setup.recording.id,
            recording_start=self._setup.recording.start,
            first_seen_s=track.first_seen_s,
            last_seen_s=float(path[-1, 0]),
            vehicle_class=VEHICLE_CLASSES[int(track.class_votes.argmax())],
            moved=moved,
            attributes={},
            measures=measures,
            bestshots=(),
            path=path,
            descriptor=None
            if descriptor is None
            else descriptor / np.linalg.norm(descriptor),
            descriptor_model=None
            if descriptor is None
            else self._setup.descriptor_model,
        )
        return Track(
            passage,
            tuple(self._shortlist(track).candidates()),
            track.class_votes.copy(),
            track.monochrome_votes > 0,
            self._state.size,
        )


def _covers_the_road(path: Array) -> bool:
    """A box that stands over most of the picture is scenery, not a vehicle."""
    return bool(np.median(boxes.areas(path[:, 1:5])) > _SCENERY_SHARE)
