"""Journeys, as the report draws them and as `export` lists them."""

import math
from collections.abc import Container, Iterator, Sequence
from typing import Any

from roadsight.pipeline.tracing import journeys_during
from roadsight.reid import routes
from roadsight.reid.places import Places
from roadsight.store import Store
from roadsight.traffic.counts import Study

COLUMNS = (
    "journey leg:int vehicle_class origin destination from_camera to_camera "
    "from_time:time to_time:time travel_time_s:float probability:float "
    "from_passage to_passage"
)
_MOST_ROUTES = 12


def for_page(store: Store, shown: Container[str]) -> dict[str, Any] | None:
    """The tables cover every journey. Only those of `shown` passages are listed."""
    if not (journeys := journeys_during(store)):
        return None
    places = Places(store.recordings())
    links = [link for journey in journeys for link in journey.links]
    cameras = sorted({camera for journey in journeys for camera in journey.route})
    return {
        "count": len(journeys),
        "least": routes.DEFAULT_MIN_PROBABILITY,
        "cameras": cameras,
        "places": _on_a_map(cameras, places),
        "ways": routes.travel_time_rows(links, places),
        "routes": routes.route_rows(journeys)[:_MOST_ROUTES],
        "ends": routes.origin_destination_rows(journeys),
        "links": [
            [link.earlier, link.later, round(link.travel_s, 1), link.probability]
            for link in links
            if link.earlier in shown and link.later in shown
        ],
    }


def export_rows(store: Store, studies: Sequence[Study]) -> Iterator[dict[str, Any]]:
    """One for each link, of the journeys that passed the studies' cameras and times."""
    dated = [each for each in studies if each.bins.zone and len(each.bins)]
    if not dated:
        return
    since_s = min(each.bins.edges_s[0] for each in dated)
    until_s = max(each.bins.edges_s[-1] for each in dated)
    zones = {each.camera: each.zone for each in store.recordings()}

    def local(stop: routes.Stop) -> str:
        time = (
            stop.time.astimezone(zones[stop.camera])
            if stop.camera in zones
            else stop.time
        )
        return time.isoformat(timespec="milliseconds")

    cameras = {each.camera for each in dated}
    for journey in journeys_during(store, since_s, until_s, cameras):
        stops, vehicle_class = journey.stops, journey.vehicle_class
        for leg, link in enumerate(journey.links, start=1):
            yield {
                "journey": journey.id,
                "leg": leg,
                "vehicle_class": vehicle_class,
                "origin": stops[0].camera,
                "destination": stops[-1].camera,
                "from_camera": link.earlier_camera,
                "to_camera": link.later_camera,
                "from_time": local(stops[leg - 1]),
                "to_time": local(stops[leg]),
                "travel_time_s": round(link.travel_s, 3),
                "probability": link.probability,
                "from_passage": link.earlier,
                "to_passage": link.later,
            }


def _on_a_map(
    cameras: Sequence[str], places: Places
) -> list[tuple[float, float]] | None:
    """Degrees of latitude east and south of the first, or None if any has no place."""
    degrees = [places.degrees[each] for each in cameras if each in places.degrees]
    if len(set(degrees)) < len(cameras):
        return None
    top, left = degrees[0]
    across = math.cos(math.radians(top))
    return [
        (((lon - left + 180) % 360 - 180) * across, top - lat) for lat, lon in degrees
    ]
