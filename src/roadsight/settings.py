"""The base of every group of settings."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Frozen, and refuses unknown keys, so that a misspelling is never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
