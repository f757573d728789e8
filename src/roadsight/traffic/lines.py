"""Finds where a path crosses a site's lines."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated

import numpy as np
from pydantic import Field, field_validator

from roadsight import boxes
from roadsight.passages import Crossing
from roadsight.records import Array
from roadsight.settings import Name, Point, Settings

CLEAR_OF_LINE = 0.6
"""A vehicle can cross again only after it was this many of its own sizes away."""
MIN_TRAVEL = 0.3
"""And a crossing takes it at least this many sizes across the line."""
MIN_MOVEMENT = 0.5
_AT_EDGE = 0.01
_MAX_REACH_S = 1.0


class Line(Settings):
    """Drawn from left to right, it is crossed `forward` by going down the picture."""

    name: Name
    points: Annotated[list[Point], Field(min_length=2, max_length=2)]

    @field_validator("points")
    @classmethod
    def _have_length(cls, points: list[Point]) -> list[Point]:
        if points[0] == points[1]:
            raise ValueError("the two points are the same")
        return points


def has_moved(path: Array) -> bool:
    """Whether the vehicle itself went somewhere. A box that only jitters, or that
    shrinks on one side behind other traffic, keeps a side where it was."""
    xyxy = path[:, 1:5]
    sizes = np.median(xyxy[:, 2:] - xyxy[:, :2], axis=0)
    for reference in (xyxy[0], xyxy[-1]):
        shifts = (xyxy - reference).reshape(-1, 2, 2)
        both_sides = np.maximum(shifts.min(axis=1), -shifts.max(axis=1))
        # The picture's edge holds one side still; a long vehicle's are cut in turn.
        cut = ((xyxy[:, :2] < _AT_EDGE) | (xyxy[:, 2:] > 1 - _AT_EDGE)).all(axis=0)
        one_side = np.abs(shifts).max(axis=1) * cut / 2
        if (np.maximum(both_sides, one_side) > MIN_MOVEMENT * sizes).any():
            return True
    return False


def find_crossings(
    path: Array, lines: Sequence[Line], ended: bool = True
) -> list[Crossing]:
    """`path` is (T, 5 or more): time_s and xyxy in fractions. In time order."""
    if not lines or not has_moved(path):
        return []
    times, points = path[:, 0], boxes.positions(path[:, 1:5])
    sizes = path[:, 3:5] - path[:, 1:3]
    # A vehicle is first and last detected a little inside the picture.
    before, after = _beyond(path[::-1]), _beyond(path) if ended else points[-1]
    points = np.vstack([before, points, after])
    times, sizes = (
        np.concatenate([each[:1], each, each[-1:]]) for each in (times, sizes)
    )
    crossings = [
        each for line in lines for each in _crossings(line, times, points, sizes)
    ]
    return sorted(crossings, key=lambda crossing: crossing.time_s)


def _crossings(
    line: Line, times: Array, points: Array, sizes: Array
) -> Iterator[Crossing]:
    start, end = np.array(line.points)
    along = end - start
    normal = np.array([-along[1], along[0]]) / np.hypot(*along)
    distances = (points - start) @ normal
    extents = sizes @ np.abs(normal)
    ahead = distances > 0
    clear = np.abs(distances) > CLEAR_OF_LINE * extents
    clear[[0, -1]] = True
    for first, last in pairwise(np.flatnonzero(clear)):
        if ahead[first] == ahead[last]:
            continue
        travel = np.ptp(distances[ahead == ahead[first]]) + abs(
            distances[last] - distances[first]
        )
        if travel < MIN_TRAVEL * extents[[first, last]].min():
            continue
        # A box that jitters on the line is over it when it leaves.
        step = first + np.flatnonzero(ahead[first:last] != ahead[last])[-1]
        share = distances[step] / (distances[step] - distances[step + 1])
        point = points[step] + share * (points[step + 1] - points[step])
        # Half open, so that lines laid end to end never both count.
        if 0 <= (point - start) @ along / (along @ along) < 1:
            time_s = times[step] + share * (times[step + 1] - times[step])
            direction = "forward" if ahead[last] else "backward"
            yield Crossing(line.name, direction, round(float(time_s), 3))  # type: ignore[arg-type]


def _beyond(path: Array) -> Array:
    """The path's last position, carried on to the picture's edge if it was leaving."""
    last = path[-1]
    position: Array = boxes.positions(last[1:5])
    earlier = path[max(0, len(path) - 4)]
    elapsed_s = abs(last[0] - earlier[0])
    if not elapsed_s:
        return position
    velocity = (position - boxes.positions(earlier[1:5])) / elapsed_s
    sizes = last[3:5] - last[1:3]
    next_box = last[1:5] + np.tile(velocity, 2) * abs(last[0] - path[-2, 0])
    leaving = np.where(
        velocity > 0, next_box[2:] > 1 - _AT_EDGE, next_box[:2] < _AT_EDGE
    )
    leaving &= np.abs(velocity) * _MAX_REACH_S > MIN_TRAVEL * sizes
    if not leaving.any():
        return position
    to_edge_s = (np.where(velocity > 0, 1, 0) - position)[leaving] / velocity[leaving]
    carried: Array = position + velocity * min(to_edge_s.min(), _MAX_REACH_S)
    return carried.clip(0, 1)
