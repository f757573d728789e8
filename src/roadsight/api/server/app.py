"""Joins the routes, the console and the OpenAPI page into one application."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roadsight.api.server import pages
from roadsight.api.server.backend import Backend
from roadsight.api.server.refusals import RefusedError, status_of
from roadsight.api.server.routes import (
    access,
    cameras,
    corrections,
    counts,
    events,
    files,
    health,
    journeys,
    passages,
    search,
)
from roadsight.errors import RoadsightError
from roadsight.files import explain

_ROUTES = (
    search,
    passages,
    journeys,
    counts,
    events,
    cameras,
    corrections,
    files,
    access,
    health,
)
_DESCRIPTION = """\
Searches, counts and journeys of the vehicles that road cameras saw. Every path under
/v1 needs a key, as `Authorization: Bearer KEY`. The roles are `counts`, `viewer` and
`admin`, and each includes those before it."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "media-src blob:; object-src 'none'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def application(
    backend: Backend, unavailable: Iterable[type[Exception]] = ()
) -> FastAPI:
    """`unavailable` are further errors that mean a server is away."""
    app = FastAPI(
        title="roadsight",
        version=version("roadsight"),
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        separate_input_output_schemas=False,
        telemetry={"auto_configure": False},
        exception_handlers={
            RoadsightError: _refused,
            RequestValidationError: _invalid,
            HTTPException: _unanswered,
            Exception: _failed,
            **dict.fromkeys(unavailable, _unavailable),
        },
    )
    app.state.backend = backend
    for module in _ROUTES:
        for router in module.routers:
            app.include_router(router)
    pages.add_to(app)
    app.add_middleware(_SafeHeaders)
    return app


class _SafeHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # The console's own files may be kept, but are checked for an upgrade.
                kept = "no-cache" if "etag" in headers else "no-store"
                headers["Cache-Control"] = kept
            await send(message)

        await self._app(scope, receive, with_headers)


def _problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    text = detail.encode(errors="backslashreplace").decode()
    return JSONResponse({"detail": text[:2000]}, status, headers)


async def _refused(request: Request, error: RoadsightError) -> JSONResponse:
    backend: Backend = request.app.state.backend
    headers = error.headers if isinstance(error, RefusedError) else None
    return _problem(status_of(error), backend.words_for(error), headers)


async def _invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    problems = [
        each | {"loc": each["loc"][1:] or each["loc"]} for each in error.errors()
    ]
    if problems[0]["type"] == "json_invalid":
        return _problem(400, "the body is no JSON")
    if isinstance(problems[0].get("input"), bytes):
        return _problem(422, "JSON needs the header `Content-Type: application/json`")
    return _problem(422, explain(RequestValidationError(problems)))  # type: ignore[arg-type]


async def _unanswered(_: Request, error: HTTPException) -> JSONResponse:
    return _problem(error.status_code, error.detail, error.headers)


async def _unavailable(_: Request, error: Exception) -> JSONResponse:
    return _problem(503, str(error))


async def _failed(_: Request, error: Exception) -> JSONResponse:
    return _problem(500, f"a fault in roadsight ({type(error).__name__}); see its log")
