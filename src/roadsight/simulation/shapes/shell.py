"""A rounded body, stretched over a stack of rings."""

from collections.abc import Sequence
from typing import NamedTuple

from roadsight.simulation.arrays import Point
from roadsight.simulation.shapes.mesh import Material, MeshBuilder, Span

# A ring's stretches, nose to tail. All but the first and last exist on both sides.
NOSE, NOSE_OUTER, NOSE_CORNER, WING, FLANK, HAUNCH, TAIL_CORNER, TAIL_OUTER, TAIL = (
    range(9)
)
WHOLE: Span = (0.0, 1.0)

# Each point of a corner: its setback in corner radii, and its share of the half width.
_CORNER = ((0.0, 0.42), (0.2, 0.77), (0.58, 0.94), (1.25, 1.0))


class Ring(NamedTuple):
    """A rounded rectangle in plan, whose tail may be higher than its nose."""

    z_m: float
    front_m: float
    rear_m: float
    half_width_m: float
    corner_m: float
    tail_rise_m: float = 0.0

    def left_half(self) -> list[Point]:
        """Its points from right of the nose, round the left, to right of the tail."""
        nose = [
            (self.front_m - back * self.corner_m, share * self.half_width_m, self.z_m)
            for back, share in _CORNER
        ]
        tail_z_m = self.z_m + self.tail_rise_m
        tail = [
            (
                self.rear_m + back * self.corner_m * 0.7,
                share * self.half_width_m,
                tail_z_m,
            )
            for back, share in reversed(_CORNER)
        ]
        return [_mirror(nose[0]), *nose, *tail, _mirror(tail[-1])]


class Shell:
    """A new part of a mesh. Band `i` lies between rings `i` and `i + 1`."""

    def __init__(
        self, mesh: MeshBuilder, rings: Sequence[Ring], paint: Material, layer: int
    ) -> None:
        self._mesh = mesh
        self._rings = [ring.left_half() for ring in rings]
        mesh.part(layer)
        for band in range(len(rings) - 1):
            self.cover(band, range(TAIL + 1), paint)
        left = self._rings[-1][1:-1]
        mesh.face([*left, *map(_mirror, reversed(left))], paint, len(rings))

    def cover(
        self, band: int, stretches: Sequence[int], material: Material, up: Span = WHOLE
    ) -> None:
        """Paint whole stretches of a band."""
        for stretch in stretches:
            self.patch(band, stretch, material, WHOLE, up)

    def patch(
        self, band: int, stretch: int, material: Material, along: Span, up: Span
    ) -> None:
        """Paint a share of a stretch, on both sides. `along` runs towards the tail."""
        low, high = self._rings[band], self._rings[band + 1]
        corners = [low[stretch], low[stretch + 1], high[stretch + 1], high[stretch]]
        if (along, up) != (WHOLE, WHOLE):
            shares = [
                (along[0], up[0]),
                (along[1], up[0]),
                (along[1], up[1]),
                (along[0], up[1]),
            ]
            corners = [
                _mix(
                    _mix(corners[0], corners[1], back),
                    _mix(corners[3], corners[2], back),
                    rise,
                )
                for back, rise in shares
            ]
        add = self._mesh.face if stretch in (NOSE, TAIL) else self._mesh.pair
        add(corners, material, band)

    def upright(self, band: int, material: Material, along: Span, top: float) -> None:
        """Paint a strip that rises straight up the flank, however the band tapers."""
        low, high = self._rings[band], self._rings[band + 1]
        feet = [_mix(low[FLANK], low[FLANK + 1], share) for share in along]
        _, y_m, z_m = _mix(low[FLANK], high[FLANK], top)
        self._mesh.pair(
            [*feet, (feet[1][0], y_m, z_m), (feet[0][0], y_m, z_m)], material, band
        )


def _mirror(point: Point) -> Point:
    return (point[0], -point[1], point[2])


def _mix(a: Point, b: Point, t: float) -> Point:
    return (
        a[0] + (b[0] - a[0]) * t,
        a[1] + (b[1] - a[1]) * t,
        a[2] + (b[2] - a[2]) * t,
    )
