"""Passages: lists, one with all its evidence, its pictures, holds and erasure."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import Query, Response

from roadsight.api.keeping import Keeping
from roadsight.api.server import replies
from roadsight.api.server.asking import Asked, Listing, Reason, Text
from roadsight.api.server.backend import Backend
from roadsight.api.server.finding import find
from roadsight.api.server.refusals import not_found
from roadsight.api.server.routes.journeys import pictured
from roadsight.api.server.routing import TheBackend, TheCaller, router
from roadsight.passages import Bestshot
from roadsight.pipeline.tracing import journeys_through
from roadsight.reid.routes import DEFAULT_MIN_PROBABILITY
from roadsight.store import retention

viewer, admin = routers = router("viewer", "Passages"), router("admin", "Passages")


class Why(Asked):
    reason: Reason = None


@viewer.get("/passages", response_model=replies.Passages)
def list_passages(
    backend: TheBackend, caller: TheCaller, asked: Annotated[Listing, Query()]
) -> dict[str, Any]:
    """In order of first sight. Pages neither repeat nor skip as passages arrive."""
    found = find(backend, caller, asked)
    return {
        "passages": [each.passage.as_json() for each in found.matches],
        "next_cursor": found.next_cursor,
        "warnings": found.warnings,
    }


@viewer.get("/passages/{id}", response_model=replies.WholePassage)
def get_passage(backend: TheBackend, caller: TheCaller, id: Text) -> dict[str, Any]:
    """With its path, its journey, and what each bestshot shows of its axles."""
    passage = backend.passage(id)
    journeys = journeys_through(backend.store, {id}, DEFAULT_MIN_PROBABILITY)
    holds = [each.as_json() for each in backend.store.holds() if each.passage == id]
    document = passage.as_json()
    for shown, shot in zip(document["bestshots"], passage.bestshots, strict=True):
        shown |= _evidence(shot)
    stops = [stop.passage for journey in journeys for stop in journey.stops]
    backend.guard.record(caller, "view", {"passage": id}, [id, *stops])
    return document | {
        "path": passage.path[:, :5].round(4).tolist(),
        "journey": pictured(backend, journeys[0]) if journeys else None,
        "hold": holds[0] if holds else None,
        "searchable": passage.descriptor is not None,
    }


@viewer.get(
    "/pictures/{image:path}",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
)
def get_picture(backend: TheBackend, caller: TheCaller, image: Text) -> Response:
    """A bestshot's `image`, or a camera's `still`."""
    if (jpeg := backend.picture(image)) is None:
        raise not_found("picture", image)
    backend.guard.record_picture(caller, image)
    return Response(jpeg, media_type="image/jpeg")


@admin.put("/passages/{id}/hold", status_code=204)
def hold_passage(
    backend: TheBackend, caller: TheCaller, id: Text, why: Annotated[Why, Query()]
) -> None:
    """Keeps it, with its pictures and descriptors, past their retention."""
    Keeping(backend.location, caller.key.name, why.reason).hold(backend.passage(id).id)
    backend.guard.record(caller, "hold", why.for_the_log(), [id])


@admin.delete("/passages/{id}/hold", status_code=204)
def release_passage(backend: TheBackend, caller: TheCaller, id: Text) -> None:
    """Ends a hold."""
    Keeping(backend.location).release(_stored(backend, id))
    backend.guard.record(caller, "release", None, [id])


@admin.delete("/passages/{id}", status_code=204)
def erase_passage(
    backend: TheBackend, caller: TheCaller, id: Text, why: Annotated[Why, Query()]
) -> None:
    """For good, with its pictures, descriptors and links. Counts stay as they are. A
    passage that is held is refused. After a 503, send it again to finish."""
    keeping = Keeping(backend.location, caller.key.name, why.reason)
    try:
        keeping.erase(_stored(backend, id))
    finally:
        # Its rows may be gone though its pictures or the report could not be reached.
        with backend.store.database.transaction() as sql:
            erased = retention.is_erased(sql, id)
        if erased:
            backend.guard.record(caller, "erase", why.for_the_log(), [id])
            # A report that was being written meanwhile may still show it.
            backend.on_change()


def _stored(backend: Backend, passage_id: str) -> str:
    """Of one that was dropped or erased, too."""
    if backend.store.ids(passage_id, 1) != [passage_id]:
        raise not_found("passage", passage_id)
    return passage_id


def _evidence(shot: Bestshot) -> dict[str, Any]:
    return {
        "attributes": {name: asdict(each) for name, each in shot.attributes.items()},
        "axles": shot.evidence.axles.as_json(),
        "wheels": [asdict(wheel) for wheel in shot.evidence.wheels],
        "line": shot.evidence.line,
    }
