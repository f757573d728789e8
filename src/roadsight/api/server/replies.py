"""What replies hold. Passages, counts and journeys are as `--json` prints them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from roadsight.store.key_rows import Role
from roadsight.traffic.drawing import Drawing

Time = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
Box = Annotated[list[float], Field(description="Left, top, right and bottom.")]
Picture = Annotated[str | None, Field(description="Get it from /v1/pictures/{image}.")]


class Reply(BaseModel):
    # Later releases may add fields.
    model_config = ConfigDict(extra="allow")


class Problem(Reply):
    detail: str = Field(description="One line that says what to mend.")


class Page(Reply):
    next_cursor: str | None = Field(description="Null on the last page.")
    warnings: list[str] = Field(description="Such as what could not be searched.")


class Attribute(Reply):
    value: str | None = Field(description="Null where the models are unsure.")
    confidence: float | None


class Axles(Reply):
    count: int | None
    confidence: float | None
    reason: str | None = Field(description="Why there is no count.")
    fhwa_classes: list[int]
    raised: int


class Change(Reply):
    """What a cross-check did."""

    rule: str
    attribute: str
    before: str | None
    after: str | None


class Timed(Reply):
    time: Time | None = Field(description="Null where the footage is undated.")
    time_s: float = Field(description="Seconds into the recording.")


class Crossing(Timed):
    line: str
    direction: Literal["forward", "backward"]


class Turn(Timed):
    name: str | None
    origin: str | None = Field(alias="from")
    to: str | None


class Bestshot(Timed):
    image: Picture
    xyxy: Box
    quality: float


class Passage(Reply):
    """One vehicle passing one camera."""

    id: str
    revision: int
    final: bool
    camera: str
    recording: str
    first_seen: Time | None
    first_seen_s: float
    last_seen: Time | None
    last_seen_s: float
    vehicle_class: str
    moved: bool
    corrected: bool
    speed_kmh: float | None
    attributes: dict[str, Attribute]
    axles: Axles
    changes: list[Change]
    crossings: list[Crossing]
    movement: Turn | None
    bestshots: list[Bestshot]


class Passages(Page):
    passages: list[Passage]


class Match(Passage):
    similarity: float | None
    match_probability: float | None


class Vehicle(Reply):
    xyxy: Box
    vehicle_class: str | None = Field(description="Null for the whole picture.")


class Matches(Page):
    matches: list[Match]
    vehicles: list[Vehicle] = Field(description="In the picture, in its pixels.")


class Wheel(Reply):
    xyxy: Box
    score: float
    rejected: str | None = Field(description="Why it is no axle of this vehicle.")
    raised: bool


class Evidence(Bestshot):
    """A bestshot with what it alone says. Places are in fractions of its picture."""

    attributes: dict[str, Attribute]
    axles: Axles
    wheels: list[Wheel]
    line: list[float] | None = Field(description="Two points, through the wheels.")


class Stop(Reply):
    id: str
    camera: str
    time: Time
    image: Picture
    description: str | None


class Link(Reply):
    origin: str = Field(alias="from")
    to: str
    travel_time_s: float
    probability: float


class Journey(Reply):
    id: str
    vehicle_class: str
    route: list[str]
    start: Time
    end: Time
    duration_s: float
    probability: float
    passages: list[Stop]
    links: list[Link]


class Journeys(Page):
    journeys: list[Journey]


class Hold(Reply):
    made_at: Time
    author: str
    note: str | None


class WholePassage(Passage):
    bestshots: list[Evidence]  # type: ignore[assignment]
    path: list[list[float]] = Field(
        description="Rows of seconds, then its box in fractions of the picture."
    )
    journey: Journey | None
    hold: Hold | None
    searchable: bool = Field(description="Whether it has a descriptor.")


class Bin(Reply):
    start: Time | None
    start_s: float | None = Field(description="Where the footage is undated.")
    length_s: float


class Gap(Bin):
    reason: str


class Camera(Reply):
    id: str
    state: str = Field(
        description="`waiting`, `connecting`, `live`, `finished` or `failed`; or "
        "`recorded` where the server is not reading it."
    )
    problem: str | None = Field(description="For admins.")
    source: str | None = Field(description="For admins, and without its login.")
    timezone: str | None
    keep: str = Field(description="`counts`, `attributes` or `pictures`.")
    size: list[int] | None = Field(description="Width and height.")
    still: Picture
    recordings: int
    start: Time | None
    end: Time | None
    analysed_s: float
    thinned_s: float = Field(description="Of that, at a lower rate, to keep up.")
    coverage: float
    clock_shifts_s: list[float]
    gaps: list[Gap] = Field(description="The latest 50.")
    drawing: Drawing


class Cameras(Reply):
    cameras: list[Camera]
    warnings: list[str]


class Correction(Reply):
    number: int
    state: Literal["standing", "undone", "replaced"]
    made_at: Time
    author: str
    camera: str
    action: str
    passage: str | None
    summary: str
    note: str | None


class Key(Reply):
    id: str
    name: str
    role: Role
    state: Literal["active", "expired", "revoked"]
    made_at: Time
    expires_at: Time


class NewKey(Key):
    key: str = Field(description="Shown this once.")


class AuditEntry(Reply):
    number: int
    time: Time
    name: str
    key_id: str | None = Field(description="Null for the user of a command.")
    address: str | None
    action: str
    details: dict[str, Any]
    passages: list[str] = Field(description="Those that were shown or changed.")
