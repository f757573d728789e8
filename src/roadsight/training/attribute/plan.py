"""What a user asks of `train attributes`."""

from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from roadsight.attributes.cross_checks import refuse_unfit_name
from roadsight.settings import Settings


class Plan(Settings):
    name: str
    pictures: Path
    validation: Path | None = Field(None, description="Else a fifth of `pictures`.")
    steps: int | None = Field(None, ge=1, description="Else by how many pictures.")
    start_from: Literal["bundled", "imagenet"] = "bundled"
    mirror: bool = Field(True, description="False where left and right matter.")
    seed: int = Field(0, ge=0)

    @field_validator("name")
    @classmethod
    def _is_fit(cls, name: str) -> str:
        refuse_unfit_name(name)
        return name
