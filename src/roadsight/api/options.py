"""Lays the arguments of a call over a site's settings."""

from pydantic import ValidationError

from roadsight.errors import UsageError
from roadsight.files import explain
from roadsight.settings import Settings


def overridden[Group: Settings](settings: Group, **changes: object) -> Group:
    """A change of None leaves the setting as it is."""
    given = {name: value for name, value in changes.items() if value is not None}
    try:
        return settings.model_validate(
            {name: getattr(settings, name) for name in settings.model_fields_set}
            | given
        )
    except ValidationError as error:
        raise UsageError(explain(error)) from error
