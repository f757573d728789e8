"""Notices a camera that is frozen, blinded or knocked askew, from grey thumbnails.

Each watch is plain data, so that it can be saved between frames.
"""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from roadsight import boxes
from roadsight.passages import Span
from roadsight.records import Array, Detections

MIN_FAULT_S = 1.5
_SURE_SCORE, _MAYBE_SCORE = 0.45, 0.3


def _sure(found: Detections) -> Array:
    return found.xyxy[found.scores >= _SURE_SCORE]


@dataclass(frozen=True, slots=True)
class FreezeVerdict:
    repeat: bool = False
    """The frame shows the same moment as the one before."""
    paused_s: float = 0
    """The picture stood this long, and now goes on from where it stopped."""
    gap: Span | None = None


@dataclass(slots=True)
class FreezeWatch:
    """A still scene also gives equal frames. It is a freeze only if they began with
    vehicles in full motion, or ended with several that came from nowhere."""

    _EQUAL_WITHIN = 2
    _STILL_EQUAL_WITHIN = 12
    """An encoder goes on refining a frozen picture, and renews it at each keyframe."""
    _MOVING_CHANGE, _MOVING_SHARE = 16, 0.15

    size: tuple[int, int]
    thumbnail: Array | None = None
    vehicles: Array = field(default_factory=lambda: np.zeros((0, 4)))
    since_s: float = 0.0
    last_s: float = 0.0
    in_motion: bool = False

    def see(self, time_s: float, thumbnail: Array, found: Detections) -> FreezeVerdict:
        before, since_s, last_s = self.thumbnail, self.since_s, self.last_s
        self.last_s = time_s
        change = thumbnail * 0 if before is None else cv2.absdiff(before, thumbnail)
        if before is not None and self._is_equal(change, found, last_s > since_s):
            lasting = self.in_motion and time_s - since_s >= MIN_FAULT_S
            gap = Span(since_s, time_s, "frozen") if lasting else None
            return FreezeVerdict(repeat=self.in_motion, gap=gap)
        vehicles, was_in_motion = _sure(found), self.in_motion
        known = boxes.iou(vehicles, self.vehicles).max(axis=1, initial=0)
        self.in_motion = self._changed(change, vehicles[known < 0.9]) > 0
        self.thumbnail, self.vehicles, self.since_s = thumbnail, vehicles, time_s
        if last_s - since_s < MIN_FAULT_S:
            return FreezeVerdict()
        gap = Span(since_s, time_s, "frozen")
        if was_in_motion:
            went_on = len(known) > 0 and np.mean(known > 0.2) >= 0.7
            return FreezeVerdict(paused_s=last_s - since_s if went_on else 0, gap=gap)
        fractions = vehicles / (self.size * 2)
        inside = ((fractions > 0.05) & (fractions < 0.95)).all(axis=1)
        soon = time_s - last_s < 0.5
        # One alone may have come from behind a building.
        appeared = soon and self._changed(change, vehicles[inside & (known == 0)]) > 1
        return FreezeVerdict(gap=gap if appeared else None)

    def _is_equal(self, change: Array, found: Detections, standing: bool) -> bool:
        limit = (
            self._STILL_EQUAL_WITHIN
            if standing or self.in_motion
            else self._EQUAL_WITHIN
        )
        # A burnt-in clock ticks on, at the top or bottom, over a frozen picture.
        rim = len(change) // 8 if self.in_motion else 0
        vehicles = self._cuts(
            change,
            np.vstack([self.vehicles, found.xyxy[found.scores >= _MAYBE_SCORE]]),
        )
        watched = (change[rim : len(change) - rim], *vehicles)
        return all(each.max(initial=0) <= limit for each in watched)

    def _changed(self, change: Array, vehicles: Array) -> int:
        return sum(
            int(np.count_nonzero(each > self._MOVING_CHANGE))
            > self._MOVING_SHARE * each.size
            for each in self._cuts(change, vehicles)
        )

    def _cuts(self, change: Array, vehicles: Array) -> list[Array]:
        cells = vehicles / (self.size * 2) * (change.shape[::-1] * 2)
        return [
            change[top : bottom + 1, left : right + 1]
            for left, top, right, bottom in cells.astype(int).tolist()
        ]


@dataclass(slots=True)
class BlindWatch:
    """A covered, fogged or dazzled lens loses nearly all detail, and much faster than
    dusk does."""

    _LEFT_OF_USUAL = 0.2
    _FEATURELESS = 0.1
    _ADAPT_S = 60.0

    usual: float | None = None
    clear_s: float = 0.0

    def see(self, time_s: float, thumbnail: Array, found: Detections) -> Span | None:
        # The middle alone, clear of burnt-in text; shrunk, to average out noise.
        rim = len(thumbnail) // 6
        middle = thumbnail[rim : len(thumbnail) - rim]
        small = cv2.resize(middle, (64, 32), interpolation=cv2.INTER_AREA)
        detail = cv2.norm(cv2.Laplacian(small, cv2.CV_16S), cv2.NORM_L1) / small.size
        if self.usual is None:
            self.usual, self.clear_s = detail, time_s
        blind = detail < max(self._LEFT_OF_USUAL * self.usual, self._FEATURELESS)
        if blind and not len(_sure(found)):
            lasting = time_s - self.clear_s >= MIN_FAULT_S
            return Span(self.clear_s, time_s, "blinded") if lasting else None
        self.usual += (detail - self.usual) * min(
            1, (time_s - self.clear_s) / self._ADAPT_S
        )
        self.clear_s = time_s
        return None


@dataclass(slots=True)
class AimWatch:
    """Compares the view's edges with their running mean, in which traffic fades out."""

    MAX_SHIFT = 0.025
    """Of the picture's width. Poles sway by less."""
    _LOOK_EVERY_S = 0.5
    _ALIKE = 0.3
    _SETTLING_LOOKS = 8
    """A first view that goes so soon was a title, or a truck in front of the lens."""
    _UNLIKE_FOR_S = 8.0
    """A view that is merely unlike may be a truck passing close to the lens."""
    _ADAPT_S = 30.0

    usual: Array | None = None
    looks: int = 0
    looked_s: float = -math.inf
    aimed_s: float = -math.inf
    moved: bool = False

    @property
    def undecided(self) -> bool:
        """The view looks wrong, but not yet for long enough to say so."""
        return self.looked_s > self.aimed_s and not self.moved

    def see(self, time_s: float, thumbnail: Array, blinded: bool) -> Span | None:
        if blinded:
            self.aimed_s = self.looked_s = time_s
            return None
        if time_s - self.looked_s >= self._LOOK_EVERY_S:
            self._look(time_s, _edges(thumbnail))
        return Span(self.aimed_s, time_s, "moved") if self.moved else None

    def _look(self, time_s: float, edges: Array) -> None:
        self.looked_s = time_s
        if self.usual is None:
            self.usual = edges
        edges = cv2.resize(edges, self.usual.shape[::-1])
        width = edges.shape[1]
        reach_x, reach_y = width // 5, len(edges) // 5
        middle = self.usual[reach_y : len(edges) - reach_y, reach_x : width - reach_x]
        likeness = cv2.matchTemplate(edges, middle, cv2.TM_CCOEFF_NORMED)
        y, x = np.indices(likeness.shape)
        close = np.hypot(x - reach_x, y - reach_y) <= self.MAX_SHIFT * width
        in_place, elsewhere = likeness[close].max(), likeness.max()
        shifted = elsewhere > max(0.55, in_place + 0.12)
        unlike = _likeness(self.usual, edges) < self._ALIKE and in_place < self._ALIKE
        if unlike and not shifted and self.looks <= self._SETTLING_LOOKS:
            self.looks = 0
        elif shifted or unlike:
            wait_s = MIN_FAULT_S if shifted else self._UNLIKE_FOR_S
            self.moved |= time_s - self.aimed_s >= wait_s
            return
        self.aimed_s, self.moved = time_s, False
        self.looks += 1
        weight = max(1 / self.looks, self._LOOK_EVERY_S / self._ADAPT_S)
        self.usual = self.usual + weight * (edges - self.usual)


def _edges(thumbnail: Array) -> Array:
    """Edge strength against the local contrast, so that light matters little."""
    size = (160, max(16, round(160 * len(thumbnail) / thumbnail.shape[1])))
    grey = cv2.resize(thumbnail, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    strength: Array = cv2.magnitude(
        cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1)
    )
    relative: Array = strength / (cv2.blur(strength, (15, 15)) + 12)
    return cv2.blur(relative, (2, 2))


def _likeness(first: Array, second: Array) -> float:
    return float(cv2.matchTemplate(first, second, cv2.TM_CCOEFF_NORMED)[0, 0])
