"""The exact passages and crossings of a scene, gathered frame by frame."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from roadsight.errors import UsageError
from roadsight.records import VEHICLE_CLASSES
from roadsight.simulation.scene import Line, Scene, Sighting
from roadsight.simulation.trips import Trip

# Less than this is a few pixels between leaves, which nobody would call seeing.
SEEN_VISIBILITY = 0.1


@dataclass(frozen=True)
class TrueCrossing:
    line: str
    direction: Literal["forward", "backward"]
    time_s: float
    speed_kmh: float
    visibility: float


@dataclass
class TruePassage:
    """One vehicle at one camera. `speed_kmh` is its mean while it is seen."""

    vehicle_id: int
    vehicle_class: str
    origin: str | None
    destination: str | None
    first_seen_s: float
    last_seen_s: float
    frames_seen: int = 0
    speed_kmh: float = 0.0
    best_visibility: float = 0.0
    largest_width_px: float = 0.0
    crossings: list[TrueCrossing] = field(default_factory=list)


class TruthLog:
    """Takes a scene's sightings in order of time."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._passages: dict[Trip, TruePassage] = {}
        self._previous: dict[Trip, Sighting] = {}
        self._previous_s = 0.0

    @property
    def passages(self) -> list[TruePassage]:
        """In the order in which they were first seen."""
        return list(self._passages.values())

    def add(self, time_s: float, sightings: Sequence[Sighting]) -> None:
        for sighting in sightings:
            if sighting.visibility >= SEEN_VISIBILITY:
                self._see(time_s, sighting)
            if sighting.trip in self._passages and sighting.trip in self._previous:
                found = (
                    self._crossing(line, time_s, sighting) for line in self._scene.lines
                )
                self._passages[sighting.trip].crossings += filter(None, found)
        self._previous = {sighting.trip: sighting for sighting in sightings}
        self._previous_s = time_s

    def _see(self, time_s: float, sighting: Sighting) -> None:
        trip, vehicle = sighting.trip, sighting.vehicle
        if trip not in self._passages:
            self._passages[trip] = TruePassage(
                vehicle.id,
                vehicle.vehicle_class,
                trip.origin,
                trip.destination,
                time_s,
                time_s,
            )
        passage = self._passages[trip]
        passage.last_seen_s = time_s
        passage.frames_seen += 1
        passage.speed_kmh += (
            trip.speed_kmh_at(time_s) - passage.speed_kmh
        ) / passage.frames_seen
        passage.best_visibility = max(passage.best_visibility, sighting.visibility)
        width_px = sighting.xyxy[2] - sighting.xyxy[0]
        passage.largest_width_px = max(passage.largest_width_px, width_px)

    def _crossing(
        self, line: Line, time_s: float, sighting: Sighting
    ) -> TrueCrossing | None:
        along_before, below_before = self._against(line, self._previous[sighting.trip])
        along, below = self._against(line, sighting)
        if (below_before < 0) == (below < 0):
            return None
        share = below_before / (below_before - below)
        if not 0 <= along_before + (along - along_before) * share <= 1:
            return None
        crossed_s = self._previous_s + (time_s - self._previous_s) * share
        return TrueCrossing(
            line=line.name,
            direction="backward" if below < 0 else "forward",
            time_s=crossed_s,
            speed_kmh=sighting.trip.speed_kmh_at(crossed_s),
            visibility=sighting.visibility,
        )

    def _against(self, line: Line, sighting: Sighting) -> tuple[float, float]:
        """A position along a line and to its forward side, in lengths of the line."""
        camera, (x_px, y_px) = self._scene.camera, sighting.position
        start = complex(*line.start)
        position = complex(x_px / camera.width, y_px / camera.height)
        relative = (position - start) / (complex(*line.end) - start)
        return relative.real, relative.imag


def frame_times(duration_s: float, fps: float) -> list[float]:
    """The time of each frame, the first at 0."""
    if not 0 < fps < math.inf:
        raise UsageError(f"fps must be a number above 0, not {fps}")
    return [frame / fps for frame in range(max(round(duration_s * fps), 1))]


def true_passages(
    scene: Scene, duration_s: float, fps: float = 15.0
) -> list[TruePassage]:
    """The passages of a scene, without rendering it."""
    log = TruthLog(scene)
    for time_s in frame_times(duration_s, fps):
        log.add(time_s, scene.sightings(time_s))
    return log.passages


def mot_rows(frame_number: int, sightings: Iterable[Sighting]) -> str:
    """Lines of a MOT gt.txt. A vehicle that is not seen has 0 for "consider"."""
    rows = []
    for sighting in sorted(sightings, key=lambda sighting: sighting.vehicle.id):
        left, top, right, bottom = sighting.xyxy
        box = f"{left:.2f},{top:.2f},{right - left:.2f},{bottom - top:.2f}"
        seen = int(sighting.visibility >= SEEN_VISIBILITY)
        class_number = VEHICLE_CLASSES.index(sighting.vehicle.vehicle_class) + 1
        rows.append(
            f"{frame_number},{sighting.vehicle.id},{box},{seen},{class_number},"
            f"{sighting.visibility:.3f}\n"
        )
    return "".join(rows)
