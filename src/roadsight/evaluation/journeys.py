"""Scores links against the vehicles that their passages truly are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from roadsight.reid.links import Link


class TrueStop(NamedTuple):
    time_s: float
    camera: str
    vehicle: int


@dataclass(frozen=True, slots=True)
class LinkScores:
    true_links: int
    precision: float
    """The share of links that join two passages of one vehicle."""
    recall: float
    """The share of vehicles' steps from one camera to the next that have a link."""
    median_errors: dict[tuple[str, str], float]
    """Of the median travel time, as a share of the true one, by pair of cameras."""


def score_links(
    links: Iterable[Link],
    truth: Iterable[TrueStop],
    vehicles: Mapping[str, int],
    fewest: int = 20,
) -> LinkScores:
    """`vehicles` goes by passage. Medians are compared where `fewest` truly went."""
    true_s = defaultdict(list)
    steps = set()
    in_order = sorted(truth, key=lambda stop: (stop.vehicle, stop.time_s))
    for vehicle, stops in groupby(in_order, lambda stop: stop.vehicle):
        for before, after in pairwise(stops):
            steps.add((vehicle, before.camera, after.camera))
            true_s[before.camera, after.camera].append(after.time_s - before.time_s)
    found_s = defaultdict(list)
    right = []
    for link in links:
        cameras = link.earlier_camera, link.later_camera
        found_s[cameras].append(link.travel_s)
        vehicle_id = vehicles.get(link.earlier)
        if vehicle_id is not None and vehicle_id == vehicles.get(link.later):
            right.append((vehicle_id, *cameras))
    return LinkScores(
        len(steps),
        len(right) / max(sum(map(len, found_s.values())), 1),
        len(steps.intersection(right)) / max(len(steps), 1),
        {
            cameras: median(found_s.get(cameras, [0])) / median(times_s) - 1
            for cameras, times_s in true_s.items()
            if len(times_s) >= fewest
        },
    )
