"""Things that stand beside the road: buildings, poles, signs and trees."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from roadsight.simulation.arrays import Floats, Picture
from roadsight.simulation.camera import NEAR_M, Camera, Pose
from roadsight.simulation.light import HAZE_BGR, Light
from roadsight.simulation.shapes.fittings import (
    BLACK,
    GLASS,
    PLASTIC,
    STEEL,
    any_colour,
)
from roadsight.simulation.shapes.mesh import Material, Mesh, MeshBuilder, Span
from roadsight.simulation.sprites import Sprite, bounds_around, draw_mesh

TREE_KINDS = 6
SIGNAL_LAMPS_M = {"red": 3.6, "green": 3.0}
_TREE_PX = 384
_CROWN_BOTTOM = 0.76
_WALLS = (
    (84, 102, 156),
    (168, 192, 208),
    (196, 204, 208),
    (104, 128, 162),
    (150, 152, 154),
)
_GREENS = ((48, 100, 78), (54, 110, 96), (48, 86, 64))


@dataclass(frozen=True, eq=False)
class Structure:
    """A mesh that stands still. `half_size_m` is forward and left of its centre."""

    pose: Pose
    mesh: Mesh
    half_size_m: tuple[float, float] = (0.1, 0.1)

    def draw(self, camera: Camera, light: Light) -> Sprite | None:
        depths = camera.homogeneous(self.pose.to_world(self.mesh.outline))[:, 2]
        if depths.min() < NEAR_M:
            return None
        sprite = draw_mesh(self.mesh, self.pose, camera, light)
        if sprite is not None:
            sprite.weather(look=len(self.mesh.points))
        return sprite

    def shadows(self, light: Light) -> list[Floats]:
        """Sets of ground points, each of whose convex hulls is in shade."""
        cast = light.cast(self.pose.to_world(self.mesh.points))
        firsts = np.flatnonzero(np.diff(self.mesh.parts)) + 1
        return np.split(cast, self.mesh.starts[firsts])


@dataclass(frozen=True, eq=False)
class Tree:
    """A picture of a tree that faces the camera. A bush is its crown alone."""

    pose: Pose
    height_m: float
    spread_m: float
    kind: int
    bush: bool = False
    half_size_m: tuple[float, float] = (0.2, 0.2)

    def draw(self, camera: Camera, light: Light) -> Sprite | None:
        ends = np.array([(*self.pose[:2], self.height_m), (*self.pose[:2], 0.0)])
        depths = camera.homogeneous(ends)[:, 2]
        if depths.min() < self.spread_m:
            return None
        top, foot = camera.project(ends)
        across = np.array([camera.focal_px * self.spread_m / depths.mean(), 0.0])
        corners = np.array(
            [top - across / 2, top + across / 2, foot - across / 2, foot + across / 2]
        )
        bounds = bounds_around(corners, 1, camera)
        if bounds is None:
            return None
        side = min(max(round(across[0]), 4), _TREE_PX)
        picture = _tree_picture(self.kind, side)
        if self.bush:
            picture = picture[: round(side * _CROWN_BOTTOM)]
        haze = light.haze(camera.distance_m(self.pose))
        tint = np.diag([(1 - haze) * (0.85 + 0.2 * light.sunshine)] * 3 + [1.0])
        tint[:3, 3] = HAZE_BGR / 255 * haze
        placing = np.column_stack(
            [across / side, (foot - top) / len(picture), corners[0] - bounds[:2]]
        )
        size = (bounds[2] - bounds[0], bounds[3] - bounds[1])
        return Sprite(
            *bounds[:2], cv2.warpAffine(cv2.transform(picture, tint), placing, size)
        )

    def shadows(self, light: Light) -> list[Floats]:
        """Sets of ground points, each of whose convex hulls is in shade."""
        random = np.random.default_rng(self.kind)
        crown = (self.spread_m * 0.17, self.spread_m * 0.17, self.height_m * 0.15)
        centres = random.normal(size=(9, 1, 3)) * crown + (
            0.0,
            0.0,
            self.height_m * 0.55,
        )
        clumps = centres + random.normal(size=(9, 10, 3)) * self.spread_m * 0.1
        cast = light.cast(self.pose.to_world(clumps.reshape(-1, 3)))
        return list(cast.reshape(clumps.shape))


Prop = Structure | Tree


def building(
    pose: Pose, width_m: float, depth_m: float, random: np.random.Generator
) -> Structure:
    """A block of shops and flats, `width_m` along its heading."""
    mesh = MeshBuilder()
    floors = int(random.integers(2, 5))
    half, deep, top = width_m / 2, depth_m / 2, 3.1 * floors + 0.9
    wall = Material(_WALLS[random.integers(len(_WALLS))]).shaded(
        random.uniform(0.85, 1.1)
    )
    frame, fascia = Material((214, 218, 220)), any_colour(random).shaded(0.8)
    mesh.box((-half, half), (-deep, deep), (0.0, top), wall, 0)
    mesh.top_panel(
        (0.3 - half, half - 0.3), (0.3 - deep, deep - 0.3), top, Material((92, 90, 90))
    )

    def panel(
        on_flank: bool, at_m: float, reach_m: float, up: Span, material: Material
    ) -> None:
        span = (at_m - reach_m, at_m + reach_m)
        if on_flank:
            mesh.side_panels(span, deep, up, material)
        else:
            mesh.end_panel(half, span, up, material)
            mesh.end_panel(-half, span, up, material)

    for on_flank, reach_m in ((True, half), (False, deep)):
        for course_m in np.arange(0.6, top, 0.3).tolist():
            course = wall.shaded(random.uniform(0.88, 0.98))
            panel(on_flank, 0.0, reach_m, (course_m, course_m + 0.06), course)
        panel(on_flank, 0.0, reach_m, (0.0, 0.45), wall.shaded(0.6))
        panel(on_flank, 0.0, reach_m, (2.75, 3.35), fascia)
        panel(on_flank, 0.0, reach_m, (top - 0.55, top - 0.3), wall.shaded(0.65))
        panel(on_flank, 0.0, reach_m, (top - 0.3, top), frame)
        for at_m in np.linspace(
            1.7 - reach_m, reach_m - 1.7, int(reach_m / 1.4)
        ).tolist():
            sill_m = 0.1 if random.random() < 0.25 else 0.7
            panel(on_flank, at_m, 1.12, (sill_m - 0.08, 2.62), frame.shaded(0.7))
            panel(
                on_flank,
                at_m,
                1.04,
                (sill_m, 2.55),
                GLASS.shaded(random.uniform(0.8, 2.2)),
            )
            panel(on_flank, at_m, 1.04, (2.2, 2.55), GLASS.shaded(0.5))
            for _ in range(4):
                wares = (1.0, random.uniform(1.3, 2.0))
                ware_m = at_m + random.uniform(-0.8, 0.8)
                panel(on_flank, ware_m, 0.17, wares, any_colour(random).shaded(0.5))
            panel(on_flank, at_m, 0.03, (sill_m, 2.55), frame.shaded(0.7))
            for floor_m in (3.1 * floor + 1.0 for floor in range(1, floors)):
                panel(on_flank, at_m, 0.66, (floor_m - 0.12, floor_m + 1.62), frame)
                glass = GLASS.shaded(random.uniform(1.0, 3.0))
                panel(on_flank, at_m, 0.56, (floor_m, floor_m + 1.52), glass)
                blind = (floor_m + random.uniform(0.5, 1.5), floor_m + 1.52)
                panel(on_flank, at_m, 0.56, blind, frame.shaded(0.6))
                panel(on_flank, at_m, 0.03, (floor_m, floor_m + 1.52), frame)
                panel(
                    on_flank,
                    at_m,
                    0.7,
                    (floor_m - 0.24, floor_m - 0.12),
                    wall.shaded(0.6),
                )
    return Structure(pose, mesh.build(), (half, deep))


def hoarding(pose: Pose, length_m: float, height_m: float) -> Structure:
    """A solid fence, `length_m` along its heading."""
    mesh = MeshBuilder()
    half, boards = length_m / 2, Material((104, 134, 158))
    mesh.box((-half, half), (-0.05, 0.05), (0.0, height_m), boards, 0)
    for joint_m in np.arange(-half, half, 0.4).tolist():
        mesh.side_panels(
            (joint_m, joint_m + 0.03), 0.05, (0.0, height_m), boards.shaded(0.7)
        )
    return Structure(pose, mesh.build(), (half, 0.05))


def lamp_post(pose: Pose) -> Structure:
    """A street light whose arm points along its heading."""
    return Structure(pose, _lamp_post_mesh())


def signal(pose: Pose) -> Structure:
    """A traffic signal that faces along its heading, with its lamps dark."""
    mesh = MeshBuilder()
    mesh.tube((0, 0, 0), (0, 0, 2.8), (0.07, 0.06), STEEL.shaded(0.6), 0)
    mesh.box((-0.14, 0.14), (-0.2, 0.2), (2.75, 3.85), PLASTIC, 1)
    for lamp_m in (3.0, 3.3, 3.6):
        mesh.end_panel(0.14, (-0.11, 0.11), (lamp_m - 0.11, lamp_m + 0.11), BLACK)
    return Structure(pose, mesh.build())


def sign(pose: Pose, random: np.random.Generator) -> Structure:
    """A direction sign that faces along its heading."""
    mesh = MeshBuilder()
    board = Material((150, 84, 22) if random.random() < 0.5 else (70, 112, 24))
    white = Material((235, 235, 235))
    for side in (-1, 1):
        mesh.tube((-0.1, side, 0), (-0.1, side, 2.2), (0.05, 0.05), STEEL, 0)
    mesh.box((-0.04, 0.04), (-1.5, 1.5), (2.1, 4.1), STEEL, 1)
    mesh.end_panel(0.04, (-1.5, 1.5), (2.1, 4.1), white)
    mesh.end_panel(0.04, (-1.44, 1.44), (2.16, 4.04), board)
    for line_m in (2.45, 3.0, 3.55):
        for letter_m in np.arange(-1.2, random.uniform(0.0, 0.8), 0.2).tolist():
            height_m = random.uniform(0.16, 0.27)
            mesh.end_panel(
                0.04, (letter_m, letter_m + 0.13), (line_m, line_m + height_m), white
            )
        mesh.end_panel(0.04, (1.0, 1.2), (line_m, line_m + 0.25), white)
    return Structure(pose, mesh.build(), (0.1, 1.5))


@cache
def _lamp_post_mesh() -> Mesh:
    mesh = MeshBuilder()
    steel = Material((150, 150, 148), 0.1)
    mesh.tube((0, 0, 0), (0, 0, 1.1), (0.13, 0.13), steel.shaded(0.85), 0)
    mesh.tube((0, 0, 1.1), (0, 0, 8.6), (0.095, 0.055), steel, 1)
    mesh.tube((0, 0, 8.6), (1.6, 0, 9.1), (0.045, 0.04), steel, 2)
    mesh.box((1.5, 2.3), (-0.15, 0.15), (9.05, 9.18), STEEL, 3)
    return mesh.build()


@cache
def _tree_picture(kind: int, side_px: int) -> Picture:
    """A square BGRA picture of clumps of leaves, lit from above, over a trunk."""
    if side_px != _TREE_PX:
        size = (side_px, side_px)
        return cv2.resize(
            _tree_picture(kind, _TREE_PX), size, interpolation=cv2.INTER_AREA
        )
    random = np.random.default_rng(kind)
    picture = np.zeros((_TREE_PX, _TREE_PX, 4), np.uint8)
    middle, fork = _TREE_PX // 2, int(_TREE_PX * 0.66)
    cv2.line(picture, (middle, _TREE_PX), (middle + 3, fork), (46, 54, 60, 255), 12)
    cv2.line(picture, (middle - 4, _TREE_PX), (middle - 1, fork), (70, 82, 90, 255), 3)
    for reach in (-70, -25, 35, 75):
        cv2.line(
            picture,
            (middle + 2, fork + 25),
            (middle + reach, fork - 90),
            (38, 46, 54, 255),
            5,
        )

    def on_sphere(*shape: int) -> Floats:
        points = random.normal(size=(*shape, 3))
        directions: Floats = points / np.linalg.norm(points, axis=-1, keepdims=True)
        return directions

    clumps = on_sphere(110, 1) * random.uniform(0.45, 1.0, (110, 1, 1))
    outward = on_sphere(110, 170)
    leaves = (
        clumps * 0.79 + outward * random.uniform(0.06, 0.2, (110, 170, 1))
    ).reshape(-1, 3)
    sunward = np.array([-0.4, -0.85, 0.35])
    brightness = 0.74 + 0.3 * outward.reshape(-1, 3) @ sunward + 0.36 * leaves @ sunward
    brightness *= random.uniform(0.7, 1.3, len(leaves))
    colours = np.full((len(leaves), 4), 255.0)
    colours[:, :3] = np.maximum(brightness, 0.2)[:, None] * _GREENS[
        kind % len(_GREENS)
    ] + (12, 6, 4)
    order = np.argsort(leaves[:, 2])
    columns = ((leaves[order, 0] + 1) / 2 * (_TREE_PX - 4)).astype(int)
    rows = ((leaves[order, 1] + 1) / 2 * _TREE_PX * (_CROWN_BOTTOM + 0.04)).astype(int)
    dab_rows, dab_columns = np.divmod(np.arange(9), 3)
    picture[rows[:, None] + dab_rows, columns[:, None] + dab_columns] = colours[
        order, None
    ]
    return cv2.GaussianBlur(picture, (3, 3), 0.7)
