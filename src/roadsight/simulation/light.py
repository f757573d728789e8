"""Daylight, and the colour it gives to each face of a mesh."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roadsight.simulation.arrays import Floats, Indices
from roadsight.simulation.camera import Pose
from roadsight.simulation.shapes.mesh import Mesh

HAZE_BGR = np.array([226.0, 216.0, 206.0])
_SKY_BGR = np.array([250.0, 228.0, 208.0])
_STREET_BGR = np.array([62.0, 68.0, 66.0])
_SUN_TINT = np.array([0.88, 0.98, 1.06])
_SHADE_TINT = np.array([1.05, 1.0, 0.96])


@dataclass(frozen=True)
class Light:
    """Bearings are anticlockwise from east; `sunshine` is 0 overcast and 1 clear."""

    sun_bearing_deg: float = -55.0
    sun_elevation_deg: float = 48.0
    sunshine: float = 0.85
    visibility_m: float = 1100.0

    @cached_property
    def sun(self) -> Floats:
        """The unit vector towards the sun."""
        bearing, rise = (
            math.radians(self.sun_bearing_deg),
            math.radians(self.sun_elevation_deg),
        )
        level = math.cos(rise)
        return np.array(
            [math.cos(bearing) * level, math.sin(bearing) * level, math.sin(rise)]
        )

    @property
    def shadow_opacity(self) -> float:
        return 0.08 + 0.48 * self.sunshine

    def haze(self, distance_m: float) -> float:
        """The share of a colour that the air replaces."""
        return 1 - math.exp(-distance_m / self.visibility_m)

    def cast(self, points: Floats) -> Floats:
        """Where the shadows of world points (N, 3) fall on the ground."""
        shadows: Floats = points - points[:, 2:] * self.sun / self.sun[2]
        return shadows

    def shade(self, mesh: Mesh, faces: Indices, pose: Pose, eye: Floats) -> Floats:
        """The colours (N, 3) of some faces, seen from `eye` in the mesh's own axes."""
        normals, centres, gloss = (
            mesh.normals[faces],
            mesh.centres[faces],
            mesh.gloss[faces],
        )
        sun = self.sun @ pose.rotation()
        views = eye - centres
        views /= np.sqrt((views * views).sum(axis=1))[:, None]
        facing = (normals * views).sum(axis=1)
        mirrored = 2 * facing[:, None] * normals - views

        near_ground = np.minimum(0.62 + 0.45 * centres[:, 2], 1.0)
        ambient = (0.8 - 0.22 * self.sunshine + 0.15 * normals[:, 2]) * near_ground
        direct = 0.44 * self.sunshine * np.maximum(normals @ sun, 0.0)
        lit = ambient[:, None] * _SHADE_TINT + direct[:, None] * _SUN_TINT
        colours = mesh.colours[faces] * lit

        skyward = np.minimum(np.maximum(mirrored[:, 2:] * 3 + 0.3, 0.0), 1.0)
        surroundings = _STREET_BGR + (_SKY_BGR - _STREET_BGR) * skyward
        fresnel = gloss * (0.11 + 0.62 * (1 - facing) ** 3)
        glint = gloss * self.sunshine * 130 * np.maximum(mirrored @ sun, 0.0) ** 14
        colours += (surroundings - colours) * fresnel[:, None] + glint[:, None]
        colours += (HAZE_BGR - colours) * self.haze(math.hypot(eye[0], eye[1]))
        shaded: Floats = np.minimum(colours, 255.0)
        return shaded
