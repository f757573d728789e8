"""From analysed frames to tracks."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from roadsight import boxes
from roadsight.bestshots import Shortlist
from roadsight.passages import Measures, Passage, Recording, Span
from roadsight.pipeline.describing import Track
from roadsight.pipeline.site import Camera, Site
from roadsight.records import (
    VEHICLE_CLASSES,
    AnalysedFrame,
    Array,
    Sighting,
)
from roadsight.tracking import Tracker, TrackerOutput
from roadsight.traffic.measuring import Measurer
from roadsight.traffic.paths import AT_EDGE, PathLog, has_moved

FIRST_PUBLISHED_S = 10.0
"""A vehicle that stays is published after this long, and then at twice its age."""
MAX_REVISION_GAP_S = 300.0
_SCENERY_SHARE = 0.5


@dataclass(slots=True)
class _Open:
    id: str
    shortlist: Shortlist
    path: PathLog
    first_seen_s: float
    due_s: float
    revision: int = 0
    class_votes: Array = field(default_factory=lambda: np.zeros(len(VEHICLE_CLASSES)))
    descriptor_sum: Array | None = None
    monochrome_votes: int = 0


class Follower:
    """Takes the analysed frames of one camera at one resolution, in order."""

    def __init__(
        self,
        size: tuple[int, int],
        recording: Recording,
        camera: Camera,
        site: Site,
        descriptor_model: str,
        gaps: Sequence[Span],
    ) -> None:
        self._size = size
        self._recording = recording
        self._camera = camera
        self._site = site
        self._descriptor_model = descriptor_model
        self._gaps = gaps
        self._measure = Measurer(camera)
        self._tracker = Tracker(*size, site.tracker)
        self._open: dict[int, _Open] = {}
        self._due: dict[str, tuple[_Open, bool]] = {}
        self._monochrome = False

    def update(self, frame: AnalysedFrame) -> None:
        self._monochrome = frame.monochrome
        self._take(self._tracker.update(frame))

    def finish(self) -> None:
        self._take(self._tracker.finish())

    def publish(self) -> list[Track]:
        """The tracks that have ended, or are due a revision, since the last call."""
        due, self._due = self._due, {}
        tracks = []
        for track, final in due.values():
            path = track.path.rows()
            moved = has_moved(path)
            if track.revision or moved or not _covers_the_road(path):
                tracks.append(self._track(track, path, moved, final))
        return tracks

    def _take(self, output: TrackerOutput) -> None:
        for sighting in output.sightings:
            if sighting.track_id not in self._open:
                self._open[sighting.track_id] = self._start(sighting)
            self._add(self._open[sighting.track_id], sighting)
        for track_id in output.ended:
            track = self._open.pop(track_id)
            self._due[track.id] = (track, True)

    def _start(self, first: Sighting) -> _Open:
        time_s = first.time_s
        corners = " ".join(f"{edge:.1f}" for edge in first.xyxy)
        origin = f"{self._recording.id} {time_s:.3f} {corners}"
        return _Open(
            hashlib.sha256(origin.encode()).hexdigest()[:16],
            Shortlist(self._camera.bestshots or self._site.bestshots, *self._size),
            PathLog(),
            time_s,
            time_s + FIRST_PUBLISHED_S,
        )

    def _add(self, track: _Open, sighting: Sighting) -> None:
        time_s = sighting.time_s
        left, top, right, bottom = sighting.xyxy
        width, height = self._size
        fractions = (left / width, top / height, right / width, bottom / height)
        track.path.add((time_s, *fractions, sighting.score))
        # Near views show the class best, but not those that the picture's edge cuts.
        whole = min(fractions) > AT_EDGE and max(fractions) < 1 - AT_EDGE
        side_px = float(boxes.areas(np.array(sighting.xyxy))) ** 0.5
        weight = sighting.score**2 * side_px * (1 if whole else 0.3)
        track.class_votes[sighting.class_id] += weight
        if (crop := sighting.crop) is not None:
            share = crop.descriptor * (track.shortlist.offer(crop) ** 3 + 1e-6)
            known = track.descriptor_sum
            track.descriptor_sum = share if known is None else known + share
            track.monochrome_votes += 1 if self._monochrome else -1
        if time_s >= track.due_s:
            track.due_s = time_s + min(time_s - track.first_seen_s, MAX_REVISION_GAP_S)
            self._due[track.id] = (track, False)

    def _track(self, track: _Open, path: Array, moved: bool, final: bool) -> Track:
        track.revision += 1
        descriptor = track.descriptor_sum
        [measures] = (
            self._measure([path], [final], self._gaps) if moved else [Measures()]
        )
        passage = Passage(
            id=track.id,
            revision=track.revision,
            final=final,
            camera=self._camera.id,
            recording=self._recording.id,
            recording_start=self._recording.start,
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
            descriptor_model=None if descriptor is None else self._descriptor_model,
        )
        return Track(
            passage,
            tuple(track.shortlist.candidates()),
            track.class_votes.copy(),
            track.monochrome_votes > 0,
            self._size,
        )


def _covers_the_road(path: Array) -> bool:
    """A box that stands over most of the picture is scenery, not a vehicle."""
    return bool(np.median(boxes.areas(path[:, 1:5])) > _SCENERY_SHARE)
