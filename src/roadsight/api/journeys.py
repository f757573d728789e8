"""`journeys`: the vehicles that several cameras saw, and the ways that they went."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from roadsight.api.arguments import (
    Moment,
    PathLike,
    Values,
    find_passage,
    known_names,
    listed,
    of_cameras,
    period,
)
from roadsight.errors import StoreError, UsageError
from roadsight.passages import Recording
from roadsight.pipeline.linking import Linker, obstacles
from roadsight.pipeline.tracing import journeys_during, journeys_through
from roadsight.records import VEHICLE_CLASSES
from roadsight.reid import routes
from roadsight.reid.linking import LEAST_PROBABILITY
from roadsight.reid.links import Link
from roadsight.reid.places import Places
from roadsight.reid.routes import DEFAULT_MIN_PROBABILITY, Journey, Row
from roadsight.store import Store, open_store

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """The journeys that passed any `camera` between `since` and `until`, whole."""

    passage: Values = ()
    camera: Values = ()
    vehicle_class: Values = ()
    since: Moment | None = None
    until: Moment | None = None
    min_probability: float = DEFAULT_MIN_PROBABILITY
    """A journey ends at a link that is less sure."""


@dataclass(frozen=True, slots=True)
class Journeys:
    """The tables are rows, as `journeys --json` prints them."""

    journeys: list[Journey]
    """By their start."""
    links: list[Link]
    """Those of their links that began in the time asked for."""
    places: Places
    zones: dict[str, ZoneInfo]
    """Each camera's time zone."""

    def routes(self) -> list[Row]:
        return routes.route_rows(self.journeys)

    def travel_times(self) -> list[Row]:
        return routes.travel_time_rows(self.links, self.places)

    def origin_destination(self) -> list[Row]:
        return routes.origin_destination_rows(self.journeys)


def journeys(
    store: PathLike,
    *,
    passage: Values = (),
    camera: Values = (),
    vehicle_class: Values = (),
    since: Moment | None = None,
    until: Moment | None = None,
    min_probability: float = DEFAULT_MIN_PROBABILITY,
    relink: bool = False,
) -> Journeys:
    """Those that passed any `camera` between `since` and `until`, or hold a `passage`.

    Passages that are not linked yet are linked first; with `relink`, all of them.
    """
    selection = Selection(
        passage=passage,
        camera=camera,
        vehicle_class=vehicle_class,
        since=since,
        until=until,
        min_probability=min_probability,
    )
    with open_store(store) as opened:
        if relink:
            from roadsight.report.folder import write_overview

            Linker(opened).update(everything=True)
            write_overview(opened)
        link_latest(opened)
        found = journeys_in(opened, selection)
        for obstacle in obstacles(opened):
            log.warning("%s", obstacle)
        return found


def link_latest(store: Store) -> None:
    """A store that cannot be written is still read, with the links that it has."""
    try:
        Linker(store).update()
    except StoreError as error:
        log.warning("The latest passages are not linked: %s", error)


def journeys_in(store: Store, selection: Selection) -> Journeys:
    """From the links that are stored. May be called from many threads."""
    least = selection.min_probability
    if not LEAST_PROBABILITY <= least <= 1:
        raise UsageError(f"a link's probability runs from 0.5 to 1, not {least}")
    classes = known_names(selection.vehicle_class, VEHICLE_CLASSES, "class")
    recordings, cameras = store.recordings(), listed(selection.camera)
    since_s, until_s = span_s(selection, recordings)
    if ids := listed(selection.passage):
        found = journeys_through(store, {find_passage(store, i).id for i in ids}, least)
        found = [each for each in found if each.passes(cameras, since_s, until_s)]
    else:
        found = journeys_during(store, since_s, until_s, cameras, least)
    found = [each for each in found if not classes or each.vehicle_class in classes]
    links = [
        link
        for journey in found
        for link in journey.links
        if since_s <= link.earlier_epoch_s <= until_s
    ]
    zones = {each.camera: each.zone for each in recordings}
    return Journeys(found, links, Places(recordings), zones)


def span_s(
    selection: Selection, recordings: Sequence[Recording]
) -> tuple[float, float]:
    """Seconds count from the start of the earliest dated footage."""
    recordings = of_cameras(list(recordings), listed(selection.camera))
    starts_s = [each.start.timestamp() for each in recordings if each.start]

    def epoch_s(time: datetime | float | None, otherwise: float) -> float:
        if isinstance(time, datetime):
            return time.timestamp()
        return otherwise if time is None else min(starts_s, default=0) + time

    since, until = period(selection.since, selection.until, recordings)
    return epoch_s(since, -math.inf), epoch_s(until, math.inf)
