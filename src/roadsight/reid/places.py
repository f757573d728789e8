"""Where the cameras stand, and how soon a vehicle can get from one to another."""

import math
from collections.abc import Iterable

from roadsight.passages import Recording

LONGEST_GAP_S = 1800.0
_EARTH_RADIUS_M = 6_371_000
_TOP_SPEED_KMH = 200
_SLOWEST_KMH = 10
"""As the crow flies. Lower follows vehicles through worse jams, and takes longer."""
_WAITING_S = 180.0
"""Allowed for signals and queues on top of that."""
_VIEW_M = 100.0
"""How far from a camera its vehicles may be."""
_UNPLACED_GAP_S = 600.0
_NEIGHBOURS = 12
"""Higher links past more cameras that missed a vehicle, and takes longer."""


class Places:
    """Each camera stands where its latest recording with a location does."""

    def __init__(self, recordings: Iterable[Recording]) -> None:
        self.degrees: dict[str, tuple[float, float]] = {
            each.camera: (location["lat"], location["lon"])
            for each in recordings
            if (location := each.drawing.get("location"))
        }

    def distance_m(self, first: str, second: str) -> float | None:
        if first == second:
            return 0.0
        if first not in self.degrees or second not in self.degrees:
            return None
        lat1, lon1, lat2, lon2 = map(
            math.radians, (*self.degrees[first], *self.degrees[second])
        )
        haversine = (
            math.sin((lat2 - lat1) / 2) ** 2
            + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
        )
        return 2 * _EARTH_RADIUS_M * math.asin(min(math.sqrt(haversine), 1))

    def least_s(self, first: str, second: str) -> float:
        apart_m = (self.distance_m(first, second) or 0) - 2 * _VIEW_M
        return max(apart_m, 0) / (_TOP_SPEED_KMH / 3.6)

    def most_s(self, first: str, second: str) -> float:
        """The longest time out of sight that a link may span."""
        if (apart_m := self.distance_m(first, second)) is None:
            return _UNPLACED_GAP_S
        crawl_s = apart_m / (_SLOWEST_KMH / 3.6)
        return min(_WAITING_S + crawl_s, LONGEST_GAP_S)

    def neighbours(self, camera: str, cameras: Iterable[str]) -> dict[str, int]:
        """The nearest of the placed cameras, and all at an unknown distance; each with
        the number of cameras that stand between."""
        apart_m = {
            other: self.distance_m(camera, other)
            for other in cameras
            if other != camera
        }
        placed = sorted((m, other) for other, m in apart_m.items() if m is not None)
        near = placed[:_NEIGHBOURS]
        return {
            other: sum(
                math.hypot(before_m, self.distance_m(between, other) or 0) < m
                for before_m, between in near
            )
            for m, other in near
        } | {other: 0 for other, m in apart_m.items() if m is None}
