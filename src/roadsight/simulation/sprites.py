"""Cut-out pictures of single things: drawing them, and laying them over a frame."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from roadsight.simulation.arrays import Floats, Indices, Picture
from roadsight.simulation.camera import Camera, Pose
from roadsight.simulation.light import Light
from roadsight.simulation.shapes.mesh import Mesh

SUBPIXEL_BITS = 4
_SUPERSAMPLING = 2
_SHADOW_CELL_PX = 3
_UNSTAINED = 200
_SMALLEST_FACE_PX2 = 0.2

Window = tuple[slice, slice]
Bounds = tuple[int, int, int, int]


@dataclass(frozen=True)
class Sprite:
    """BGRA pixels, with colour already times alpha, and their place in the frame."""

    left: int
    top: int
    pixels: Picture

    @property
    def bounds(self) -> Bounds:
        height, width = self.pixels.shape[:2]
        return self.left, self.top, self.left + width, self.top + height

    def lay_over(self, frame: Picture) -> None:
        windows = overlap(self.bounds, (0, 0, frame.shape[1], frame.shape[0]))
        if windows is None:
            return
        pixels, under = self.pixels[windows[0]], frame[windows[1]]
        clear = cv2.cvtColor(_clearness(pixels), cv2.COLOR_GRAY2BGR)
        showing = cv2.multiply(under, clear, scale=1 / 255)
        cv2.add(showing, cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), dst=under)

    def weather(self, look: int) -> None:
        """Vary the brightness gently: no real surface is evenly lit or clean."""
        height, width = self.pixels.shape[:2]
        factors = cv2.resize(_stains(look), (width, height))
        cv2.multiply(self.pixels, factors, dst=self.pixels, scale=1 / _UNSTAINED)

    def erase_behind(self, other: Sprite) -> None:
        """Remove what `other` covers."""
        windows = overlap(self.bounds, other.bounds)
        if windows is None:
            return
        pixels = self.pixels[windows[0]]
        clear = _clearness(other.pixels[windows[1]])
        cv2.multiply(pixels, cv2.merge([clear] * 4), dst=pixels, scale=1 / 255)


def overlap(first: Bounds, second: Bounds) -> tuple[Window, Window] | None:
    """Where two rectangles meet, as an index into each."""
    left, top = max(first[0], second[0]), max(first[1], second[1])
    right, bottom = min(first[2], second[2]), min(first[3], second[3])
    if left >= right or top >= bottom:
        return None
    return (
        (
            slice(top - first[1], bottom - first[1]),
            slice(left - first[0], right - first[0]),
        ),
        (
            slice(top - second[1], bottom - second[1]),
            slice(left - second[0], right - second[0]),
        ),
    )


def fixed_point(pixels: Floats) -> Indices:
    """Pixels as OpenCV draws them: counted from pixel centres, with fractional bits."""
    return np.rint((pixels - 0.5) * (1 << SUBPIXEL_BITS)).astype(np.int32)


def bounds_around(pixels: Floats, margin_px: float, camera: Camera) -> Bounds | None:
    """The whole pixels of the picture that lie around some points, if any do."""
    (left, top), (right, bottom) = (
        pixels.min(axis=0).tolist(),
        pixels.max(axis=0).tolist(),
    )
    bounds = (
        max(math.floor(left - margin_px), 0),
        max(math.floor(top - margin_px), 0),
        min(math.ceil(right + margin_px), camera.width),
        min(math.ceil(bottom + margin_px), camera.height),
    )
    return bounds if bounds[0] < bounds[2] and bounds[1] < bounds[3] else None


def draw_mesh(mesh: Mesh, pose: Pose, camera: Camera, light: Light) -> Sprite | None:
    """The mesh as the camera sees it, or None if it is out of the picture."""
    pixels = camera.project_posed(mesh.points, pose)
    bounds = bounds_around(camera.project_posed(mesh.outline, pose), 2, camera)
    if bounds is None:
        return None
    left, top, right, bottom = bounds
    eye = np.subtract(camera.position, (pose.x_m, pose.y_m, 0.0)) @ pose.rotation()
    faces = _faces_in_painting_order(mesh, eye, camera.focal_px)
    colours = np.full((len(faces), 4), 255.0)
    colours[:, :3] = light.shade(mesh, faces, pose, eye)

    corners = fixed_point((pixels - (left, top)) * _SUPERSAMPLING)
    width, height = right - left, bottom - top
    canvas = np.zeros((height * _SUPERSAMPLING, width * _SUPERSAMPLING, 4), np.uint8)
    starts, ends = mesh.starts[faces].tolist(), mesh.starts[faces + 1].tolist()
    for start, end, colour in zip(starts, ends, colours.tolist(), strict=True):
        cv2.fillConvexPoly(
            canvas, corners[start:end], colour, cv2.LINE_8, SUBPIXEL_BITS
        )
    return Sprite(
        left, top, cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)
    )


def with_shadow(
    body: Sprite, mesh: Mesh, pose: Pose, camera: Camera, light: Light
) -> Sprite:
    """A vehicle's sprite over its shadows: light from the sun, dark underneath."""
    sun = light.sun @ pose.rotation()
    cast = camera.project_posed(mesh.outline - mesh.outline[:, 2:] * sun / sun[2], pose)
    under = camera.project_posed(mesh.outline * (0.98, 0.9, 0.0), pose)
    extent = np.concatenate([cast, under, np.reshape(body.bounds, (2, 2))])
    cell_px = _SHADOW_CELL_PX if body.pixels.shape[1] > 70 else 1
    left, top, right, bottom = bounds_around(extent, 3 * cell_px, camera) or body.bounds
    width, height = right - left, bottom - top
    shadow: Picture = np.zeros((height // cell_px + 1, width // cell_px + 1), np.uint8)
    scale = (shadow.shape[1] / width, shadow.shape[0] / height)
    # A rider is mostly air, and the outline around one is not.
    solidity = 1.0 if mesh.outline[:, 1].max() > 0.6 else 0.55
    for points, opacity in ((cast, light.shadow_opacity), (under, 0.82)):
        corners = cv2.convexHull(fixed_point((points - (left, top)) * scale))
        cv2.fillConvexPoly(
            shadow, corners, 255 * opacity * solidity, cv2.LINE_AA, SUBPIXEL_BITS
        )
    sunlit = cv2.resize(cv2.blur(~shadow, (3, 3)), (width, height))

    windows = overlap(body.bounds, (left, top, right, bottom))
    pixels = np.zeros((height, width, 4), np.uint8)
    if windows is not None:
        pixels[windows[1]] = body.pixels
    alpha = cv2.bitwise_not(cv2.multiply(_clearness(pixels), sunlit, scale=1 / 255))
    return Sprite(left, top, cv2.insertChannel(alpha, pixels, 3))


def _clearness(pixels: Picture) -> Picture:
    return cv2.bitwise_not(cv2.extractChannel(pixels, 3))


@lru_cache(maxsize=256)
def _stains(look: int) -> Picture:
    stains = np.full((5, 6, 4), _UNSTAINED, np.uint8)
    stains[..., :3] = np.random.default_rng(look).integers(180, 214, (5, 6, 1))
    return stains


def _faces_in_painting_order(mesh: Mesh, eye: Floats, focal_px: float) -> Indices:
    facing = ((eye - mesh.centres) * mesh.normals).sum(axis=1)
    distance_m = float(np.linalg.norm(eye))
    areas_px2 = mesh.areas * facing * focal_px**2 / distance_m**3
    faces = np.flatnonzero(areas_px2 > _SMALLEST_FACE_PX2)
    lows, highs = mesh.part_bounds
    gaps_m = np.maximum(np.maximum(lows - eye[:2], eye[:2] - highs), 0.0).sum(axis=1)
    order = mesh.part_layers * 1e5 - gaps_m
    return faces.take(np.argsort(order[mesh.parts[faces]], kind="stable"))
