"""Routers whose every route needs a role, which is checked before a body is read."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.types import Message

from roadsight.api.server.backend import Backend
from roadsight.api.server.guard import Caller
from roadsight.api.server.replies import Problem
from roadsight.store.key_rows import Role

_MOST_BYTES = 1_000_000
"""In a body, beside any picture."""
_BASE64_GROWTH = 4 / 3
_PROBLEMS = {
    400: "The body cannot be parsed.",
    401: "No key, or one that is unknown, expired or revoked.",
    403: "The key's role is too low.",
    404: "What the request names does not exist.",
    409: "The store cannot do that as it now is.",
    413: "The body or its picture is past a limit.",
    422: "A value is wrong.",
    429: "Too many requests; `Retry-After` gives the seconds to wait.",
    503: "A server that this one needs does not answer.",
}
_BEARER = HTTPBearer(
    scheme_name="key", description="From `roadsight keys create`.", auto_error=False
)


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


TheBackend = Annotated[Backend, Depends(_backend)]
TheCaller = Annotated[Caller, Depends(_caller)]


def address_of(request: Request) -> str | None:
    return request.client.host if request.client else None


def router(role: Role | None, tag: str, *, pictures: bool = False) -> APIRouter:
    """None is for the routes that need no key. With `pictures`, a body may hold one."""

    class Guarded(APIRoute):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            self.operation_id = self.name
            if role:
                self.description += f"\n\nRole: `{role}`."
                self.openapi_extra = (self.openapi_extra or {}) | {"x-role": role}

        def get_route_handler(
            self,
        ) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            answer = super().get_route_handler()

            async def guarded(request: Request) -> Response:
                backend = await _backend(request)
                if role:
                    request.state.caller = await run_in_threadpool(
                        backend.guard.admit,
                        request.headers.get("authorization"),
                        role,
                        address_of(request),
                        f"{request.method} {self.path_format}",
                    )
                upload_bytes = backend.settings.max_upload_bytes if pictures else 0
                return await answer(_limited(request, upload_bytes))

            return guarded

    return APIRouter(
        prefix="/v1",
        tags=[tag],
        route_class=Guarded,
        dependencies=[Depends(_BEARER)] if role else [],
        responses={
            status: {"model": Problem, "description": meaning}
            for status, meaning in _PROBLEMS.items()
        },
    )


def _limited(request: Request, upload_bytes: int) -> Request:
    """A body that does not state its length is counted as it arrives."""
    left = _MOST_BYTES + upload_bytes * _BASE64_GROWTH
    part = "picture" if upload_bytes else "body"
    limit_mb = (upload_bytes or _MOST_BYTES) / 1e6
    refusal = HTTPException(413, f"the {part} is over {limit_mb:g} MB, the limit")
    if int(request.headers.get("content-length", 0)) > left:
        raise refusal

    async def receive() -> Message:
        nonlocal left
        message = await request.receive()
        left -= len(message.get("body", b""))
        if left < 0:
            raise refusal
        return message

    return Request(request.scope, receive)
