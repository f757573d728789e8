"""What the tracker remembers of one vehicle."""

import math
from dataclasses import dataclass, field

from roadsight.records import Array, Crop, Sighting
from roadsight.tracking.settings import TrackerSettings

Box = tuple[float, float, float, float]

_REMEMBERED_CROPS = 8.0


@dataclass(slots=True)
class Held:
    """A detection that waits for its track's id."""

    time_s: float
    xyxy: Box
    score: float
    class_id: int
    crop: Crop | None
    steady_xyxy: Box
    """Where the box would be in the latest frame, had only the camera moved."""

    def released(self, track_id: int) -> Sighting:
        return Sighting(
            track_id, self.time_s, self.xyxy, self.score, self.class_id, self.crop
        )


@dataclass(slots=True, eq=False)
class Track:
    """Its size does not grow with its age."""

    mean: Array
    """(8,) the motion model's state when last seen."""
    covariance: Array
    seen_s: float
    score: float
    class_id: int
    rest_xyxy: Box
    """The box that it has stayed close to since `rest_since_s`."""
    rest_since_s: float
    id: int | None = None
    """None until it is confirmed and its gluing is decided."""
    held: list[Held] = field(default_factory=list)
    hits: int = 0
    evidence: float = 0.0
    """Log-odds that it is a vehicle."""
    unseen_s: float = 0.0
    """Analysed time since it was last seen; an outage does not count."""
    descriptor: Array | None = None
    """Unit vector: the average of its latest crops."""
    descriptor_weight: float = 0.0

    @property
    def stood_s(self) -> float:
        return self.seen_s - self.rest_since_s

    def see(self, time_s: float, xyxy: Box, score: float, reach: float) -> None:
        self.seen_s, self.score, self.unseen_s = time_s, score, 0.0
        self.hits += 1
        left, top, right, bottom = self.rest_xyxy
        across = abs(xyxy[0] + xyxy[2] - left - right)
        down = abs(xyxy[1] + xyxy[3] - top - bottom)
        if across > 2 * reach * (right - left) or down > 2 * reach * (bottom - top):
            self.rest_xyxy, self.rest_since_s = xyxy, time_s

    def add_descriptor(self, descriptor: Array, weight: float) -> None:
        total = descriptor * weight
        if self.descriptor is not None:
            total = total + self.descriptor * self.descriptor_weight
        length = math.sqrt(total @ total)
        if length > 0:
            self.descriptor = total / length
            self.descriptor_weight = min(
                self.descriptor_weight + weight, _REMEMBERED_CROPS
            )

    def patience_s(self, settings: TrackerSettings) -> float:
        """How long it may stay unseen before it ends."""
        if self.stood_s < 1:
            return settings.max_hidden_s
        earned_s = self.stood_s * settings.hidden_per_stood
        return max(settings.max_hidden_s, min(earned_s, settings.max_hidden_standing_s))
