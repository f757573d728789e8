"""The unit of output, and the recording and coverage that it belongs to."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

from roadsight.records import Array, Attribute

ATTRIBUTE_NAMES = ("body_type", "colour", "make", "model", "service", "viewpoint")

_UNKNOWN = Attribute()

Direction = Literal["forward", "backward"]
GapReason = Literal[
    "no frames", "damaged", "frozen", "blinded", "moved", "shed", "thinned"
]
"""`thinned` footage was analysed at a lower rate, so it stays in coverage."""


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a recording that was analysed, or the reason why it was not."""

    start_s: float
    end_s: float
    gap: GapReason | None = None


@dataclass(frozen=True, slots=True)
class Part:
    """One file of a recording."""

    name: str
    size: int
    head: str
    """A digest of its first packets, which stay the same while a recorder writes on."""
    digest: str
    path: str = field(default="", compare=False)
    """Where it was when it was analysed."""
    start_s: float = field(default=0, compare=False)
    """The time of its first frame, in the recording."""


@dataclass(frozen=True, slots=True)
class Recording:
    id: str
    camera: str
    start: datetime | None
    """In UTC, or None where nothing dates it."""
    parts: tuple[Part, ...]
    """A live connection has none."""
    settings: dict[str, Any]
    """All that decides what is detected and kept: the models and their settings."""
    timezone: str
    drawing: dict[str, Any]
    """The camera's lines, zones, movements and ground points, as in site.yaml."""
    complete: bool = False
    """Whether the analysis reached the end."""
    coverage: tuple[Span, ...] = ()
    gaps: tuple[Span, ...] = ()
    """All that were noticed, of which the drawing decides which leave coverage."""
    still: str | None = None
    """A picture of the camera's view, relative to the store."""
    losses: tuple[str, ...] = ()
    """What could not be read, and why."""
    size: tuple[int, int] = (0, 0)
    """Width and height of its first frame."""
    timing: dict[str, str] = field(default_factory=dict)
    """The `start` or `time_from_name` that dated it."""
    given_start: datetime | None = None
    """What the footage said, before any correction of the camera's clock."""
    corrected: bool = False
    """A user's correction stands on it."""
    held: bool = False
    """A hold stands on one of its passages."""
    expired_to_s: float | None = None
    """Passages that ended before this have expired; their counts stay."""

    @property
    def zone(self) -> ZoneInfo:
        """The site's time zone."""
        return ZoneInfo(self.timezone)

    @property
    def analysed_to_s(self) -> float:
        """Its end, but for what was missing from a cut-off file."""
        ends_s = (span.end_s for span in self.coverage if span.gap != "damaged")
        return max(ends_s, default=0.0)

    @property
    def duration_s(self) -> float:
        return self.coverage[-1].end_s if self.coverage else 0.0


@dataclass(frozen=True, slots=True)
class Crossing:
    line: str
    direction: Direction
    time_s: float


@dataclass(frozen=True, slots=True)
class Turn:
    """A vehicle's way through a junction, timed where it was first seen to pass."""

    movement: str | None
    """None where it is unassigned: an end is None too, or no movement joins them."""
    origin: str | None
    destination: str | None
    time_s: float


@dataclass(frozen=True, slots=True)
class Measures:
    """What is derived from a path and a drawing, and can be rebuilt from them."""

    crossings: tuple[Crossing, ...] = ()
    turn: Turn | None = None
    speed_kmh: float | None = None


@dataclass(frozen=True, slots=True)
class Axles:
    count: int | None = None
    confidence: float | None = None
    reason: str | None = "not counted"
    """Why there is no count."""
    fhwa_classes: tuple[int, ...] = ()
    raised: int = 0
    """How many of `count` are lifted off the road."""

    def as_json(self) -> dict[str, Any]:
        return {
            "count": self.count,
            "confidence": self.confidence,
            "reason": self.reason,
            "fhwa_classes": list(self.fhwa_classes),
            "raised": self.raised,
        }


@dataclass(frozen=True, slots=True)
class Wheel:
    xyxy: tuple[float, float, float, float]
    """In fractions of the bestshot's picture."""
    score: float
    rejected: str | None = None
    """Why it is no axle of this vehicle."""
    raised: bool = False


@dataclass(frozen=True, slots=True)
class AxleEvidence:
    """What one picture shows of a vehicle's axles."""

    axles: Axles = Axles()
    wheels: tuple[Wheel, ...] = ()
    line: tuple[float, float, float, float] | None = None
    """Two points of the line through the wheels, in fractions of the picture."""


@dataclass(frozen=True, slots=True)
class Change:
    """What a cross-check did to an attribute, or to `axles`."""

    rule: str
    attribute: str
    before: str | None
    after: str | None


@dataclass(frozen=True, slots=True)
class Bestshot:
    time_s: float
    xyxy: tuple[float, float, float, float]
    """In pixels of the frame."""
    quality: float
    attributes: dict[str, Attribute]
    """What this picture alone says."""
    image: str | None = None
    """Relative to the store, once it is stored."""
    jpeg: bytes | None = field(default=None, repr=False, compare=False)
    """Until it is stored."""
    evidence: AxleEvidence = AxleEvidence()


@dataclass(frozen=True, slots=True)
class Passage:
    """One vehicle passing one camera. `_s` counts from the recording's start."""

    id: str
    revision: int
    final: bool
    camera: str
    recording: str
    recording_start: datetime | None
    first_seen_s: float
    last_seen_s: float
    vehicle_class: str
    moved: bool
    """False for a vehicle that stood in one place for as long as it was seen."""
    attributes: dict[str, Attribute]
    measures: Measures
    bestshots: tuple[Bestshot, ...]
    """Best first."""
    path: Array = field(repr=False, compare=False)
    """(T, 6) time_s, xyxy in fractions of the picture, and score. Between rows the
    box moves evenly. A passage that a user added has no rows."""
    descriptor: Array | None = field(default=None, repr=False, compare=False)
    descriptor_model: str | None = None
    corrected: bool = False
    """A user added it, or set its class."""
    axles: Axles = Axles()
    changes: tuple[Change, ...] = ()
    other_descriptors: Mapping[str, Array] = field(
        default_factory=dict, repr=False, compare=False
    )
    """By model, such as the one that words are compared with."""

    @property
    def crossings(self) -> tuple[Crossing, ...]:
        return self.measures.crossings

    @property
    def description(self) -> str:
        """Such as "red hatchback"."""
        colour, body_type = (
            self.attributes.get(name, Attribute()).value
            for name in ("colour", "body_type")
        )
        kind = (body_type or self.vehicle_class).replace("_", " ")
        return f"{colour} {kind}" if colour else kind

    def time_at(self, time_s: float) -> datetime | None:
        start = self.recording_start
        return start and start + timedelta(seconds=time_s)

    def as_json(self) -> dict[str, Any]:
        """The public form, as in passages.jsonl."""

        def times(name: str, time_s: float) -> dict[str, Any]:
            return {name: iso_time(self.time_at(time_s)), f"{name}_s": round(time_s, 3)}

        turn = self.measures.turn
        return {
            "id": self.id,
            "revision": self.revision,
            "final": self.final,
            "camera": self.camera,
            "recording": self.recording,
            **times("first_seen", self.first_seen_s),
            **times("last_seen", self.last_seen_s),
            "vehicle_class": self.vehicle_class,
            "moved": self.moved,
            "corrected": self.corrected,
            "speed_kmh": self.measures.speed_kmh,
            "attributes": {
                name: {"value": each.value, "confidence": each.confidence}
                for name in dict.fromkeys([*ATTRIBUTE_NAMES, *self.attributes])
                for each in [self.attributes.get(name, _UNKNOWN)]
            },
            "axles": self.axles.as_json(),
            "changes": [asdict(change) for change in self.changes],
            "crossings": [
                {
                    "line": each.line,
                    "direction": each.direction,
                    **times("time", each.time_s),
                }
                for each in self.crossings
            ],
            "movement": turn
            and {
                "name": turn.movement,
                "from": turn.origin,
                "to": turn.destination,
                **times("time", turn.time_s),
            },
            "bestshots": [
                {
                    "image": shot.image,
                    **times("time", shot.time_s),
                    "xyxy": list(shot.xyxy),
                    "quality": shot.quality,
                }
                for shot in self.bestshots
            ],
        }


def by_camera(recordings: Iterable[Recording]) -> dict[str, list[Recording]]:
    cameras: dict[str, list[Recording]] = {}
    for recording in recordings:
        cameras.setdefault(recording.camera, []).append(recording)
    return cameras


def iso_time(time: datetime | None) -> str | None:
    if time is None:
        return None
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
