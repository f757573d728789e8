"""What the crop net is trained on, and for how long."""

import re
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, field_validator

from roadsight.attributes.description import CARS, TRUCKS
from roadsight.records import BODY_TYPES, SERVICES, Array
from roadsight.settings import Settings
from roadsight.training.loop import Schedule

_MEANINGS = {name: (name,) for name in BODY_TYPES} | {
    "car": CARS,
    "truck": TRUCKS,
    "vehicle": BODY_TYPES,
}


class VehicleSet(Settings):
    path: Path
    layout: Literal["boxes", "folders", "identities"] = Field(
        "boxes",
        description="Scenes with YOLO, COCO or VOC labels; crops in a folder for each "
        "label; or a list of `identity,path`, where an identity starts with `label_`.",
    )
    share: float = Field(1, gt=0, description="Its weight among the sets.")
    body_types: dict[str, str] = Field(
        {},
        description="Its labels as body types, `car`, `truck` or `vehicle`; `suv|van` "
        "leaves both open. A label that is none of those is no vehicle.",
    )
    services: dict[str, str] = Field({}, description="Its labels that are services.")
    only: re.Pattern[str] | None = Field(None, description="Paths in it to take.")
    skip: re.Pattern[str] | None = Field(None, description="Paths in it to leave out.")
    frames: re.Pattern[str] | None = Field(
        None,
        description="Captures a video's name and a frame's number from a file name, so "
        "that vehicles can be followed from frame to frame.",
    )
    aspect: float | None = Field(
        None, gt=0, description="True width over height, if they were stretched square."
    )
    has_nights: bool = Field(
        False,
        description="Its dark and lamp-lit scenes teach the net to name no colour. For "
        "road cameras: a close photo is dark or tinted by its vehicle's paint.",
    )
    fill: float = Field(
        1, gt=0, le=1, description="The share of a crop's side that its vehicle spans."
    )
    min_size_px: float = Field(36, ge=8, description="Smaller boxes are left out.")
    max_vehicles: int = Field(6000, ge=1, description="Higher takes more memory.")
    taught: int = Field(
        0, ge=0, description="Vehicles that the teacher labels, at about 10 a second."
    )
    held_out: float = Field(
        0.07, ge=0, le=1, description="The share that is kept for validation."
    )

    @field_validator("body_types")
    @classmethod
    def _name_our_types(cls, body_types: dict[str, str]) -> dict[str, str]:
        for meant in body_types.values():
            for name in meant.split("|"):
                if name not in _MEANINGS:
                    raise ValueError(f"{name!r} is none of {', '.join(_MEANINGS)}")
        return body_types

    @field_validator("services")
    @classmethod
    def _name_our_services(cls, services: dict[str, str]) -> dict[str, str]:
        for name in set(services.values()) - set(SERVICES):
            raise ValueError(f"{name!r} is none of {', '.join(SERVICES)}")
        return services

    @field_validator("frames")
    @classmethod
    def _capture_two(cls, frames: re.Pattern[str] | None) -> re.Pattern[str] | None:
        if frames is not None and frames.groups != 2:
            raise ValueError("must capture a video's name and a frame's number")
        return frames

    @property
    def name(self) -> str:
        return "/".join(self.path.parts[-2:])

    def allowed_types(self, label: str) -> Array:
        """(14,) bool: which of BODY_TYPES the label leaves open."""
        names = self.body_types.get(label, label.casefold()).split("|")
        meant = {each for name in names for each in _MEANINGS.get(name, ())}
        return np.array([body_type in meant for body_type in BODY_TYPES])

    def other_labels(self, label: str) -> dict[str, Array]:
        service = self.services.get(label)
        return {"service": np.array(SERVICES) == service} if service else {}

    def takes(self, picture: Path) -> bool:
        inside = picture.is_relative_to(self.path)
        name = (picture.relative_to(self.path) if inside else picture).as_posix()
        if self.skip and self.skip.search(name):
            return False
        return self.only is None or bool(self.only.search(name))


class Examples(Settings):
    """Boxes with labels of every attribute, which the teacher is first fitted to."""

    path: Path = Field(description="A CSV file like recipes/crop-labels.csv.")
    root: Path = Field(description="Where the paths in it start.")
    share: float = Field(1, gt=0, description="Its weight among the sets.")
    held_out: float = Field(
        0.15, ge=0, lt=1, description="The share that is kept for calibration."
    )


class SimulatedSet(Settings):
    vehicles: int = Field(1400, ge=1, description="Rendered at about 20 a second.")
    share: float = Field(1, gt=0, description="Its weight among the sets.")
    held_out: float = Field(
        0.1, ge=0, lt=1, description="The share that is kept for validation."
    )


class Finish(Settings):
    """Last steps on pictures that are mostly left in their own light and sharpness.
    Changes of exposure make a descriptor robust, but blur silver into white."""

    schedule: Schedule
    plain_rate: float = Field(
        0.6, ge=0, le=1, description="Higher suits colours, and lower the descriptor."
    )
    simulated_share: float | None = Field(
        None, gt=0, description="In place of the simulated set's own."
    )


class Recipe(Settings):
    sets: list[VehicleSet] = Field(min_length=1)
    examples: Examples | None = None
    simulated: SimulatedSet | None = None
    teacher: str = Field(
        "google/siglip-base-patch16-224", description="A SigLIP on the hub or on disk."
    )
    teacher_side_px: int = Field(
        160, ge=64, le=224, description="224 sees more, at twice the cost."
    )
    start_from: str | None = Field(
        None,
        description="`bundled` or a weights file; else the backbone's own weights.",
    )
    pairs_in_batch: int = Field(48, ge=2)
    plain_rate: float = Field(0, ge=0, le=1, description="As in `finish`.")
    schedule: Schedule = Schedule(steps=3000)
    finish: Finish | None = None
    seed: int = 0
