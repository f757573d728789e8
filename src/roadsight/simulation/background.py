"""The empty scene's sky and ground, drawn once."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from roadsight.simulation.arrays import Floats, Indices, Picture
from roadsight.simulation.camera import Camera
from roadsight.simulation.light import HAZE_BGR, Light
from roadsight.simulation.paving import paving_of
from roadsight.simulation.props import Prop
from roadsight.simulation.roads import Road, routes_of
from roadsight.simulation.sprites import SUBPIXEL_BITS, fixed_point

_NOISE_PX = 256
_SUPERSAMPLING = 2
_CLEAR_SKY_BGR = np.array([226.0, 186.0, 148.0], np.float32)
_CLOUD_BGR = np.array([240.0, 236.0, 234.0], np.float32)

# The size of each layer of texture, and how much it shows on paving and on grass.
_GRAINS = (
    (0.035, 0.05, 0.13),
    (0.16, 0.025, 0.07),
    (0.9, 0.02, 0.05),
    (5.0, 0.03, 0.08),
)


def draw_background(
    road: Road,
    props: Sequence[Prop],
    camera: Camera,
    light: Light,
    random: np.random.Generator,
) -> Picture:
    """Sky and ground in BGR, with the props' shadows but not the props."""
    east, north, up = _rays(camera)
    reach = camera.position[2] / np.maximum(-up, 1e-3)
    offset_m = random.uniform(0, 100)
    x_m = camera.position[0] + east * reach + offset_m
    y_m = camera.position[1] + north * reach

    surfaces = _surfaces(road, camera, random)
    grass = surfaces[..., 3] / 255
    pixel_m = reach * np.sqrt(reach / camera.position[2]) / camera.focal_px
    brightness = np.full_like(grass, 0.9 + 0.14 * light.sunshine)
    for size_m, on_paving, on_grass in _GRAINS:
        # Texture finer than a pixel would only alias.
        contrast = (on_paving + (on_grass - on_paving) * grass) * np.minimum(
            size_m / pixel_m, 1
        )
        brightness += contrast * _noise_at(x_m / size_m, y_m / size_m)
    brightness += 0.03 * (1 - grass) * _noise_at(x_m / 22, y_m / 0.5)
    brightness *= 1 - 0.13 * _tyre_marks(road, camera)
    shade = light.shadow_opacity * _shadows(props, camera, light)
    dryness = grass * _noise_at(x_m / 2.7, y_m / 2.1) * 4

    haze = 1 - np.exp(-reach / light.visibility_m)
    channels = []
    for channel, (shade_share, straw) in enumerate(
        ((0.84, 0.3), (0.97, 0.4), (1.04, 1.3))
    ):
        lit = (
            (surfaces[..., channel] + dryness * straw)
            * brightness
            * (1 - shade * shade_share)
        )
        channels.append(lit + (float(HAZE_BGR[channel]) - lit) * haze)
    picture: Picture = cv2.merge(channels)
    horizon = int((up[:, 0] > 0).sum())
    if horizon:
        picture[:horizon] = _sky(
            east[:horizon], north[:horizon], up[:horizon], light, offset_m
        )
    return cv2.convertScaleAbs(picture)


def _rays(camera: Camera) -> list[Floats]:
    """The east, north and up parts of each pixel's ray, per metre of depth."""
    columns = np.arange(camera.width, dtype=np.float32)[None, :] + 0.5
    rows = np.arange(camera.height, dtype=np.float32)[:, None] + 0.5
    inverse = np.linalg.inv(camera.matrix).astype(np.float32)
    return [across * columns + (down * rows + ahead) for across, down, ahead in inverse]


@cache
def _noise() -> Floats:
    coarse = np.random.default_rng(0).normal(size=(_NOISE_PX, _NOISE_PX))
    return coarse.astype(np.float32)


def _noise_at(columns: Floats, rows: Floats) -> Floats:
    # Wrapping here is much quicker than leaving it to remap.
    wrapped = [at - np.floor(at / _NOISE_PX) * _NOISE_PX for at in (columns, rows)]
    noise: Picture = cv2.remap(
        _noise(), wrapped[0], wrapped[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP
    )
    return noise


def _corners(camera: Camera, ground: Floats, scale: float = 1.0) -> Indices:
    points = np.column_stack([ground[:, :2], np.zeros(len(ground))])
    return fixed_point(camera.project_polygon(points) * scale)


def _surfaces(road: Road, camera: Camera, random: np.random.Generator) -> Floats:
    """Flat colours, with a fourth channel that is 255 on grass."""
    grass = (
        random.uniform(66, 76),
        random.uniform(110, 120),
        random.uniform(94, 110),
        255.0,
    )
    height, width = camera.height * _SUPERSAMPLING, camera.width * _SUPERSAMPLING
    canvas = np.empty((height, width, 4), np.uint8)
    cv2.rectangle(canvas, (0, 0), (width, height), grass, cv2.FILLED)
    for patch in paving_of(road, random):
        corners = _corners(camera, patch.points, _SUPERSAMPLING)
        if len(corners):
            colour = grass if patch.bgr is None else (*patch.bgr, 0.0)
            cv2.fillPoly(canvas, [corners], colour, cv2.LINE_8, SUBPIXEL_BITS)
    flat = cv2.resize(
        canvas, (camera.width, camera.height), interpolation=cv2.INTER_AREA
    )
    return flat.astype(np.float32)


def _tyre_marks(road: Road, camera: Camera) -> Floats:
    marks = np.zeros((camera.height // 4 + 1, camera.width // 4 + 1), np.uint8)
    for route in routes_of(road):
        if "cycle" in route.entry_lane:
            continue
        leftward = np.gradient(route.points, axis=0)[:, ::-1] * (-1, 1)
        leftward /= np.linalg.norm(leftward, axis=1, keepdims=True)
        for wheel_m in (-0.82, 0.82):
            left, right = (
                route.points + leftward * (wheel_m + edge) for edge in (0.25, -0.25)
            )
            corners = _corners(camera, np.vstack([left, right[::-1]]), 1 / 4)
            if len(corners):
                depth = 110 if route.turn_speed_mps else 200
                cv2.fillPoly(marks, [corners], depth, cv2.LINE_8, SUBPIXEL_BITS)
    soft = cv2.resize(
        cv2.GaussianBlur(marks, (0, 0), camera.width / 700), None, fx=4, fy=4
    )
    return soft[: camera.height, : camera.width].astype(np.float32) / 255


def _shadows(props: Sequence[Prop], camera: Camera, light: Light) -> Floats:
    shadows = np.zeros((camera.height, camera.width), np.uint8)
    for prop in props:
        for points in prop.shadows(light):
            hull: Picture = cv2.convexHull(points[:, :2].astype(np.float32))[:, 0]
            corners = _corners(camera, hull)
            if len(corners):
                cv2.fillConvexPoly(shadows, corners, 255, cv2.LINE_8, SUBPIXEL_BITS)
    return (
        cv2.GaussianBlur(shadows, (0, 0), camera.width / 600).astype(np.float32) / 255
    )


def _sky(
    east: Floats, north: Floats, up: Floats, light: Light, offset: float
) -> Floats:
    height = up + 0.07
    billows = sum(
        _noise_at(east / height * scale + offset, north / height * scale) / scale**0.8
        for scale in (0.9, 2.1, 4.7, 11.0)
    )
    cloud = np.clip(billows * 0.5 + 1.3 * (1 - light.sunshine), 0, 1)[..., None]
    blueness = np.minimum(up * 7 + 0.15, 1)[..., None]
    clear = HAZE_BGR + (_CLEAR_SKY_BGR - HAZE_BGR) * blueness
    sky: Floats = clear + (_CLOUD_BGR - clear) * cloud * blueness
    return sky
