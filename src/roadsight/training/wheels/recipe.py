"""What a wheel net is trained on, and for how long."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field

from roadsight.files import read_settings
from roadsight.settings import Settings
from roadsight.training.detector.recipe import is_recipe as is_recipe
from roadsight.training.loop import Schedule


class WheelSet(Settings):
    path: Path
    labels: Literal["wheels", "vehicles"] = Field(
        "wheels",
        description="What its boxes are. A teacher finds the wheels of `vehicles`.",
    )
    share: float = Field(1, gt=0, description="Its weight among the sets.")
    only: re.Pattern[str] | None = Field(None, description="File names to take.")
    skip: re.Pattern[str] | None = Field(None, description="File names to leave out.")
    aspect: float | None = Field(
        None, gt=0, description="True width over height, if they were stretched square."
    )
    limit: int = Field(1000, ge=1, description="Vehicles that the teacher is shown.")


class Recipe(Settings):
    sets: list[WheelSet] = Field(min_length=1)
    validation: list[WheelSet] = []
    simulated: int = Field(600, ge=0, description="Vehicles from the simulator.")
    simulated_share: float = Field(0.25, gt=0, description="Their weight as a set.")
    start_from: str = Field(
        "bundled", description="`imagenet`, `bundled` or a weights file."
    )
    batch_size: int = Field(12, ge=2)
    schedule: Schedule = Schedule(
        steps=1500, learning_rate=6e-4, backbone_learning_rate=1.5e-4
    )
    seed: int = 0


def recipe_for(
    labels: Sequence[Path],
    validation: Sequence[Path],
    steps: int | None,
    start_from: str | None,
) -> Recipe:
    """From a recipe's file, or from labelled sets. Arguments override the file."""
    if len(labels) == 1 and is_recipe(labels[0]):
        recipe = _placed(read_settings(labels[0], Recipe), labels[0].parent)
    else:
        recipe = Recipe(sets=[WheelSet(path=path) for path in labels])
    changes = {
        "validation": [WheelSet(path=path) for path in validation],
        "schedule": steps and recipe.schedule.model_copy(update={"steps": steps}),
        "start_from": start_from,
    }
    return recipe.model_copy(update={key: new for key, new in changes.items() if new})


def _placed(recipe: Recipe, folder: Path) -> Recipe:
    return recipe.model_copy(
        update={
            key: [each.model_copy(update={"path": folder / each.path}) for each in sets]
            for key, sets in (("sets", recipe.sets), ("validation", recipe.validation))
        }
    )
