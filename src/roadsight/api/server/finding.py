"""The search that HTTP and gRPC both offer: filters, pages and the audit log."""

import hashlib
import logging
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import ConfigDict, Field, TypeAdapter

from roadsight.api.arguments import of_cameras
from roadsight.api.searching import Query, search_in
from roadsight.api.server.asking import (
    MOST_IN_A_PAGE,
    Listing,
    PassageFilters,
    PassageId,
    Search,
)
from roadsight.api.server.backend import Backend
from roadsight.api.server.cursors import cursor_of, position_of
from roadsight.api.server.guard import Caller
from roadsight.api.server.notices import notices
from roadsight.api.server.uploads import pixels_from
from roadsight.detection.subject import Candidate
from roadsight.passages import Recording
from roadsight.records import VEHICLE_CLASSES
from roadsight.reid.places import Places
from roadsight.store import Match, paging

log = logging.getLogger(__name__)

MOST_RANKED = MOST_IN_A_PAGE
"""Over all the pages of a search by likeness."""
_MARK_LETTERS = 10
_PLACE = TypeAdapter(
    tuple[Annotated[int, Field(ge=0, lt=2**62)] | None, float, PassageId],
    config=ConfigDict(allow_inf_nan=False),
)
_SHOWN = TypeAdapter(Annotated[list[str], Field(max_length=MOST_RANKED)])


@dataclass(frozen=True, slots=True)
class Found:
    matches: list[Match] = field(default_factory=list)
    next_cursor: str | None = None
    vehicles: Sequence[dict[str, Any]] = ()
    """In the picture: the box and class of each."""
    warnings: Sequence[str] = ()


def find(backend: Backend, caller: Caller, asked: Listing) -> Found:
    with notices() as warnings:
        cameras = _cameras(backend, asked)
        if cameras is None:
            found = Found()
        elif isinstance(asked, Search) and _is_by_likeness(asked):
            found = _ranked(backend, asked, cameras)
        else:
            found = _listed(backend, asked, cameras)
    details = asked.for_the_log()
    if isinstance(asked, Search) and asked.image is not None:
        details["image_sha256"] = hashlib.sha256(asked.image).hexdigest()
    shown = [match.passage.id for match in found.matches]
    sought = [*details.get("passage", ()), *details.get("confirmed", ())]
    backend.guard.record(caller, "search", details, sought + shown)
    return replace(found, warnings=warnings)


def _is_by_likeness(asked: Search) -> bool:
    given = asked.image is not None or asked.text is not None
    return given or bool(asked.passage or asked.confirmed)


def _listed(backend: Backend, asked: Listing, cameras: list[str]) -> Found:
    filters = asked.wanted(cameras).filters(backend.store.recordings())
    position = position_of(_PLACE, asked.cursor)
    after = None if position is None else paging.Place(*position)
    with backend.store.database.transaction() as sql:
        passages, last = paging.page(
            sql, filters, after, asked.limit, asked.order == "newest"
        )
    rejected = asked.rejected if isinstance(asked, Search) else ()
    matches = [Match(each, None) for each in passages if each.id not in rejected]
    return Found(matches, cursor_of(_PLACE, last))


def _ranked(backend: Backend, asked: Search, cameras: list[str]) -> Found:
    """The cursor marks all that was shown, and a page is the best of the rest. So a
    better match that arrives meanwhile comes next, and pushes no other out."""
    shown = position_of(_SHOWN, asked.cursor) or []
    left_out = {*shown, *map(_mark, asked.rejected)}
    limit = min(asked.limit, MOST_RANKED - len(shown))
    query = Query(
        passage=[backend.passage(each).id for each in asked.passage + asked.confirmed],
        # Pictures of the vehicle itself say more than words do.
        text=None if asked.confirmed else asked.text,
        vehicle=asked.vehicle,
        wanted=asked.wanted(cameras),
        limit=limit + len(left_out) + 1,
    )
    runs_models = asked.image is not None or query.text is not None
    with backend.inference.taken() if runs_models else nullcontext():
        if asked.image is not None:
            query = replace(query, image=pixels_from(asked.image, backend.settings))
        result = search_in(backend.store, query, backend.models)
    fresh = [each for each in result.matches if _mark(each.passage.id) not in left_out]
    shown += [_mark(each.passage.id) for each in fresh[:limit]]
    more = len(fresh) > limit and len(shown) < MOST_RANKED
    vehicles = [_vehicle(each) for each in result.vehicles]
    return Found(fresh[:limit], cursor_of(_SHOWN, shown if more else None), vehicles)


def _vehicle(found: Candidate) -> dict[str, Any]:
    name = None if found.class_id is None else VEHICLE_CLASSES[found.class_id]
    return {"xyxy": found.xyxy, "vehicle_class": name}


def _mark(passage_id: str) -> str:
    return hashlib.sha256(passage_id.encode()).hexdigest()[:_MARK_LETTERS]


def _cameras(backend: Backend, asked: PassageFilters) -> list[str] | None:
    """Those to search: all where the list is empty, and none where it is None."""
    if not (asked.area or asked.near):
        return asked.camera
    recordings = of_cameras(backend.store.recordings(), asked.camera)
    inside = _within(recordings, asked.area, asked.near)
    if not inside:
        log.warning("No camera stands in that area.")
    return inside or None


def _within(
    recordings: Sequence[Recording], area: list[float], near: list[float]
) -> list[str]:
    places = Places(recordings)
    if unplaced := {each.camera for each in recordings} - places.degrees.keys():
        log.warning(
            "Not searched, having no location: %.200s", ", ".join(sorted(unplaced))
        )
    cameras = list(places.degrees)
    if area:
        west, south, east, north = area
        # An area may lie across the 180th meridian.
        width = east - west if west <= east else east - west + 360
        cameras = [
            name
            for name, (lat, lon) in places.degrees.items()
            if south <= lat <= north and (lon - west) % 360 <= width
        ]
    if near:
        middle = ""  # No camera's name.
        places.degrees[middle] = near[0], near[1]
        cameras = [
            name
            for name in cameras
            if (places.distance_m(middle, name) or 0) <= near[2]
        ]
    return cameras
