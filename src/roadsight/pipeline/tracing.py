"""Reads whole journeys from a store's links."""

import math
from collections.abc import Collection, Iterable

from roadsight.reid.links import MINUTE_S, Link
from roadsight.reid.routes import DEFAULT_MIN_PROBABILITY, Journey, chained
from roadsight.store import Store

_SLACK_S = 3600
"""Links are filed under the later passage's first sight, which is within this."""


def journeys_through(
    store: Store, passages: Collection[str], min_probability: float
) -> list[Journey]:
    found = _completed(store, [], passages, min_probability)
    return [
        journey
        for journey in chained(found)
        if any(stop.passage in passages for stop in journey.stops)
    ]


def journeys_during(
    store: Store,
    since_s: float = -math.inf,
    until_s: float = math.inf,
    cameras: Collection[str] = (),
    min_probability: float = DEFAULT_MIN_PROBABILITY,
) -> list[Journey]:
    """Those that passed any of the cameras between the two times, from 1970."""
    first, last = minute_of(since_s - _SLACK_S), minute_of(until_s + _SLACK_S)
    links = {
        each for each in store.links(first, last) if each.probability >= min_probability
    }
    if (first, last) != (None, None):
        ends = {each.earlier for each in links} ^ {each.later for each in links}
        links = _completed(store, links, ends, min_probability)
    return [each for each in chained(links) if each.passes(cameras, since_s, until_s)]


def minute_of(epoch_s: float) -> int | None:
    """As links are filed. None stands for no bound."""
    return int(epoch_s // MINUTE_S) if math.isfinite(epoch_s) else None


def _completed(
    store: Store, known: Iterable[Link], ends: Collection[str], min_probability: float
) -> set[Link]:
    links, asked = set(known), set(ends)
    while ends:
        new = {
            each for each in store.links_of(ends) if each.probability >= min_probability
        } - links
        links |= new
        ends = {end for each in new for end in (each.earlier, each.later)} - asked
        asked |= ends
    return links
