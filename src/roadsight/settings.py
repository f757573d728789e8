"""The base of every group of settings, and the kinds of value that they share."""

from typing import Annotated
from unicodedata import normalize

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints


class Settings(BaseModel):
    """Frozen, and refuses unknown keys, so that a misspelling is never ignored."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True
    )


def _is_fraction(value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError("points are fractions of the picture, from 0 to 1, not pixels")
    return value


def _is_printable(name: str) -> str:
    if any(letter < " " or letter == "\x7f" for letter in name):
        raise ValueError("a name cannot hold control characters")
    # macOS spells an accent apart from its letter.
    return normalize("NFC", name)


Fraction = Annotated[float, AfterValidator(_is_fraction)]
Point = tuple[Fraction, Fraction]
"""Across and down, as fractions of the picture."""
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=255),
    AfterValidator(_is_printable),
]
