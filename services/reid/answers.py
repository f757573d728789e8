"""Answers searches, and calls for passages, pictures and journeys."""

from dataclasses import replace
from datetime import UTC
from itertools import islice
from typing import Any

from roadsight.api.journeys import Selection
from roadsight.api.search_filters import Wanted
from roadsight.api.searching import Query, search_in
from roadsight.api.server.journey_pages import journeys_after
from roadsight.errors import StoreError, StoreUnavailableError, UsageError
from roadsight.passages import Passage
from roadsight.pipeline.models import Models
from roadsight.store import SqlStore

from ..common.calls import NotFoundError
from ..common.models import pixels_from
from ..common.wire import encoded
from ..v1 import passages_pb2
from ..v1 import reid_pb2 as api

DEFAULT_LIMIT, MAX_LIMIT = 10, 1000


class Answers:
    def __init__(self, store: SqlStore, models: Models) -> None:
        self._store = store
        self._models = models

    def search(self, request: api.SearchRequest) -> api.SearchResponse:
        filters, asked = request.filters, request.WhichOneof("query")
        wanted = Wanted(
            camera=list(filters.cameras),
            vehicle_class=list(filters.vehicle_classes),
            body_type=list(filters.body_types),
            colour=list(filters.colours),
            make=list(filters.makes),
            model=list(filters.models),
            service=list(filters.services),
            viewpoint=list(filters.viewpoints),
            axles=list(filters.axle_counts),
            attributes={
                name: list(each.values) for name, each in filters.attributes.items()
            },
            **_period(filters),
        )
        query = Query(
            image=pixels_from(request.picture) if asked == "picture" else None,
            passage=[self._passage(request.passage).id] if asked == "passage" else (),
            text=request.text if asked == "text" else None,
            wanted=wanted,
            limit=_limit(request.limit),
        )
        return api.SearchResponse(
            matches=[
                encoded(api.Match, replace(each, passage=_public(each.passage)))
                for each in search_in(self._store, query, lambda: self._models).matches
            ]
        )

    def get_passage(self, request: api.GetPassageRequest) -> api.GetPassageResponse:
        passage = _public(self._passage(request.id))
        return api.GetPassageResponse(passage=encoded(passages_pb2.Passage, passage))

    def get_picture(self, request: api.GetPictureRequest) -> api.GetPictureResponse:
        try:
            return api.GetPictureResponse(jpeg=self._store.picture(request.image))
        except StoreUnavailableError:
            raise
        except StoreError as error:
            raise NotFoundError(f"no picture {request.image[:200]!r}") from error

    def list_journeys(
        self, request: api.ListJourneysRequest
    ) -> api.ListJourneysResponse:
        limit = _limit(request.limit)
        passages = [self._passage(request.passage).id] if request.passage else []
        selection = Selection(
            passage=passages, camera=list(request.cameras), **_period(request)
        )
        journeys = islice(journeys_after(self._store, selection), limit)
        return api.ListJourneysResponse(
            journeys=[encoded(api.Journey, each) for each in journeys]
        )

    def _passage(self, passage_id: str) -> Passage:
        found = (
            self._store.passages_by_id(passage_id, 1) if passage_id.isalnum() else []
        )
        if not found or found[0].id != passage_id:
            raise NotFoundError(f"no passage {passage_id[:100]!r}")
        return found[0]


def _public(passage: Passage) -> Passage:
    return replace(passage, descriptor=None, other_descriptors={})


def _limit(asked: int) -> int:
    if asked > MAX_LIMIT:
        raise UsageError(f"the limit is {MAX_LIMIT} at most, not {asked}")
    return asked or DEFAULT_LIMIT


def _period(request: api.Filters | api.ListJourneysRequest) -> dict[str, Any]:
    try:
        return {
            name: getattr(request, name).ToDatetime(UTC)
            for name in ("since", "until")
            if request.HasField(name)
        }
    except (ValueError, OverflowError) as error:
        raise UsageError("a time must lie in the years 1 to 9999") from error
