"""The search, from JSON or from a form with a picture's file."""

import json
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic import ValidationError
from starlette.datastructures import UploadFile

from roadsight.api.server import replies
from roadsight.api.server.asking import Search
from roadsight.api.server.finding import find
from roadsight.api.server.refusals import RefusedError
from roadsight.api.server.routing import TheBackend, TheCaller, router
from roadsight.errors import UsageError
from roadsight.files import explain

[viewer] = routers = (router("viewer", "Search", pictures=True),)

_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")


def _body_schema() -> dict[str, Any]:
    as_json = Search.model_json_schema()
    file = {"image": {"type": "string", "format": "binary"}}
    as_form = as_json | {"properties": as_json["properties"] | file}
    example = {"colour": ["red"], "limit": 10}
    return {
        "content": {
            "application/json": {"schema": as_json, "example": example},
            _FORMS[0]: {"schema": as_form},
        }
    }


async def _asked(request: Request) -> Search:
    if request.query_params:
        raise UsageError("a search's filters go in its body, not in its address")
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    given: object
    if kind in _FORMS:
        given = await _form(request)
    elif not (body := await request.body()):
        given = {}
    elif kind == "application/json":
        try:
            given = json.loads(body)
        except ValueError, RecursionError:
            raise RefusedError(HTTPStatus.BAD_REQUEST, "the body is no JSON") from None
    else:
        raise UsageError(f"send application/json, or a picture in {_FORMS[0]}")
    try:
        return Search.model_validate(given)
    except ValidationError as error:
        raise UsageError(explain(error)) from None


async def _form(request: Request) -> dict[str, object]:
    """A field that is given several times is a list, and an empty one is not given."""
    fields: dict[str, list[str | bytes]] = {}
    async with request.form(max_files=1) as form:
        for name, value in form.multi_items():
            if isinstance(value, UploadFile):
                fields.setdefault(name, []).append(await value.read())
            elif value:
                fields.setdefault(name, []).append(value)
    if not form:
        raise RefusedError(HTTPStatus.BAD_REQUEST, "the form is empty or cut off")
    if any(name.startswith("{") for name in form):
        raise UsageError("JSON needs the header `Content-Type: application/json`")
    return {name: each if each[1:] else each[0] for name, each in fields.items()}


@viewer.post(
    "/search",
    response_model=replies.Matches,
    openapi_extra={"requestBody": _body_schema()},
)
def search(
    backend: TheBackend, caller: TheCaller, asked: Annotated[Search, Depends(_asked)]
) -> dict[str, Any]:
    """The passages most like a picture, other passages or words, best first. For the
    next page, send the same again with `cursor`."""
    found = find(backend, caller, asked)
    return {
        "matches": [each.as_json() for each in found.matches],
        "vehicles": found.vehicles,
        "next_cursor": found.next_cursor,
        "warnings": found.warnings,
    }
