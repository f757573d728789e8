"""What requests may hold. An unknown name is refused, so no filter is ever ignored."""

import base64
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    WithJsonSchema,
    model_validator,
)

from roadsight.api.search_filters import Wanted

MOST_IN_A_PAGE = 1000


def _is_text(text: str) -> str:
    if "\0" in text:
        raise ValueError("text cannot hold a NUL character")
    return text


def _several(given: object) -> object:
    values = given if isinstance(given, list) else [given]
    return [
        str(each) if type(each) is int else each
        for each in values
        if each not in (None, "")
    ]


def _numbers(given: object) -> object:
    """Also as one text with commas."""
    if isinstance(given, list) and len(given) == 1:
        given = given[0]
    return given.split(",") if isinstance(given, str) else given


def _number_as_text(given: object) -> object:
    return str(given) if type(given) in (int, float) else given or None


def _decoded(given: object) -> object:
    if not isinstance(given, str):
        return given
    try:
        return base64.b64decode(given.rpartition("base64,")[2])
    except ValueError:
        raise ValueError("not base64") from None


Text = Annotated[str, StringConstraints(max_length=500), AfterValidator(_is_text)]
Texts = Annotated[list[Text], Field(max_length=1000), BeforeValidator(_several)]
PassageId = Annotated[str, StringConstraints(pattern=r"^[0-9a-z]{1,64}$")]
PassageIds = Annotated[
    list[PassageId], Field(max_length=200), BeforeValidator(_several)
]
Time = Annotated[
    Text | None,
    BeforeValidator(_number_as_text),
    Field(
        description="ISO 8601, in the site's time zone where it has no offset; or "
        "seconds into the footage.",
    ),
]
Reason = Annotated[
    Text | None, Field(description="For the audit log, such as a case number.")
]
Limit = Annotated[int, Field(ge=1, le=MOST_IN_A_PAGE)]
Cursor = Annotated[
    str | None,
    Field(max_length=20_000, description="The `next_cursor` of the page before."),
]
Order = Annotated[
    Literal["oldest", "newest"],
    Field(description="Which comes first. Undated passages come last."),
]
Upload = Annotated[
    bytes,
    BeforeValidator(_decoded),
    WithJsonSchema({"type": "string", "contentEncoding": "base64"}),
]


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def for_the_log(self) -> dict[str, Any]:
        return self.model_dump(
            mode="json",
            by_alias=True,
            exclude_defaults=True,
            exclude={"cursor", "image"},
        )


class Period(Asked):
    camera: Texts = []
    since: Time = None
    until: Time = None


class PassageFilters(Period):
    """A passage must pass every filter that is given, by any one of its values."""

    area: Annotated[list[float], BeforeValidator(_numbers)] = Field(
        [], description="West, south, east and north, in degrees."
    )
    near: Annotated[list[float], BeforeValidator(_numbers)] = Field(
        [], description="Latitude, longitude and a radius in metres."
    )
    vehicle_class: Texts = []
    body_type: Texts = []
    colour: Texts = []
    make: Texts = []
    model: Texts = []
    service: Texts = []
    viewpoint: Texts = []
    axles: Texts = Field([], description="Such as 5, 3-4 or 5+.")
    attribute: Texts = Field([], description="NAME=VALUE, for the site's own.")

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        if self.area and not (
            len(self.area) == 4
            and all(abs(each) <= 180 for each in self.area[::2])
            and -90 <= self.area[1] <= self.area[3] <= 90
        ):
            raise ValueError("area is west, south, east and north, in degrees")
        if self.near and not (
            len(self.near) == 3
            and abs(self.near[0]) <= 90
            and abs(self.near[1]) <= 180
            and self.near[2] >= 0
        ):
            raise ValueError("near is a latitude, a longitude and a radius in metres")
        if not all("=" in each for each in self.attribute):
            raise ValueError("an attribute is given as NAME=VALUE")
        return self

    def wanted(self, cameras: list[str]) -> Wanted:
        return Wanted(
            camera=cameras,
            vehicle_class=self.vehicle_class,
            body_type=self.body_type,
            colour=self.colour,
            make=self.make,
            model=self.model,
            service=self.service,
            viewpoint=self.viewpoint,
            axles=self.axles,
            attributes=self._own_attributes(),
            since=self.since,
            until=self.until,
        )

    def _own_attributes(self) -> Mapping[str, list[str]]:
        values: dict[str, list[str]] = {}
        for name, _, value in (each.partition("=") for each in self.attribute):
            values.setdefault(name, []).append(value)
        return values


class Listing(PassageFilters):
    order: Order = "oldest"
    limit: Limit = 100
    cursor: Cursor = None
    reason: Reason = None


class Search(Listing):
    """By one of `image`, `passage` and `text`; with none, in order of time."""

    image: Upload | None = Field(None, description="A picture's file.")
    vehicle: int = Field(1, ge=1, description="Which of the picture's `vehicles`.")
    passage: PassageIds = Field([], description="One or more, of one vehicle.")
    text: Text | None = Field(None, description="For the accurate preset's passages.")
    confirmed: PassageIds = Field([], description="Matches that sharpen the query.")
    rejected: PassageIds = Field([], description="Matches to leave out.")
    limit: Limit = 10

    @model_validator(mode="after")
    def _is_by_one_thing(self) -> Self:
        if sum((self.image is not None, bool(self.passage), self.text is not None)) > 1:
            raise ValueError("search by only one of image, passage and text")
        return self
