"""A pinhole camera over flat ground. World axes are metres east, north and up."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from roadsight.simulation.arrays import Floats, Point

NEAR_M = 0.8


class Pose(NamedTuple):
    """Where a thing's centre stands, and its heading anticlockwise from east."""

    x_m: float
    y_m: float
    heading_rad: float = 0.0

    def rotation(self) -> Floats:
        """The matrix that turns the thing's forward, left and up into world axes."""
        cos, sin = math.cos(self.heading_rad), math.sin(self.heading_rad)
        return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])

    def to_world(self, points: Floats) -> Floats:
        """Move (N, 3) points from the thing's own axes into the world."""
        return points @ self.rotation().T + (self.x_m, self.y_m, 0.0)


@dataclass(frozen=True)
class Camera:
    """Pixels run from (0, 0) at the top left corner to (width, height)."""

    position: Point
    target: Point
    horizontal_fov_deg: float
    width: int
    height: int

    @cached_property
    def focal_px(self) -> float:
        return self.width / 2 / math.tan(math.radians(self.horizontal_fov_deg) / 2)

    @cached_property
    def matrix(self) -> Floats:
        """The (3, 3) matrix from world offsets to pixels times depth, and depth."""
        forward = np.subtract(self.target, self.position, dtype=float)
        forward /= np.linalg.norm(forward)
        right = np.cross(forward, (0.0, 0.0, 1.0))
        right /= np.linalg.norm(right)
        lens = np.array(
            [
                [self.focal_px, 0, self.width / 2],
                [0, self.focal_px, self.height / 2],
                [0, 0, 1],
            ]
        )
        matrix: Floats = lens @ np.array([right, np.cross(forward, right), forward])
        return matrix

    def homogeneous(self, points: Floats) -> Floats:
        """World points (..., 3) as pixel x and y, each times depth, and depth."""
        return (points - self.position) @ self.matrix.T

    def project(self, points: Floats) -> Floats:
        """The pixels (..., 2) of world points (..., 3) in front of the camera."""
        seen = self.homogeneous(points)
        return seen[..., :2] / np.maximum(seen[..., 2:], NEAR_M)

    def project_posed(self, points: Floats, pose: Pose) -> Floats:
        """The pixels (N, 2) of a thing's own points (N, 3), clipped at the lens."""
        axes = self.matrix @ pose.rotation()
        seen = points @ axes.T + self.homogeneous(np.array([pose.x_m, pose.y_m, 0.0]))
        shortfall = np.maximum(NEAR_M - seen[:, 2:], 0.0)
        if abs(axes[2, 0]) > 0.2 and shortfall.any():
            # Long edges run along the thing, so sliding that way keeps them straight.
            seen = seen + shortfall * axes[:, 0] / axes[2, 0]
        pixels: Floats = seen[:, :2] / np.maximum(seen[:, 2:], NEAR_M)
        return pixels

    def project_polygon(self, points: Floats) -> Floats:
        """The pixels of as much of a world polygon (N, 3) as is in front, if any."""
        seen = self.homogeneous(points)
        ahead = seen[:, 2] >= NEAR_M
        if not ahead.any():
            return np.empty((0, 2))
        if not ahead.all():
            kept = []
            for index, point in enumerate(seen):
                previous = seen[index - 1]
                if ahead[index] != ahead[index - 1]:
                    share = (NEAR_M - previous[2]) / (point[2] - previous[2])
                    kept.append(previous + share * (point - previous))
                if ahead[index]:
                    kept.append(point)
            seen = np.array(kept)
        return seen[:, :2] / seen[:, 2:]

    def distance_m(self, pose: Pose) -> float:
        return math.hypot(pose.x_m - self.position[0], pose.y_m - self.position[1])
