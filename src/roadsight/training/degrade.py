"""Makes clean pictures look as road cameras see them."""

import string
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from roadsight.files import decode_jpeg, encode_jpeg
from roadsight.records import Array


def relit(picture: Array, random: Generator) -> Array:
    """Other paint, exposure, haze and lamp colour. Not for nets that name colours."""
    if random.random() < 0.25:
        picture = np.ascontiguousarray(picture[..., random.permutation(3)])
    saturation = 0.0 if random.random() < 0.08 else random.uniform(0.4, 1.4)
    grey = np.tile([0.114, 0.587, 0.299], (3, 1))
    picture = cv2.transform(picture, saturation * np.eye(3) + (1 - saturation) * grey)
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(random.normal(0, 0.3))
    gain = np.exp(random.normal(0, 0.2) + random.normal(0, 0.05, 3))
    if random.random() < 0.18:
        gain *= random.uniform(0.3, 0.8) * np.array([random.uniform(0.5, 1), 0.9, 1.1])
    haze = random.uniform(0, 0.45) if random.random() < 0.2 else 0.0
    curve = (levels * gain * (1 - haze) + haze * random.uniform(0.4, 0.9)).clip(0, 1)
    return cv2.LUT(picture, (255 * curve).astype(np.uint8).reshape(256, 1, 3))


def degraded(picture: Array, random: Generator, max_shrink: float = 2.5) -> Array:
    """Blurred, noisy and compressed, at a lower resolution and enlarged again."""
    height, width = picture.shape[:2]
    if random.random() < 0.15:
        streak = np.zeros((7, 11), np.float32)
        x, y = int(random.integers(-5, 6)), int(random.integers(-3, 4))
        cv2.line(streak, (5 - x, 3 - y), (5 + x, 3 + y), 1)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    if random.random() < 0.45:
        shrink = 1 / random.uniform(1.1, max_shrink)
        picture = cv2.resize(
            picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA
        )
    if random.random() < 0.15:
        noise = random.standard_normal(picture.shape[:2], np.float32)[..., None]
        picture = (
            (picture + noise * random.uniform(2, 12)).clip(0, 255).astype(np.uint8)
        )
    if random.random() < 0.5:
        picture = decode_jpeg(encode_jpeg(picture, int(random.integers(18, 85))))
    return cv2.resize(picture, (width, height))


def draw_clutter(picture: Array, random: Generator) -> None:
    """Captions, signs, arrows, poles and lamps: what detectors take for vehicles."""
    height, width = picture.shape[:2]
    for _ in range(random.poisson(0.9)):
        x, y = int(random.integers(-20, width)), int(random.integers(height))
        across, down = (int(each) for each in random.integers(8, 50, 2))
        colour = random.integers(0, 256, 3).tolist()
        ink = (255, 255, 255) if random.random() < 0.6 else colour[::-1]
        kind = random.integers(7)
        if kind == 0:
            cv2.rectangle(
                picture, (x - 3, y - down // 2), (x + across, y + 8), colour, -1
            )
        if kind <= 2:
            letters = list(string.ascii_letters + string.digits * 4 + " :/-" * 4)
            text = "".join(
                random.choice(letters, random.integers(2, 16 if kind else 5))
            )
            font, size = (
                int(random.integers(5)),
                random.uniform(0.35, 1.1 if kind else 0.5),
            )
            cv2.putText(
                picture, text, (x, y), font, size, ink, int(random.integers(1, 3))
            )
        elif kind == 3:
            tip = (x + across - 30, y + 2 * down - 60)
            cv2.arrowedLine(
                picture, (x, y), tip, ink, int(random.integers(2, 9)), tipLength=0.4
            )
        elif kind == 4:
            cv2.circle(picture, (x, y), down // 3, colour, -1, cv2.LINE_AA)
            cv2.circle(picture, (x, y), down // 3, ink, 2, cv2.LINE_AA)
        elif kind == 5:
            top = (x + across - 30, y - 8 * down)
            cv2.line(picture, (x, y), top, [colour[0]] * 3, int(random.integers(1, 6)))
        else:
            add_glare(picture, (x, y), down / 2.5 + 4)


def add_glare(
    picture: Array,
    centre: Sequence[float] | Array,
    radius_px: float,
    bgr: Sequence[float] = (200, 240, 255),
    stretch: float = 1,
) -> None:
    """A lamp's bloom; with `stretch`, its streak on a wet road."""
    reach = 2.5 * radius_px * np.array([1, stretch])
    size = picture.shape[1::-1]
    left, top = (np.array(centre) - reach).clip(0, size).astype(int)
    right, bottom = (np.array(centre) + reach).clip(0, size).astype(int)
    if right > left and bottom > top:
        across = np.exp(-(((np.arange(left, right) - centre[0]) / radius_px) ** 2))
        down = (np.arange(top, bottom) - centre[1]) / radius_px / stretch
        bloom = np.outer(1.5 * np.exp(-(down**2)), across).astype(np.float32)
        glow = cv2.merge([cv2.convertScaleAbs(bloom, alpha=each) for each in bgr])
        lit = picture[top:bottom, left:right]
        lit[:] = cv2.add(lit, glow)
