"""Lays the arguments of a call over a site's settings."""

import os
from typing import TypeVar

from pydantic import ValidationError

from roadsight.errors import UsageError
from roadsight.files import explain
from roadsight.settings import Settings

PathLike = str | os.PathLike[str]
Group = TypeVar("Group", bound=Settings)


def overridden(settings: Group, **changes: object) -> Group:
    """A change of None leaves the setting as it is."""
    given = {name: value for name, value in changes.items() if value is not None}
    try:
        return settings.model_validate(dict(settings) | given)
    except ValidationError as error:
        raise UsageError(explain(error)) from error
