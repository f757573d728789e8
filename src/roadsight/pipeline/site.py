"""site.yaml: the cameras, what is drawn on each, and how they are analysed."""

import os
import re
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    model_validator,
)

from roadsight.attributes import AttributeSettings
from roadsight.attributes.crop_net import VALUES
from roadsight.attributes.cross_checks import CrossCheck, refuse_unfit_name
from roadsight.axles import AxleSettings
from roadsight.bestshots import BestshotSettings
from roadsight.detection.detector import ModelSettings
from roadsight.errors import InputError, UsageError
from roadsight.files import read_settings
from roadsight.records import VEHICLE_CLASSES
from roadsight.settings import Name, Settings
from roadsight.tracking import TrackerSettings
from roadsight.traffic.drawing import Drawing, Polygon, refuse_repeats
from roadsight.video.live import is_address
from roadsight.video.times import NamePattern, parse_time

Keep = Literal["counts", "attributes", "pictures"]
_MODEL_FILES = ("detector", "crop_net", "descriptor", "wheels", "catalogue")


def _outline(polygon: object) -> object:
    return polygon.get("points", polygon) if isinstance(polygon, dict) else polygon


def _known_zone(timezone: str) -> str:
    if timezone == "UTC":
        return timezone
    known = {name.casefold(): name for name in available_timezones()}
    if timezone.casefold() not in known:
        raise ValueError("not a time zone's name, such as Europe/London")
    return known[timezone.casefold()]


Timezone = Annotated[str, AfterValidator(_known_zone)]


class Camera(Drawing):
    id: Name
    source: str = Field(min_length=1)
    ignore: list[Annotated[Polygon, BeforeValidator(_outline)]] = []
    keep: Keep = "pictures"
    timezone: Timezone | None = Field(None, description="Else the site's.")
    start: str | None = None
    time_from_name: str | None = None
    stills_fps: float = Field(5, gt=0, le=1000)
    bestshots: BestshotSettings | None = Field(None, description="Else the site's.")

    def start_in(self, zone: tzinfo) -> datetime | None:
        return parse_time(self.start, zone) if self.start else None

    def pattern_in(self, zone: tzinfo) -> NamePattern | None:
        return NamePattern(self.time_from_name, zone) if self.time_from_name else None

    def located(self, folder: Path) -> str:
        """The source with each ${VARIABLE} filled in; a path counts from `folder`."""

        def value(match: re.Match[str]) -> str:
            if match[1] not in os.environ:
                raise InputError(f"{self.id}: the variable {match[1]} is not set")
            return os.environ[match[1]]

        source = re.sub(r"\$\{(\w+)\}", value, self.source.strip())
        return (
            source if is_address(source) else str(folder / os.path.expanduser(source))  # noqa: PTH111
        )


class Site(Settings):
    timezone: Timezone = "UTC"
    cameras: list[Camera] = []
    detect_hz: float = Field(
        7.5, gt=0, le=1000, description="Higher follows fast vehicles better, slowly."
    )
    skip_unchanged: bool = Field(
        True, description="Detect only where the picture has changed. False is slower."
    )
    models: ModelSettings = ModelSettings()
    tracker: TrackerSettings = TrackerSettings()
    bestshots: BestshotSettings = BestshotSettings()
    attributes: AttributeSettings = AttributeSettings()
    axles: AxleSettings = AxleSettings()
    cross_checks: list[CrossCheck] = []

    def zone_of(self, camera: Camera) -> ZoneInfo:
        return ZoneInfo(camera.timezone or self.timezone)

    @model_validator(mode="after")
    def _cameras_are_sound(self) -> Self:
        refuse_repeats((camera.id for camera in self.cameras), "cameras are named")
        for camera in self.cameras:
            try:
                camera.start_in(self.zone_of(camera))
                camera.pattern_in(self.zone_of(camera))
            except UsageError as error:
                raise ValueError(f"{camera.id}: {error}") from error
        return self

    @model_validator(mode="after")
    def _attributes_are_known(self) -> Self:
        for name in self.models.attributes:
            try:
                refuse_unfit_name(name)
            except ValueError as error:
                raise ValueError(f"models.attributes: {error}") from error
        open_ended = dict.fromkeys(("make", "model", *self.models.attributes), ())
        values = VALUES | open_ended
        for name in (*self.attributes.min_confidence, *self.attributes.aggregation):
            if name not in values:
                raise ValueError(
                    f"attributes: {name!r} is not one of {', '.join(values)}"
                )
        refuse_repeats((rule.name for rule in self.cross_checks), "rules are named")
        for rule in self.cross_checks:
            rule.refuse_unknown(values | {"vehicle_class": VEHICLE_CLASSES})
        return self


def read_site(path: Path) -> Site:
    """A model's file counts from the folder that the site's file is in."""
    site = read_settings(path, Site)

    def located(name: str) -> str:
        return name if is_address(name) else str(path.parent / name)

    files = {
        job: located(name)
        for job in _MODEL_FILES
        if (name := getattr(site.models, job)) is not None
    }
    own = {
        attribute: located(name) for attribute, name in site.models.attributes.items()
    }
    models = site.models.model_copy(update=files | {"attributes": own})
    return site.model_copy(update={"models": models})


def site_from(config: str | os.PathLike[str] | Site | None) -> tuple[Site, Path]:
    """The site, and the folder that its sources count from."""
    if config is None or isinstance(config, Site):
        return config or Site(), Path()
    return read_site(Path(config)), Path(config).parent
