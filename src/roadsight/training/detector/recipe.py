"""What a detector is trained on, and for how long."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import cv2
from pydantic import Field, field_validator

from roadsight.detection.classes import ANY_VEHICLE, BACKGROUND, IGNORE
from roadsight.detection.labels import LabelledPicture, bare, read_labels
from roadsight.errors import InputError
from roadsight.files import read_picture, read_settings, read_yaml
from roadsight.records import VEHICLE_CLASSES, Array
from roadsight.settings import Settings
from roadsight.training.detector.net import DEFAULT_BACKBONE
from roadsight.training.loop import Schedule

log = logging.getLogger(__name__)

_FINE_TUNING = Schedule(steps=2000, learning_rate=1e-3, backbone_learning_rate=2e-4)


class PictureSet(Settings):
    path: Path
    share: float = Field(1, gt=0, description="Its weight among the sets.")
    classes: dict[str, str] = Field(
        {}, description="Its class names in ours; `car|van` leaves both open."
    )
    only: re.Pattern[str] | None = Field(None, description="File names to take.")
    skip: re.Pattern[str] | None = Field(None, description="File names to leave out.")
    aspect: float | None = Field(
        None, gt=0, description="True width over height, if they were stretched square."
    )
    widths: tuple[int, int] = Field(
        (400, 1200), description="Least and most width at which a picture is shown."
    )
    labelled: bool = Field(True, description="False: a folder of bare pictures.")
    teachers: list[str] = Field(
        [],
        description="Presets, `detr` or ONNX files that complete the labels in turn.",
    )
    subject: str | None = Field(
        None, description="The class of the teacher's largest box, if that is known."
    )

    @field_validator("classes")
    @classmethod
    def _name_our_classes(cls, classes: dict[str, str]) -> dict[str, str]:
        ours = (*VEHICLE_CLASSES, ANY_VEHICLE, IGNORE, BACKGROUND)
        for name in (part for meant in classes.values() for part in meant.split("|")):
            if name not in ours:
                raise ValueError(f"{name!r} is none of {', '.join(ours)}")
        return classes

    def shown(self, picture: LabelledPicture) -> Array:
        """With its true proportions."""
        pixels = read_picture(picture.path)
        if self.aspect is None:
            return pixels
        return cv2.resize(pixels, (round(len(pixels) * self.aspect), len(pixels)))

    def read(self) -> list[LabelledPicture]:
        labelled = (
            read_labels(self.path, self.classes) if self.labelled else bare(self.path)
        )
        pictures = [
            picture
            for picture in labelled.pictures
            if (self.only is None or self.only.search(picture.path.name))
            and not (self.skip and self.skip.search(picture.path.name))
        ]
        if not pictures:
            raise InputError(f"{self.path}: `only` and `skip` leave no picture")
        log.info(
            "%s: %d pictures, %d vehicles; taken as background: %s",
            self.path,
            len(pictures),
            sum(int(picture.classes.any(axis=1).sum()) for picture in pictures),
            ", ".join(labelled.background_names) or "nothing",
        )
        return pictures


class NetPlan(Settings):
    backbone: str = DEFAULT_BACKBONE
    neck_width: int = Field(64, ge=8, description="Higher is slower, and learns more.")
    batch_multiple: int = Field(1, ge=1, description="Raise it to fill a GPU.")
    echoes: int = Field(0, ge=0, description="Earlier batches that join each one.")
    schedule: Schedule = Schedule()


class Recipe(NetPlan):
    sets: list[PictureSet] = Field(min_length=1)
    validation: list[PictureSet] = []
    large_teacher: NetPlan | None = Field(
        None,
        description="Trained first, it then completes every set's labels.",
    )
    start_from: str = Field(
        "imagenet",
        description="`imagenet` (the backbone's own), `bundled` or a weights file.",
    )
    seed: int = 0


def recipe_for(
    labels: Sequence[Path],
    validation: Sequence[Path],
    steps: int | None,
    start_from: str | None,
    teacher: str | None,
) -> Recipe:
    """From a recipe's file, or from labelled sets. Arguments override the file."""
    if len(labels) == 1 and is_recipe(labels[0]):
        recipe = read_recipe(labels[0])
    else:
        sets = [PictureSet(path=path) for path in labels]
        recipe = Recipe(sets=sets, start_from="bundled", schedule=_FINE_TUNING)
    changes: dict[str, object] = {}
    if validation:
        changes["validation"] = [PictureSet(path=path) for path in validation]
    if steps:
        changes["schedule"] = recipe.schedule.model_copy(update={"steps": steps})
    if start_from:
        changes["start_from"] = start_from
    if teacher:
        taught = {"teachers": [teacher]}
        changes["sets"] = [each.model_copy(update=taught) for each in recipe.sets]
    return recipe.model_copy(update=changes)


def is_recipe(path: Path) -> bool:
    """A YOLO data.yaml names its classes, and a recipe does not."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        return False
    document = read_yaml(path)
    return not (isinstance(document, dict) and "names" in document)


def read_recipe(path: Path) -> Recipe:
    """Its paths count from the folder that it is in."""
    recipe = read_settings(path, Recipe)

    def placed(sets: list[PictureSet]) -> list[PictureSet]:
        return [
            each.model_copy(update={"path": path.parent / each.path}) for each in sets
        ]

    return recipe.model_copy(
        update={"sets": placed(recipe.sets), "validation": placed(recipe.validation)}
    )
