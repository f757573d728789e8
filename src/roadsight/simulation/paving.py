"""The surfaces and markings of a road, as polygons on the ground."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roadsight.simulation.arrays import Bgr, Floats
from roadsight.simulation.roads import (
    LANE_M,
    MAIN_STOP_M,
    SIDE_HALF_WIDTH_M,
    SIDE_STOP_M,
    Road,
)
from roadsight.simulation.scenery import PAVEMENT_M
from roadsight.simulation.shapes.mesh import Span

_PAINT: Bgr = (214, 218, 218)
_SLABS: Bgr = (152, 158, 163)
_JOINT: Bgr = (122, 127, 131)
_KERB: Bgr = (178, 182, 184)
_GUTTER: Bgr = (62, 63, 64)
_FAR_M = 330.0
_CORNER_M = 7.0
_ARROW = np.array(
    [
        (0, 0.09),
        (2.4, 0.09),
        (2.4, 0.38),
        (4, 0),
        (2.4, -0.38),
        (2.4, -0.09),
        (0, -0.09),
    ]
)


class Patch(NamedTuple):
    """A polygon (N, 2) of one colour; None is grass."""

    points: Floats
    bgr: Bgr | None


def paving_of(road: Road, random: np.random.Generator) -> list[Patch]:
    """The patches, lowest first."""
    grey = random.uniform(92, 118)
    asphalt = (grey + 1, grey, grey + random.uniform(-2, 3))
    patches = [
        Patch(_strip(road, (-_FAR_M, _FAR_M), (-road.kerb_m, road.kerb_m)), asphalt)
    ]
    if road.kind == "junction":
        arms = _rectangle((-16.0, 16.0), (-_FAR_M, _FAR_M))
        patches.append(Patch(arms, asphalt))
    patches += _repairs(road, asphalt, random)
    if road.kind == "junction":
        return [*patches, *_corners(road), *_junction_markings(road)]
    return [*patches, *_edges(road), *_lane_markings(road, (-_FAR_M, 80.0))]


def _rectangle(east: Span, north: Span) -> Floats:
    (left, right), (low, high) = east, north
    return np.array([(left, low), (right, low), (right, high), (left, high)])


def _strip(road: Road, along: Span, across: Span) -> Floats:
    steps = np.linspace(*along, 2 + int(abs(along[1] - along[0]) / 4))
    return np.vstack([road.place(steps, across[0]), road.place(steps[::-1], across[1])])


def _line(road: Road, along: Span, across_m: float) -> Patch:
    return Patch(_strip(road, along, (across_m - 0.07, across_m + 0.07)), _PAINT)


def _repairs(road: Road, asphalt: Bgr, random: np.random.Generator) -> Iterator[Patch]:
    def shade(low: float, high: float) -> Bgr:
        factor = random.uniform(low, high)
        return (asphalt[0] * factor, asphalt[1] * factor, asphalt[2] * factor)

    for _ in range(14):
        along_m, across_m = random.uniform(-110, 50), random.uniform(-8, 5)
        along = (along_m, along_m + random.uniform(2, 16))
        across = (across_m, across_m + random.uniform(0.8, 3))
        yield Patch(_strip(road, along, across), shade(0.87, 1.07))
    for _ in range(26):
        start = (random.uniform(-70, 30), random.uniform(-7, 7))
        crack = start + np.cumsum(random.normal((0.4, 0.0), 0.14, (14, 2)), axis=0)
        yield Patch(np.vstack([crack, crack[::-1] + 0.015]), shade(0.72, 0.88))
    angles = np.linspace(0, math.tau, 14)
    cover = 0.36 * np.column_stack([np.cos(angles), np.sin(angles)])
    for _ in range(7):
        yield Patch(cover + random.uniform((-60, -8), (40, 8)), shade(0.6, 0.75))


def _edges(road: Road) -> Iterator[Patch]:
    whole = (-_FAR_M, _FAR_M)
    for side in (-1, 1):

        def band(
            inner_m: float, outer_m: float, along: Span = whole, side: int = side
        ) -> Floats:
            return _strip(road, along, (side * inner_m, side * outer_m))

        kerb_m, lanes_m = road.kerb_m, road.half_median_m + 2 * LANE_M
        if road.kind == "street":
            yield Patch(band(lanes_m + 0.1, kerb_m), (92, 98, 132))
            yield Patch(band(kerb_m, kerb_m + PAVEMENT_M), _SLABS)
            for joint_m in np.arange(-70.0, 70.0, 1.5).tolist():
                yield Patch(
                    band(kerb_m, kerb_m + PAVEMENT_M, (joint_m, joint_m + 0.02)), _JOINT
                )
            yield Patch(band(kerb_m + 1.6, kerb_m + 1.62), _JOINT)
        else:
            yield Patch(band(kerb_m, kerb_m + 0.8), (104, 126, 134))
            yield Patch(band(0.0, road.half_median_m - 0.4), _KERB)
            yield Patch(band(-0.1, road.half_median_m - 0.6), None)
        yield Patch(band(kerb_m - 0.1, kerb_m), _GUTTER)
        yield Patch(band(kerb_m, kerb_m + 0.2), _KERB)


def _lane_markings(road: Road, along: Span) -> Iterator[Patch]:
    for side in (-1, 1):
        yield _line(road, along, side * road.half_median_m)
        if road.kind != "junction":
            yield _line(road, along, side * (road.half_median_m + 2 * LANE_M))
        for dash_m in np.arange(along[0], along[1] - 3, 8.0).tolist():
            yield _line(
                road, (dash_m, dash_m + 3), side * (road.half_median_m + LANE_M)
            )


def _corners(road: Road) -> Iterator[Patch]:
    """The blocks between the arms: gutter, kerb, pavement and lawn, nested."""
    centre = np.array([SIDE_HALF_WIDTH_M, road.kerb_m]) + _CORNER_M
    angles = np.linspace(0, math.pi / 2, 12)
    rounding = -np.column_stack([np.cos(angles), np.sin(angles)])
    layers = (
        (-0.1, _GUTTER),
        (0.0, _KERB),
        (0.22, _SLABS),
        (1.6, _JOINT),
        (1.63, _SLABS),
    )
    for quadrant in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        for inset_m, bgr in (*layers, (PAVEMENT_M, None)):
            arc = centre + rounding * (_CORNER_M - inset_m)
            far = [(_FAR_M, arc[-1, 1]), (_FAR_M, _FAR_M), (arc[0, 0], _FAR_M)]
            yield Patch(np.vstack([arc, far]) * quadrant, bgr)
        for joint_m in np.arange(12.0, 70.0, 1.5).tolist():
            across = (road.kerb_m + 0.22, road.kerb_m + PAVEMENT_M)
            yield Patch(
                _rectangle((joint_m, joint_m + 0.02), across) * quadrant, _JOINT
            )


def _junction_markings(road: Road) -> Iterator[Patch]:
    """Drawn for the west and north arms, and turned half round for the others."""
    shapes = [patch.points for patch in _lane_markings(road, (-200.0, -MAIN_STOP_M))]
    shapes.append(
        _rectangle((-MAIN_STOP_M, 0.4 - MAIN_STOP_M), (0.2 - road.kerb_m, 1.8))
    )
    shapes.append(
        _rectangle((0.2 - SIDE_HALF_WIDTH_M, 0.0), (SIDE_STOP_M - 0.4, SIDE_STOP_M))
    )
    shapes.append(_rectangle((-0.07, 0.07), (SIDE_STOP_M, 200.0)))
    for stripe_m in np.arange(0.6 - road.kerb_m, road.kerb_m - 0.6, 1.1).tolist():
        shapes.append(_rectangle((-12.6, -9.8), (stripe_m, stripe_m + 0.52)))
    for stripe_m in np.arange(-3.55, 3.5, 1.1).tolist():
        shapes.append(_rectangle((stripe_m, stripe_m + 0.52), (14.8, 17.4)))
    for lane in (0, 1):
        shapes += [
            np.add(_ARROW, (along_m, -road.lane_m(lane))) for along_m in (-22.0, -44.0)
        ]
    for shape in shapes:
        yield Patch(shape, _PAINT)
        yield Patch(-shape, _PAINT)
