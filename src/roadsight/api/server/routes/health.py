"""For load balancers and supervisors. These need no key."""

from http import HTTPStatus

from fastapi import APIRouter

from roadsight.api.server.refusals import RefusedError
from roadsight.api.server.replies import Problem, Reply
from roadsight.api.server.routing import TheBackend
from roadsight.errors import StoreError

[anyone] = routers = (APIRouter(tags=["Health"]),)


class Health(Reply):
    status: str = "ok"


@anyone.get("/healthz", operation_id="is_alive")
async def is_alive() -> Health:
    """The process answers."""
    return Health()


@anyone.get("/readyz", operation_id="is_ready", responses={503: {"model": Problem}})
def is_ready(backend: TheBackend) -> Health:
    """Its store answers too."""
    try:
        backend.store.latest_change()
    except StoreError:
        raise RefusedError(
            HTTPStatus.SERVICE_UNAVAILABLE, "the store does not answer"
        ) from None
    return Health()
