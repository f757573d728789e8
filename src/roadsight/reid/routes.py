"""Links go in. Journeys come out, with their routes, travel times and ends."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import median, mode
from typing import Any, NamedTuple

import numpy as np

from roadsight.passages import iso_time
from roadsight.reid.links import Link
from roadsight.reid.places import Places

DEFAULT_MIN_PROBABILITY = 0.6

Row = dict[str, Any]


class Stop(NamedTuple):
    passage: str
    camera: str
    epoch_s: float
    vehicle_class: str

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.epoch_s, UTC)


@dataclass(frozen=True, slots=True)
class Journey:
    """Passages at several cameras that were judged to be one vehicle."""

    links: tuple[Link, ...]
    """One or more, in order."""

    @property
    def id(self) -> str:
        """That of its first passage."""
        return self.links[0].earlier

    @property
    def stops(self) -> list[Stop]:
        first = self.links[0]
        start = first.earlier_camera, first.earlier_epoch_s, first.earlier_class
        return [Stop(first.earlier, *start)] + [
            Stop(each.later, each.later_camera, each.later_epoch_s, each.later_class)
            for each in self.links
        ]

    @property
    def route(self) -> tuple[str, ...]:
        return tuple(stop.camera for stop in self.stops)

    @property
    def vehicle_class(self) -> str:
        """That of most of its passages."""
        return mode(stop.vehicle_class for stop in self.stops)

    @property
    def duration_s(self) -> float:
        return round(self.links[-1].later_epoch_s - self.links[0].earlier_epoch_s, 3)

    @property
    def probability(self) -> float:
        """That every link is right."""
        return round(math.prod(link.probability for link in self.links), 4)

    def passes(self, cameras: Collection[str], since_s: float, until_s: float) -> bool:
        """Any of the cameras, or with none any at all, between two times from 1970."""
        return any(
            since_s <= stop.epoch_s <= until_s
            and (not cameras or stop.camera in cameras)
            for stop in self.stops
        )

    def as_json(self) -> Row:
        stops = self.stops
        return {
            "id": self.id,
            "vehicle_class": self.vehicle_class,
            "route": list(self.route),
            "start": iso_time(stops[0].time),
            "end": iso_time(stops[-1].time),
            "duration_s": self.duration_s,
            "probability": self.probability,
            "passages": [
                {"id": stop.passage, "camera": stop.camera, "time": iso_time(stop.time)}
                for stop in stops
            ],
            "links": [
                {
                    "from": link.earlier,
                    "to": link.later,
                    "travel_time_s": round(link.travel_s, 3),
                    "probability": link.probability,
                }
                for link in self.links
            ],
        }


def chained(links: Iterable[Link]) -> list[Journey]:
    """By their start. Where two blocks of time claim a passage, the surer has it."""
    onward: dict[str, Link] = {}
    reached = set()
    for link in sorted(links, key=lambda each: (-each.probability, each.later)):
        if link.earlier not in onward and link.later not in reached:
            onward[link.earlier] = link
            reached.add(link.later)

    def followed(passage: str) -> Iterator[Link]:
        while link := onward.get(passage):
            yield link
            passage = link.later

    journeys = [Journey(tuple(followed(each))) for each in onward.keys() - reached]
    return sorted(journeys, key=lambda each: (each.links[0].earlier_epoch_s, each.id))


def travel_time_rows(links: Iterable[Link], places: Places) -> list[Row]:
    """For each pair of cameras that vehicles passed in turn, the busiest first."""
    times_s = defaultdict(list)
    for link in links:
        times_s[link.earlier_camera, link.later_camera].append(link.travel_s)
    rows = []
    for cameras, each in _busiest_first(times_s):
        p15_s, median_s, p85_s = np.percentile(each, [15, 50, 85]).round(1).tolist()
        distance_m = places.distance_m(*cameras)
        rows.append(
            {
                "from": cameras[0],
                "to": cameras[1],
                "vehicles": len(each),
                "median_s": median_s,
                "p15_s": p15_s,
                "p85_s": p85_s,
                "distance_m": None if distance_m is None else round(distance_m),
            }
        )
    return rows


def route_rows(journeys: Iterable[Journey]) -> list[Row]:
    durations_s = defaultdict(list)
    for journey in journeys:
        durations_s[journey.route].append(journey.duration_s)
    return [
        {"route": list(route), **_tally(each)}
        for route, each in _busiest_first(durations_s)
    ]


def origin_destination_rows(journeys: Iterable[Journey]) -> list[Row]:
    """By the first and the last camera of each journey."""
    durations_s: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for journey in journeys:
        ends = journey.links[0].earlier_camera, journey.links[-1].later_camera
        durations_s[ends].append(journey.duration_s)
    return [
        {"origin": ends[0], "destination": ends[1], **_tally(each)}
        for ends, each in _busiest_first(durations_s)
    ]


def _tally(durations_s: list[float]) -> Row:
    return {"vehicles": len(durations_s), "median_s": round(median(durations_s), 1)}


def _busiest_first(groups: dict[Any, list[float]]) -> list[tuple[Any, list[float]]]:
    return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
