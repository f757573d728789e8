"""Night, weather and failing sensors, which the public sets have too little of."""

import cv2
import numpy as np
from numpy.random import Generator

from roadsight.records import Array
from roadsight.training.degrade import add_glare

_LIGHTS_BGR = ((255, 255, 255), (190, 235, 255), (60, 170, 255), (40, 40, 255))
"""Headlamps, street lamps and tail lamps."""


def weathered(picture: Array, xyxy: Array, random: Generator) -> Array:
    """`xyxy` are its vehicles, which get lamps at night."""
    if random.random() < 0.13:
        picture = _at_night(picture, xyxy, random)
    if random.random() < 0.1:
        picture = _out_of_focus(picture, random)
    for change in (_in_fog, _in_rain, _noisy, _washed_out, _rippled):
        if random.random() < 0.045:
            picture = change(picture, random)
    return picture


def _patches(picture: Array, low: float, high: float, random: Generator) -> Array:
    """(H, W) float32 that varies smoothly between the two."""
    cells = random.uniform(low, high, random.integers(2, 12, 2)).astype(np.float32)
    return cv2.resize(cells, picture.shape[1::-1])


def _at_night(picture: Array, xyxy: Array, random: Generator) -> Array:
    light = _patches(picture, 0.15, random.uniform(0.4, 1.4), random)
    tint = np.array([random.uniform(0.45, 1.1), random.uniform(0.8, 1), 1], np.float32)
    gains = cv2.merge([light * each for each in tint])
    picture = cv2.multiply(picture, gains, dtype=cv2.CV_8U)
    wet, dazzle = random.random() < 0.5, random.uniform(0.04, 0.13)
    corner = np.array(picture.shape[1::-1])
    lamps: list[tuple[Array, float, Array]] = [
        (random.random(2) * corner, random.uniform(2, 14), np.array(bgr))
        for bgr in random.choice(_LIGHTS_BGR, random.poisson(picture.size / 90_000))
    ]
    for left, top, right, bottom in xyxy[random.random(len(xyxy)) < 0.7][:20]:
        bgr = np.array(_LIGHTS_BGR[int(random.choice([0, 1, 3]))])
        y = top + (bottom - top) * random.uniform(0.6, 0.8)
        first = random.uniform(0.08, 0.25)
        shares = np.array([first, random.uniform(0.4, 1 - first)])
        radius_px = 0.8 + dazzle * min(right - left, bottom - top, 110)
        for share in shares if random.random() < 0.5 else 1 - shares:
            lamps.append((np.array([left + share * (right - left), y]), radius_px, bgr))
    for centre, radius_px, bgr in lamps:
        add_glare(picture, centre, radius_px, bgr.tolist())
        if wet:
            stretch = random.uniform(2, 5)
            below = centre + np.array([0, radius_px * (3 + stretch)])
            add_glare(picture, below, 1.3 * radius_px, (0.45 * bgr).tolist(), stretch)
    return picture


def _in_fog(picture: Array, random: Generator) -> Array:
    fog = _patches(picture, random.uniform(0.1, 0.6), 0.85, random)
    white = np.full_like(picture, random.integers(140, 245))
    return cv2.blendLinear(picture, white, 1 - fog, fog)


def _in_rain(picture: Array, random: Generator) -> Array:
    """Streaks of rain or snow."""
    count = int(picture.size * random.uniform(0.0002, 0.002))
    starts = random.random((count, 1, 2)) * picture.shape[1::-1]
    fall = np.array([[0, 0], [random.uniform(-9, 9), random.uniform(2, 22)]])
    streaks = np.zeros_like(picture)
    lines = list((starts + fall * random.random((count, 1, 1))).astype(np.int32))
    level = [int(random.integers(70, 256))] * 3
    cv2.polylines(streaks, lines, False, level, int(random.integers(1, 3)))
    veil = random.uniform(0, 0.35)
    return cv2.addWeighted(picture, 1 - veil, cv2.blur(streaks, (3, 3)), 1, 230 * veil)


def _out_of_focus(picture: Array, random: Generator) -> Array:
    """Or shaken."""
    kernel = np.zeros((15, 15), np.float32)
    if random.random() < 0.5:
        cv2.circle(kernel, (7, 7), int(random.integers(1, 5)), 1, -1)
    else:
        x, y = random.integers(-7, 8, 2).tolist()
        cv2.line(kernel, (7 - x, 7 - y), (7 + x, 7 + y), 1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def _noisy(picture: Array, random: Generator) -> Array:
    noise = random.integers(-128, 128, picture.shape, np.int8)
    if random.random() < 0.3:
        stuck = random.integers(
            0, picture.size, int(picture.size * random.uniform(0, 0.08))
        )
        picture = picture.copy()
        picture.ravel()[stuck] = 255 * (stuck % 2)
        return picture
    return cv2.addWeighted(
        picture, 1, noise, random.uniform(0.1, 0.6), 0, dtype=cv2.CV_8U
    )


def _washed_out(picture: Array, random: Generator) -> Array:
    contrast = random.uniform(0.18, 0.8)
    level = random.uniform(50, 230) * (1 - contrast)
    return cv2.convertScaleAbs(picture, alpha=contrast, beta=level)


def _rippled(picture: Array, random: Generator) -> Array:
    """As through a wet pane, or hot air."""
    height, width = picture.shape[:2]
    cell_px = int(random.integers(2, 14))
    coarse = random.standard_normal(
        (height // cell_px, width // cell_px, 2), np.float32
    )
    shifts = cv2.resize(coarse * random.uniform(0.5, 2), (width, height))
    xs, ys = cv2.split(shifts)
    xs += np.arange(width)
    ys += np.arange(height)[:, None]
    return cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
