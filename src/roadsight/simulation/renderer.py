"""Draws a scene's frames."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from roadsight.simulation.arrays import Floats, Picture
from roadsight.simulation.background import draw_background
from roadsight.simulation.camera import Pose
from roadsight.simulation.props import SIGNAL_LAMPS_M
from roadsight.simulation.roads import is_green
from roadsight.simulation.scene import Scene, Sighting
from roadsight.simulation.scenery import signal_poses
from roadsight.simulation.shapes import mesh_of
from roadsight.simulation.sprites import (
    SUBPIXEL_BITS,
    Sprite,
    bounds_around,
    draw_mesh,
    fixed_point,
    with_shadow,
)
from roadsight.simulation.trips import Trip

# Raising this redraws vehicles less often, and lets them stray from their boxes.
_STRETCH_TOLERANCE_PX = 1.0
_SOFTNESS_PX = 0.55
_LAMP_BGR = {"red": (60, 60, 255), "green": (170, 255, 70)}


class _Drawing(NamedTuple):
    pose: Pose
    anchors: Floats
    sharp: Sprite
    soft: Sprite


class Renderer:
    """Frames as BGR pictures, in any order; in order of time is quickest.

    A vehicle's last drawing is stretched to its new place while that is right to within
    a pixel, so a frame's exact pixels depend on the frames drawn before it.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._drawings: dict[Trip, _Drawing] = {}
        random = np.random.default_rng([scene.look, 2])
        near = [
            prop for prop in scene.props if scene.camera.distance_m(prop.pose) < 170
        ]
        picture = draw_background(scene.road, near, scene.camera, scene.light, random)
        for sprite in scene.standing.sprites:
            sprite.lay_over(picture)
        grain = random.standard_normal(picture.shape[:2], np.float32)[..., None] * 1.4
        self._background: Picture = cv2.convertScaleAbs(_soften(picture) + grain)

    def frame(
        self, time_s: float, sightings: Sequence[Sighting] | None = None
    ) -> Picture:
        """The frame at a time. Pass that time's sightings if you already have them."""
        sightings = self._scene.sightings(time_s) if sightings is None else sightings
        frame = self._background.copy()
        self._light_signals(frame, time_s)
        earlier, self._drawings = self._drawings, {}
        for sighting in sightings:
            sprite = self._sprite(sighting, earlier.get(sighting.trip))
            if sprite is None:
                continue
            if sighting.hidden_by_props:
                sprite = Sprite(sprite.left, sprite.top, sprite.pixels.copy())
            for prop in sighting.hidden_by_props:
                sprite.erase_behind(self._scene.standing.sprites[prop])
            sprite.lay_over(frame)
        return frame

    def _sprite(self, sighting: Sighting, earlier: _Drawing | None) -> Sprite | None:
        camera, light = self._scene.camera, self._scene.light
        mesh, pose = mesh_of(sighting.vehicle), sighting.pose
        anchors = camera.project_posed(mesh.outline, pose)
        if earlier is not None:
            reused = (
                earlier.soft
                if earlier.pose == pose
                else self._stretch(earlier, anchors)
            )
            if reused is not None:
                self._drawings[sighting.trip] = earlier
                return reused
        body = draw_mesh(mesh, pose, camera, light)
        if body is None:
            return None
        body.weather(sighting.vehicle.look)
        sharp = with_shadow(body, mesh, pose, camera, light)
        soft = Sprite(sharp.left, sharp.top, _soften(sharp.pixels))
        self._drawings[sighting.trip] = _Drawing(pose, anchors, sharp, soft)
        return soft

    def _stretch(self, drawing: _Drawing, anchors: Floats) -> Sprite | None:
        camera = self._scene.camera
        left, top, right, bottom = drawing.sharp.bounds
        if left == 0 or top == 0 or right == camera.width or bottom == camera.height:
            return None
        # Half a pixel, because warpAffine counts from the centres of pixels.
        before = np.column_stack(
            [drawing.anchors - (left + 0.5, top + 0.5), np.ones(len(anchors))]
        )
        fit = np.linalg.solve(before.T @ before, before.T @ (anchors - 0.5))
        error_px = np.abs(before @ fit + 0.5 - anchors).max()
        if error_px > _STRETCH_TOLERANCE_PX or not 0.85 < fit[0, 0] < 1.12:
            return None
        width, height = right - left, bottom - top
        corners = (
            np.array([(0, 0, 1), (width, 0, 1), (0, height, 1), (width, height, 1)])
            @ fit
        )
        bounds = bounds_around(corners, 0, camera)
        if bounds is None:
            return None
        fit[2] -= bounds[:2]
        size = (bounds[2] - bounds[0], bounds[3] - bounds[1])
        return Sprite(*bounds[:2], cv2.warpAffine(drawing.sharp.pixels, fit.T, size))

    def _light_signals(self, frame: Picture, time_s: float) -> None:
        camera = self._scene.camera
        for phase, pose in signal_poses(self._scene.road):
            lamp = "green" if is_green(phase, time_s) else "red"
            place = pose.to_world(np.array([(0.14, 0.0, SIGNAL_LAMPS_M[lamp])]))
            depth_m = camera.homogeneous(place)[0, 2]
            if depth_m > 2 and (camera.position - place[0]) @ pose.rotation()[:, 0] > 0:
                centre = fixed_point(camera.project(place))[0].tolist()
                radius = round(0.1 * camera.focal_px / depth_m * (1 << SUBPIXEL_BITS))
                cv2.circle(
                    frame,
                    centre,
                    radius,
                    _LAMP_BGR[lamp],
                    -1,
                    cv2.LINE_AA,
                    SUBPIXEL_BITS,
                )


def _soften(picture: Picture) -> Picture:
    return cv2.GaussianBlur(picture, (3, 3), _SOFTNESS_PX)
