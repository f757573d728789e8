"""Flat-faced shapes, in metres forward, left and up from under their centre."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from roadsight.simulation.arrays import Bgr, Floats, Indices, Point

Span = tuple[float, float]
_OUTERMOST = 99


class Material(NamedTuple):
    """A surface: gloss is 0 for matt, about 0.5 for paint and 1 for glass."""

    bgr: Bgr
    gloss: float = 0.0

    def shaded(self, factor: float) -> Material:
        blue, green, red = self.bgr
        return Material((blue * factor, green * factor, red * factor), self.gloss)


@dataclass(frozen=True)
class Mesh:
    """Convex faces in parts. Face `i` has points `starts[i]` to `starts[i + 1]`.

    Parts are painted by layer, then from far to near, and their faces in order.
    """

    points: Floats
    starts: Indices
    centres: Floats
    normals: Floats
    areas: Floats
    colours: Floats
    gloss: Floats
    parts: Indices
    part_layers: Indices
    part_bounds: Floats
    outline: Floats


class MeshBuilder:
    """Collects faces, whose points run anticlockwise as seen from outside."""

    def __init__(self) -> None:
        self._faces: list[tuple[int, int, Sequence[Point], Material]] = []
        self._layers: list[int] = []

    def part(self, layer: int) -> None:
        """Start a part, in which only later faces hide earlier ones."""
        self._layers.append(layer)

    def face(
        self, points: Sequence[Point], material: Material, rank: int = _OUTERMOST
    ) -> None:
        self._faces.append((len(self._layers) - 1, rank, points, material))

    def pair(
        self, points: Sequence[Point], material: Material, rank: int = _OUTERMOST
    ) -> None:
        """A face and its mirror image on the other side."""
        self.face(points, material, rank)
        self.face([(x, -y, z) for x, y, z in reversed(points)], material, rank)

    def side_panels(
        self, along: Span, y_m: float, up: Span, material: Material
    ) -> None:
        """A rectangle on each flank."""
        (rear, front), (low, high) = along, up
        corners = [
            (front, y_m, low),
            (rear, y_m, low),
            (rear, y_m, high),
            (front, y_m, high),
        ]
        self.pair(corners, material)

    def end_panel(self, x_m: float, across: Span, up: Span, material: Material) -> None:
        """A rectangle that faces forward if ahead of the centre, else backward."""
        (right, left), (low, high) = sorted(across), up
        corners = [
            (x_m, right, low),
            (x_m, left, low),
            (x_m, left, high),
            (x_m, right, high),
        ]
        self.face(corners if x_m > 0 else corners[::-1], material)

    def top_panel(
        self, along: Span, across: Span, z_m: float, material: Material
    ) -> None:
        (rear, front), (right, left) = along, sorted(across)
        corners = [
            (rear, right, z_m),
            (front, right, z_m),
            (front, left, z_m),
            (rear, left, z_m),
        ]
        self.face(corners, material)

    def side_discs(self, centre: Point, radius_m: float, material: Material) -> None:
        """A disc on each flank."""
        self.pair(circle(centre, radius_m), material)

    def box(
        self, along: Span, across: Span, up: Span, material: Material, layer: int
    ) -> None:
        """A box, as a new part."""
        self.part(layer)
        (rear, front), (right, left), (low, high) = along, sorted(across), up
        plan = [(front, right), (front, left), (rear, left), (rear, right)]
        self.prism([(*at, low) for at in plan], [(*at, high) for at in plan], material)

    def prism(
        self, base: Sequence[Point], top: Sequence[Point], material: Material
    ) -> None:
        """The walls between two loops, and a lid on the second."""
        for index in range(len(base)):
            self.face(
                [base[index - 1], base[index], top[index], top[index - 1]], material
            )
        self.face(top, material)

    def tube(
        self, start: Point, end: Point, radii_m: Span, material: Material, layer: int
    ) -> None:
        """A tapering rod, as a new part."""
        self.part(layer)
        east, north, up = (to - at for at, to in zip(start, end, strict=True))
        bearing, tilt = math.atan2(north, east), math.atan2(math.hypot(east, north), up)
        cos, sin = math.cos(bearing), math.sin(bearing)
        first = np.array([cos * math.cos(tilt), sin * math.cos(tilt), -math.sin(tilt)])
        loop = _HEXAGON @ np.array([first, (-sin, cos, 0.0)])
        base = (start + loop * radii_m[0]).tolist()
        self.prism(base, (end + loop * radii_m[1]).tolist(), material)
        self.face(base[::-1], material)

    def carry(self, load: MeshBuilder, x_m: float, z_m: float, layer: int) -> None:
        """All of another shape, moved forward and up, with its layers from `layer`."""
        first = len(self._layers)
        self._layers += [layer + each for each in load._layers]
        self._faces += [
            (
                first + part,
                rank,
                [(x + x_m, y, z + z_m) for x, y, z in points],
                material,
            )
            for part, rank, points, material in load._faces
        ]

    def build(self) -> Mesh:
        faces = sorted(self._faces, key=lambda face: face[:2])
        points = np.array([point for face in faces for point in face[2]], dtype=float)
        sizes = np.array([len(face[2]) for face in faces])
        starts = np.concatenate([[0], np.cumsum(sizes)])
        following = np.arange(1, len(points) + 1)
        following[starts[1:] - 1] = starts[:-1]
        normals = np.add.reduceat(np.cross(points, points[following]), starts[:-1]) / 2
        areas = np.linalg.norm(normals, axis=1)
        parts = np.array([face[0] for face in faces])
        part_starts = starts[np.searchsorted(parts, np.arange(len(self._layers)))]
        lows = np.minimum.reduceat(points[:, :2], part_starts)
        highs = np.maximum.reduceat(points[:, :2], part_starts)
        return Mesh(
            points=points,
            starts=starts,
            centres=np.add.reduceat(points, starts[:-1]) / sizes[:, None],
            normals=normals / np.maximum(areas, 1e-9)[:, None],
            areas=areas,
            colours=np.array([face[3].bgr for face in faces], dtype=float),
            gloss=np.array([face[3].gloss for face in faces], dtype=float),
            parts=parts,
            part_layers=np.array(self._layers),
            part_bounds=np.stack([lows, highs]),
            outline=points[ConvexHull(points).vertices],
        )


def circle(centre: Point, radius_m: float) -> list[Point]:
    """An upright circle that faces left."""
    x_m, y_m, z_m = centre
    return [(x_m + radius_m * sin, y_m, z_m + radius_m * cos) for cos, sin in _CIRCLE]


def _unit_loop(corners: int) -> list[tuple[float, float]]:
    angles = [math.tau * corner / corners for corner in range(corners)]
    return [(math.cos(angle), math.sin(angle)) for angle in angles]


_CIRCLE = _unit_loop(14)
_HEXAGON = np.array(_unit_loop(6))
