"""Journeys a page at a time, so that no request reads a store's whole history."""

import math
from collections.abc import Iterator

from roadsight.api.arguments import known_names, listed
from roadsight.api.journeys import Selection, journeys_in, span_s
from roadsight.errors import UsageError
from roadsight.pipeline.tracing import journeys_during, minute_of
from roadsight.records import VEHICLE_CLASSES
from roadsight.reid.links import MINUTE_S
from roadsight.reid.routes import Journey
from roadsight.store import SqlStore, link_rows

MOST_SUMMED_LINKS = 500_000
_WINDOW_S = 3600
"""Over the longest that a vehicle may take between two cameras."""

Start = tuple[float, str]


def start_of(journey: Journey) -> Start:
    return journey.links[0].earlier_epoch_s, journey.id


def journeys_after(
    store: SqlStore, selection: Selection, after: Start | None = None
) -> Iterator[Journey]:
    """Those of `journeys_in`, by their start. Links are read as they are needed."""
    after = after or (-math.inf, "")
    if listed(selection.passage):
        found = journeys_in(store, selection).journeys
        yield from (each for each in found if start_of(each) > after)
        return
    classes = known_names(selection.vehicle_class, VEHICLE_CLASSES, "class")
    cameras, (since_s, until_s) = (
        listed(selection.camera),
        span_s(selection, store.recordings()),
    )
    from_s = max(since_s, after[0])
    while (from_s := _skipped_to(store, from_s)) <= until_s and from_s < math.inf:
        to_s = from_s + _WINDOW_S
        for each in journeys_during(store, from_s, to_s, (), selection.min_probability):
            if start_of(each) <= after:
                continue
            after = start_of(each)
            if each.passes(cameras, since_s, until_s) and (
                not classes or each.vehicle_class in classes
            ):
                yield each
        from_s = to_s


def check_summable(store: SqlStore, selection: Selection) -> None:
    if listed(selection.passage):
        return
    first, last = map(minute_of, span_s(selection, store.recordings()))
    with store.database.transaction() as sql:
        count = link_rows.count(sql, first, last, MOST_SUMMED_LINKS + 1)
    if count > MOST_SUMMED_LINKS:
        raise UsageError(
            f"a summary takes {MOST_SUMMED_LINKS:,} links at most: give a shorter time"
        )


def _skipped_to(store: SqlStore, from_s: float) -> float:
    """Past a time with no links, to where the next one's journey may begin."""
    with store.database.transaction() as sql:
        minute = link_rows.first_minute(sql, minute_of(from_s - _WINDOW_S))
    return math.inf if minute is None else max(from_s, minute * MINUTE_S - _WINDOW_S)
