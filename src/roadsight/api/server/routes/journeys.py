"""Vehicles that several cameras saw."""

from itertools import islice
from typing import Annotated, Any

from fastapi import Query
from pydantic import Field, TypeAdapter

from roadsight.api.journeys import Selection, journeys_in
from roadsight.api.server import replies
from roadsight.api.server.asking import Cursor, Limit, PassageIds, Period, Texts
from roadsight.api.server.backend import Backend
from roadsight.api.server.cursors import cursor_of, position_of
from roadsight.api.server.journey_pages import check_summable, journeys_after, start_of
from roadsight.api.server.routing import TheBackend, TheCaller, router
from roadsight.pipeline.linking import obstacles
from roadsight.reid.linking import LEAST_PROBABILITY
from roadsight.reid.routes import DEFAULT_MIN_PROBABILITY, Journey

[viewer] = routers = (router("viewer", "Journeys"),)

_START = TypeAdapter(tuple[Annotated[float, Field(ge=-1e12, le=1e12)], str])


class Wanted(Period):
    """Those that passed any `camera` between `since` and `until`, whole."""

    vehicle_class: Texts = []
    passage: PassageIds = Field([], description="Only the journeys that hold these.")
    min_probability: float = Field(
        DEFAULT_MIN_PROBABILITY,
        ge=LEAST_PROBABILITY,
        le=1,
        description="A journey ends at a link that is less sure.",
    )


class Paged(Wanted):
    limit: Limit = 100
    cursor: Cursor = None


class Way(replies.Reply):
    origin: str = Field(alias="from")
    to: str
    vehicles: int
    median_s: float
    p15_s: float
    p85_s: float
    distance_m: int | None


class Route(replies.Reply):
    route: list[str]
    vehicles: int
    median_s: float


class Ends(replies.Reply):
    origin: str
    destination: str
    vehicles: int
    median_s: float


class JourneySummary(replies.Reply):
    journeys: int
    travel_times: list[Way]
    routes: list[Route]
    origin_destination: list[Ends]


@viewer.get("/journeys", response_model=replies.Journeys)
def list_journeys(
    backend: TheBackend, caller: TheCaller, asked: Annotated[Paged, Query()]
) -> dict[str, Any]:
    """By their start."""
    after = position_of(_START, asked.cursor)
    found = journeys_after(backend.store, _selection(backend, asked), after)
    rest = list(islice(found, asked.limit + 1))
    page = rest[: asked.limit]
    shown = [stop.passage for journey in page for stop in journey.stops]
    backend.guard.record(caller, "journeys", asked.for_the_log(), shown)
    last = start_of(page[-1]) if len(rest) > len(page) else None
    return {
        "journeys": [pictured(backend, each) for each in page],
        "next_cursor": cursor_of(_START, last),
        "warnings": obstacles(backend.store),
    }


@viewer.get("/journeys/summary", response_model=JourneySummary)
def summarise_journeys(
    backend: TheBackend, caller: TheCaller, asked: Annotated[Wanted, Query()]
) -> dict[str, Any]:
    """Travel times between cameras, routes, and origins and destinations."""
    selection = _selection(backend, asked)
    check_summable(backend.store, selection)
    with backend.files.taken():
        found = journeys_in(backend.store, selection)
    backend.guard.record(caller, "journey summary", asked.for_the_log(), asked.passage)
    return {
        "journeys": len(found.journeys),
        "travel_times": found.travel_times(),
        "routes": found.routes(),
        "origin_destination": found.origin_destination(),
    }


def pictured(backend: Backend, journey: Journey) -> dict[str, Any]:
    """With each passage's best picture and description."""
    document = journey.as_json()
    for stop in document["passages"]:
        passage = backend.find(stop["id"])
        shots = passage.bestshots if passage else ()
        stop["image"] = shots[0].image if shots else None
        stop["description"] = passage.description if passage else None
    return document


def _selection(backend: Backend, asked: Wanted) -> Selection:
    return Selection(
        passage=[backend.passage(each).id for each in asked.passage],
        camera=asked.camera,
        vehicle_class=asked.vehicle_class,
        since=asked.since,
        until=asked.until,
        min_probability=asked.min_probability,
    )
