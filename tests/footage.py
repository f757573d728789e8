"""Small videos of painted boxes on a grey road, and a detector that finds the paint."""

import time
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np

import roadsight
from roadsight.records import Detections

WIDTH, HEIGHT, FPS = 320, 192, 15
RED, GREEN, BLUE = (30, 30, 220), (40, 190, 40), (220, 70, 20)
MIDDLE_LINE = {"name": "middle", "points": [[0.5, 1], [0.5, 0]]}
"""Crossed `forward` by going right."""


@dataclass
class Car:
    """Its middle is at the picture's middle at `crosses_s`."""

    crosses_s: float
    colour: tuple = RED
    lane: float = 0.6
    widths_a_second: float = 0.4

    def box(self, time_s):
        x = 0.5 + (time_s - self.crosses_s) * self.widths_a_second
        return np.array([x - 0.08, self.lane - 0.14, x + 0.08, self.lane])


@cache
def road():
    random = np.random.default_rng(1)
    blocks = random.integers(60, 170, (24, 40)).astype(np.uint8)
    grey = cv2.resize(blocks, (640, 384), interpolation=cv2.INTER_NEAREST)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


def picture(cars, time_s, size=(WIDTH, HEIGHT)):
    pixels = cv2.resize(road(), size, interpolation=cv2.INTER_AREA)
    for car in cars:
        corners = (car.box(time_s) * (size * 2)).round().astype(int).tolist()
        cv2.rectangle(pixels, corners[:2], np.subtract(corners[2:], 1), car.colour, -1)
    return pixels


def frames(cars, duration_s, fps=FPS, from_s=0, size=(WIDTH, HEIGHT)):
    for index in range(round(duration_s * fps)):
        yield picture(cars, from_s + index / fps, size)


def write(
    path,
    pictures,
    *,
    fps=FPS,
    times_s=None,
    codec="libx264",
    pixel_format="yuv420p",
    options=None,
    prepare=lambda container, stream: None,
    audio_first=False,
    container_options=None,
):
    pictures = list(pictures)
    path.parent.mkdir(parents=True, exist_ok=True)
    if options is None and codec == "libx264":
        options = {"preset": "ultrafast", "crf": "20", "g": str(FPS)}
    with av.open(path, "w", options=container_options or {}) as container:
        audio = container.add_stream("aac", rate=8000) if audio_first else None
        stream = container.add_stream(codec, rate=fps, options=options or {})
        stream.cctx.height, stream.cctx.width = pictures[0].shape[:2]
        stream.cctx.pix_fmt = pixel_format
        tick = Fraction(1, fps if times_s is None else 9000)
        stream.cctx.time_base = tick
        prepare(container, stream)
        if audio:
            samples = np.zeros((1, 8000 * len(pictures) // fps), np.float32)
            silence = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux([*audio.encode(silence), *audio.encode(None)])
        for index, pixels in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(pixels, "bgr24")
            frame.pts = index if times_s is None else round(times_s[index] / tick)
            frame.time_base = tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def clip(path, cars, duration_s, from_s=0):
    return write(path, frames(cars, duration_s, from_s=from_s))


def site(**camera):
    camera = {"id": "gate", "source": "unused", "lines": [MIDDLE_LINE]} | camera
    return roadsight.Site(cameras=[camera])


def stored(folder):
    with roadsight.open_store(folder) as store:
        return list(store.passages())


def recordings(folder):
    with roadsight.open_store(folder) as store:
        return store.recordings()


def crossing_times(folder):
    return sorted(each.time_s for one in stored(folder) for each in one.crossings)


def gaps(folder):
    return [span for each in recordings(folder) for span in each.coverage if span.gap]


class PaintDetector:
    id = "paint"
    delay_s = 0.0

    def __call__(self, frame, min_score):
        time.sleep(self.delay_s)
        pixels = frame.picture((frame.width, frame.height))
        blue, green, red = cv2.split(pixels)
        spread = cv2.max(cv2.max(blue, green), red) - cv2.min(cv2.min(blue, green), red)
        stats = cv2.connectedComponentsWithStats((spread > 90).astype(np.uint8))[2][1:]
        stats = stats[stats[:, 4] > 30].astype(float)
        xyxy = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])
        return Detections(xyxy, np.full(len(xyxy), 0.85), np.zeros(len(xyxy), int))
