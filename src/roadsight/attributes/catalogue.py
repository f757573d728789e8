"""The makes and models that may be named."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, RootModel, model_validator

from roadsight.attributes.cross_checks import CrossCheck
from roadsight.errors import UsageError
from roadsight.files import read_settings
from roadsight.settings import Name

BUNDLED = Path(__file__).with_suffix(".yaml")
MAX_MODELS = 20_000
IMPLIES_MAKE = "a model implies its make"

_Class = Literal["car", "van", "bus", "truck", "motorcycle", "bicycle", "any"]
_Models = Annotated[list[Name], Field(min_length=1)]


def _by_class(models: object) -> object:
    return {"any": models} if isinstance(models, list) else models


class _File(
    RootModel[dict[Name, Annotated[dict[_Class, _Models], BeforeValidator(_by_class)]]]
):
    @model_validator(mode="before")
    @classmethod
    def _is_a_mapping(cls, makes: object) -> object:
        if not isinstance(makes, dict):
            raise ValueError("expected each make with its models: `Ford: [Focus, Ka]`")
        return makes


@dataclass(frozen=True, slots=True)
class Entry:
    make: str
    model: str
    vehicle_class: str


@dataclass(frozen=True)
class Catalogue:
    entries: tuple[Entry, ...]

    @cached_property
    def makes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(entry.make for entry in self.entries))

    @cached_property
    def rules(self) -> tuple[CrossCheck, ...]:
        """For the models whose names only one make uses."""
        pairs = dict.fromkeys((entry.make, entry.model) for entry in self.entries)
        uses = Counter(model.casefold() for _, model in pairs)
        models = defaultdict(list)
        for make, model in pairs:
            if uses[model.casefold()] == 1:
                models[make].append(model)
        return tuple(
            CrossCheck(
                name=IMPLIES_MAKE,
                when={"model": names},
                min_confidence=0,
                imply={"make": make},
            )
            for make, names in models.items()
        )


def read_catalogue(path: Path = BUNDLED) -> Catalogue:
    entries = dict.fromkeys(
        Entry(make, model, vehicle_class)
        for make, classes in read_settings(path, _File).root.items()
        for vehicle_class, models in classes.items()
        for model in models
    )
    if not 2 <= len(entries) <= MAX_MODELS:
        raise UsageError(
            f"{path}: a catalogue holds from 2 to {MAX_MODELS} models, "
            f"not {len(entries)}"
        )
    return Catalogue(tuple(entries))
