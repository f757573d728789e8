"""Which of two things on the ground is in front, judged from their footprints."""

from collections.abc import Sequence

import numpy as np

from roadsight.simulation.arrays import Flags, Floats
from roadsight.simulation.camera import Camera


def in_front(first: Floats, second: Floats, camera: Camera) -> Flags:
    """For each pair of footprints, whether the first can hide the second.

    A footprint is a row of x, y, heading, half length and half width. Distances between
    centres would put a car behind the long truck that it hides, so this finds a side of
    either footprint that separates them, and asks which side of it the camera is on.
    """
    eye = np.broadcast_to(camera.position[:2], (len(first), 1, 2))
    ahead = _beyond_sides(second, _corners(first)) & _beyond_sides(second, eye)
    behind = _beyond_sides(first, _corners(second)) & ~_beyond_sides(first, eye)
    result: Flags = np.any(ahead | behind, axis=1)
    return result


def intersect(first: Floats, second: Floats) -> Flags:
    """For each pair of footprints, whether they share any ground."""
    apart = _beyond_sides(second, _corners(first)) | _beyond_sides(
        first, _corners(second)
    )
    result: Flags = ~np.any(apart, axis=1)
    return result


def hiding_pairs(
    footprints: Floats,
    boxes: Floats,
    others: Floats,
    other_boxes: Floats,
    camera: Camera,
) -> list[list[int]]:
    """For each footprint, which of the others are in front and overlap its box."""
    starts_before = boxes[:, None, :2] < other_boxes[None, :, 2:]
    ends_after = boxes[:, None, 2:] > other_boxes[None, :, :2]
    rows, columns = np.nonzero((starts_before & ends_after).all(axis=2))
    hides = in_front(others[columns], footprints[rows], camera)
    hiders: list[list[int]] = [[] for _ in footprints]
    for row, column in zip(rows[hides].tolist(), columns[hides].tolist(), strict=True):
        hiders[row].append(column)
    return hiders


def back_to_front(hiders: Sequence[Sequence[int]]) -> list[int]:
    """An order in which everything comes before what hides it."""
    order: list[int] = []
    met: set[int] = set()

    def add_after_its_hiders(index: int) -> None:
        if index not in met:
            met.add(index)
            for hider in hiders[index]:
                add_after_its_hiders(hider)
            order.append(index)

    for index in range(len(hiders)):
        add_after_its_hiders(index)
    return order[::-1]


def _axes(footprints: Floats) -> Floats:
    cos, sin = np.cos(footprints[:, 2]), np.sin(footprints[:, 2])
    return np.column_stack([cos, sin, -sin, cos]).reshape(-1, 2, 2)


def _corners(footprints: Floats) -> Floats:
    own = footprints[:, None, 3:] * ((1, 1), (1, -1), (-1, -1), (-1, 1))
    corners: Floats = own @ _axes(footprints) + footprints[:, None, :2]
    return corners


def _beyond_sides(footprints: Floats, points: Floats) -> Flags:
    """Whether all of a footprint's points (N, K, 2) lie beyond each side: (N, 4)."""
    own = (points - footprints[:, None, :2]) @ _axes(footprints).transpose(0, 2, 1)
    return np.hstack(
        [own.min(axis=1) > footprints[:, 3:], own.max(axis=1) < -footprints[:, 3:]]
    )
