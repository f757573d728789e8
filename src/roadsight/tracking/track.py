"""What the tracker remembers of one vehicle."""

import math
from dataclasses import dataclass, field

from roadsight.records import Array, Crop, Sighting
from roadsight.tracking.course import STANDING_AFTER_S, Box, Course
from roadsight.tracking.settings import TrackerSettings

_AVERAGED_CROPS = 8.0
_ALIKE_WITHIN_S = 0.2
"""Frames this close repeat each other's errors; those further apart prove more."""
_MOST_WEIGHT = 2.0
_SHRINKING_PER_S = 0.2
_COVERED_BELOW = 0.75
"""A box with under this share of its vehicle's area is taken to be partly covered."""


@dataclass(slots=True)
class Held:
    """A detection that waits for its track's id."""

    time_s: float
    """On the tracker's clock, which stops while the picture is frozen."""
    frame_time_s: float
    xyxy: Box
    score: float
    class_id: int
    crop: Crop | None
    steady_xyxy: Box
    """Where the box would be in the latest frame, had only the camera moved."""

    def released(self, track_id: int) -> Sighting:
        return Sighting(
            track_id, self.frame_time_s, self.xyxy, self.score, self.class_id, self.crop
        )


@dataclass(slots=True)
class Fix:
    """The motion model's state at one sighting."""

    time_s: float
    mean: Array
    covariance: Array
    area: float
    """Of the detection."""

    def least_area(self, time_s: float) -> float:
        """A later box that is smaller than this has shrunk too fast for distance."""
        return self.area * math.exp(_SHRINKING_PER_S * (self.time_s - time_s))


@dataclass(slots=True, eq=False)
class Track:
    """Its size does not grow with its age."""

    mean: Array
    """(8,) the motion model's state when last seen."""
    covariance: Array
    course: Course
    seen_s: float
    score: float = 0.0
    area: float = 0.0
    class_id: int = 0
    """Like `score` and `area`, that of its latest box."""
    hits: int = 0
    id: int | None = None
    """None until it is confirmed and its gluing is decided."""
    held: list[Held] = field(default_factory=list)
    evidence: float = 0.0
    """Log-odds that it is a vehicle. Like `best_score`, kept until it has an id."""
    best_score: float = 0.0
    unseen_s: float = 0.0
    """Time since it was last seen, in which an outage counts as a short while."""
    lost: bool = False
    """It competes for no more boxes: only gluing can resume it."""
    descriptor: Array | None = None
    """Unit vector: the average of its latest crops."""
    descriptor_weight: float = 0.0
    seam_px: float = 0.0
    """Where across the picture it began to come in two boxes."""
    in_pieces_s: float = -math.inf
    """When it last did."""
    joins: bool = True
    """False once those have proved to be two vehicles."""
    whole: Fix | None = None
    """The last sighting before its box began to shrink."""

    @property
    def stood_s(self) -> float:
        """How long it had stood when last seen."""
        return self.seen_s - self.course.arrived_s

    def see(self, time_s: float, xyxy: Box, score: float, class_id: int) -> None:
        """Takes the box that `mean` and `covariance` were just corrected by."""
        self.seen_s, self.unseen_s = time_s, 0.0
        self.score, self.class_id = score, class_id
        self.hits += 1
        self.area = (xyxy[2] - xyxy[0]) * (xyxy[3] - xyxy[1])
        if self.whole is None or self.area >= self.whole.least_area(time_s):
            self.whole = Fix(time_s, self.mean, self.covariance, self.area)

    def last_fix(self) -> Fix:
        """What to forecast from once it is lost. A box that slides behind a wall seems
        to shrink and brake, so that part is left out."""
        if self.whole and self.area < _COVERED_BELOW * self.whole.least_area(
            self.seen_s
        ):
            return self.whole
        return Fix(self.seen_s, self.mean, self.covariance, self.area)

    def hold(self, held: Held, interval_s: float, settings: TrackerSettings) -> None:
        """`interval_s` is the time since the frame before."""
        self.held.append(held)
        gain = _log_odds(held.score) - _log_odds(settings.neutral_score)
        if self.hits > 1:
            gain *= min(max(interval_s / _ALIKE_WITHIN_S, 1), _MOST_WEIGHT)
        self.evidence = max(self.evidence + gain, 0.0)
        self.best_score = max(self.best_score, held.score)

    def add_descriptor(self, descriptor: Array, weight: float) -> None:
        total = descriptor * weight
        if self.descriptor is not None:
            total = total + self.descriptor * self.descriptor_weight
        length = math.sqrt(total @ total)
        if length > 0:
            self.descriptor = total / length
            self.descriptor_weight = min(
                self.descriptor_weight + weight, _AVERAGED_CROPS
            )

    def resume(self, earlier: Track, settings: TrackerSettings) -> None:
        """Becomes the continuation of `earlier`."""
        self.id, self.held = earlier.id, earlier.held + self.held
        self.course.resume(earlier.course, settings.standing_reach)
        if earlier.descriptor is not None:
            self.add_descriptor(earlier.descriptor, earlier.descriptor_weight)

    def is_confirmed(self, settings: TrackerSettings) -> bool:
        if self.hits == 1:
            return self.best_score >= settings.lone_score
        has_moved = self.course.largest_area > 0
        return self.evidence >= settings.confirm_evidence and (
            has_moved or self.best_score >= settings.unmoved_score
        )

    def patience_s(self, settings: TrackerSettings) -> float:
        """How long it may be hidden."""
        if self.stood_s < STANDING_AFTER_S:
            return settings.max_hidden_s
        earned_s = self.stood_s * settings.hidden_per_stood
        return max(settings.max_hidden_s, min(earned_s, settings.max_hidden_standing_s))


def _log_odds(score: float) -> float:
    score = min(max(score, 0.01), 0.99)
    return math.log(score / (1 - score))
