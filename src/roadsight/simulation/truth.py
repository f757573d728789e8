"""The exact passages of a scene, gathered frame by frame."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from roadsight.records import VEHICLE_CLASSES
from roadsight.simulation.crossings import TrueCrossing, true_crossings
from roadsight.simulation.limits import check_duration, check_fps
from roadsight.simulation.scene import Scene, Sighting
from roadsight.simulation.trips import Trip

# Less than this is a few pixels between leaves, which nobody would call seeing.
SEEN_VISIBILITY = 0.1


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
        self._until_s = 0.0

    def passages(self) -> list[TruePassage]:
        """In the order in which they were first seen, with their crossings so far."""
        return [
            replace(passage, crossings=true_crossings(self._scene, trip, self._until_s))
            for trip, passage in self._passages.items()
        ]

    def add(self, time_s: float, sightings: Sequence[Sighting]) -> None:
        for sighting in sightings:
            if sighting.visibility >= SEEN_VISIBILITY:
                self._see(time_s, sighting)
        self._until_s = time_s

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


def frame_times(duration_s: float, fps: float) -> list[float]:
    """The time of each frame, the first at 0."""
    check_duration(duration_s)
    check_fps(fps)
    return [frame / fps for frame in range(max(round(duration_s * fps), 1))]


def true_passages(
    scene: Scene, duration_s: float, fps: float = 15.0
) -> list[TruePassage]:
    """The passages of a scene, without rendering it."""
    log = TruthLog(scene)
    for time_s in frame_times(duration_s, fps):
        log.add(time_s, scene.sightings(time_s))
    return log.passages()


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
