"""site.yaml: the cameras, what is drawn on each, and how they are analysed."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BeforeValidator, Field, field_validator, model_validator

from roadsight.attributes import AttributeSettings
from roadsight.bestshots import BestshotSettings
from roadsight.detection.detector import ModelSettings
from roadsight.errors import InputError, UsageError
from roadsight.files import read_settings
from roadsight.settings import Name, Point, Settings
from roadsight.tracking import TrackerSettings
from roadsight.traffic.lines import Line
from roadsight.video.live import is_address
from roadsight.video.times import NamePattern, parse_time

Keep = Literal["counts", "attributes", "pictures"]


def _outline(polygon: object) -> object:
    return polygon.get("points", polygon) if isinstance(polygon, dict) else polygon


Polygon = Annotated[list[Point], Field(min_length=3)]


class Location(Settings):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)


class Zone(Settings):
    name: Name
    points: Polygon


class Movement(Settings):
    name: Name
    origin: Name = Field(alias="from")
    destination: Name = Field(alias="to")


class GroundPoint(Settings):
    point: Point
    metres: tuple[float, float]


class Camera(Settings):
    id: Name
    source: str
    location: Location | None = None
    lines: list[Line] = []
    zones: list[Zone] = []
    movements: list[Movement] = []
    ground: list[GroundPoint] = []
    ignore: list[Annotated[Polygon, BeforeValidator(_outline)]] = []
    keep: Keep = "pictures"
    fixed: bool = Field(True, description="False never takes a moved view for a fault.")
    start: str | None = None
    time_from_name: str | None = None
    stills_fps: float = Field(5, gt=0, le=1000)
    bestshots: BestshotSettings | None = Field(None, description="Else the site's.")

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        places = [each.name for each in self.lines] + [each.name for each in self.zones]
        _refuse_repeats(places, "lines or zones")
        _refuse_repeats((each.name for each in self.movements), "movements")
        for movement in self.movements:
            for name in (movement.origin, movement.destination):
                if name not in places:
                    raise ValueError(f"{movement.name}: {name!r} is no line or zone")
        return self

    def located(self, folder: Path) -> str:
        """The source with each ${VARIABLE} filled in; a path counts from `folder`."""

        def value(match: re.Match[str]) -> str:
            if match[1] not in os.environ:
                raise InputError(f"{self.id}: the variable {match[1]} is not set")
            return os.environ[match[1]]

        source = re.sub(r"\$\{(\w+)\}", value, self.source.strip())
        return source if is_address(source) else str(folder / Path(source).expanduser())


class Site(Settings):
    timezone: str = "UTC"
    cameras: list[Camera] = []
    detect_hz: float = Field(
        7.5, gt=0, le=1000, description="Higher follows fast vehicles better, slowly."
    )
    models: ModelSettings = ModelSettings()
    tracker: TrackerSettings = TrackerSettings()
    bestshots: BestshotSettings = BestshotSettings()
    attributes: AttributeSettings = AttributeSettings()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @field_validator("timezone")
    @classmethod
    def _is_known(cls, timezone: str) -> str:
        known = {name.casefold(): name for name in available_timezones()}
        if timezone.casefold() not in known:
            raise ValueError("not a time zone's name, such as Europe/London")
        return known[timezone.casefold()]

    @model_validator(mode="after")
    def _cameras_are_sound(self) -> Self:
        _refuse_repeats((camera.id for camera in self.cameras), "cameras")
        for camera in self.cameras:
            try:
                if camera.start:
                    parse_time(camera.start, self.zone)
                if camera.time_from_name:
                    NamePattern(camera.time_from_name, self.zone)
            except UsageError as error:
                raise ValueError(f"{camera.id}: {error}") from error
        return self


def read_site(path: Path) -> Site:
    """A detector's file counts from the folder that the site's file is in."""
    site = read_settings(path, Site)
    detector = site.models.detector
    if detector is None or is_address(detector):
        return site
    models = site.models.model_copy(update={"detector": str(path.parent / detector)})
    return site.model_copy(update={"models": models})


def _refuse_repeats(names: Iterable[str], kind: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"{count} {kind} are named {name!r}")
