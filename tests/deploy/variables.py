"""The services ignore a variable that they do not know, so a misspelt one is silent."""

from roadsight_services.common.dashboards import PASSWORD_VARIABLE
from roadsight_services.common.settings import PREFIX, ServiceSettings

from roadsight.api.server.settings import ServerSettings
from roadsight.store.postgres import PICTURES_VARIABLE


def unknown_among(names):
    fields = [*ServiceSettings.model_fields, *ServerSettings.model_fields]
    known = {f"{PREFIX}{field}".upper() for field in fields}
    ours = {name for name in names if name.startswith(PREFIX)}
    return ours - known - {PASSWORD_VARIABLE, PICTURES_VARIABLE}
