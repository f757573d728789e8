"""A moment of footage, from which a scaled picture or a crop is taken on demand."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import cast

import av
import cv2
import numpy as np

from roadsight.records import Array

Region = tuple[int, int, int, int]
"""Left, top, right and bottom, in whole pixels of the frame."""

BLANK = (114, 114, 114)


class Frame(ABC):
    """Upright and with square pixels, as a player shows it."""

    time_s: float
    width: int
    height: int
    skipped_s: Sequence[float] = ()
    """The times of the frames just before it that were not decoded."""

    @abstractmethod
    def picture(self, size: tuple[int, int], region: Region | None = None) -> Array:
        """The region, or the whole frame, as a new BGR picture of (width, height)."""

    def fitted(self, max_side: int, region: Region | None = None) -> Array:
        """At full resolution, unless that has a side over `max_side`."""
        left, top, right, bottom = region or (0, 0, self.width, self.height)
        width, height = right - left, bottom - top
        scale = min(1, max_side / max(width, height))
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        return self.picture(size, region)

    def thumbnail(self, size: tuple[int, int]) -> Array:
        """The whole frame in grey."""
        return cv2.cvtColor(self.picture(size), cv2.COLOR_BGR2GRAY)


class StillFrame(Frame):
    def __init__(self, bgr: Array, time_s: float = 0) -> None:
        self._bgr = _Pyramid(bgr)
        self.time_s = time_s
        self.height, self.width = bgr.shape[:2]

    def picture(self, size: tuple[int, int], region: Region | None = None) -> Array:
        return self._bgr.scaled(size, _as_fractions(self, region))


class VideoFrame(Frame):
    """Scales the YUV planes before converting colour, so that no full-size BGR picture
    is ever made, and a frame that is never looked at costs nothing."""

    def __init__(
        self,
        decoded: av.VideoFrame,
        time_s: float,
        pixel_aspect: float,
        quarter_turns: int = 0,
    ) -> None:
        """`quarter_turns` are the container's, for a frame that states none itself."""
        self._stated_turns = quarter_turns
        self._decoded = decoded
        self._pixel_aspect = pixel_aspect
        self.time_s = time_s

    @cached_property
    def _quarter_turns(self) -> int:
        return round(self._decoded.rotation / 90) % 4 or self._stated_turns

    @cached_property
    def _size(self) -> tuple[int, int]:
        size = (round(self._decoded.width * self._pixel_aspect), self._decoded.height)
        return size[::-1] if self._quarter_turns % 2 else size

    @property
    def width(self) -> int:  # type: ignore[override]
        return self._size[0]

    @property
    def height(self) -> int:  # type: ignore[override]
        return self._size[1]

    @cached_property
    def _yuv(self) -> av.VideoFrame:
        if self._decoded.format.name in ("yuv420p", "yuvj420p", "yuv422p", "yuvj422p"):
            return self._decoded
        return self._decoded.reformat(
            format="yuv420p", dst_colorspace="ITU601", dst_color_range="MPEG"
        )

    @cached_property
    def _planes(self) -> list[_Pyramid]:
        planes = []
        for plane in self._yuv.planes:
            rows = np.frombuffer(cast(bytes, plane), np.uint8).reshape(plane.height, -1)
            # The two fields are of different moments, so one is left out.
            pixels: Array = rows[
                :: 2 if self._decoded.interlaced_frame else 1, : plane.width
            ]
            if self._quarter_turns:
                pixels = cv2.rotate(pixels, 3 - self._quarter_turns)
            planes.append(_Pyramid(pixels))
        return planes

    def picture(self, size: tuple[int, int], region: Region | None = None) -> Array:
        fractions = _as_fractions(self, region)
        yuv = cv2.merge([plane.scaled(size, fractions) for plane in self._planes])
        frame = self._yuv
        full_range = frame.color_range == 2 or frame.format.name.startswith("yuvj")
        return cv2.transform(yuv, _yuv_to_bgr(frame.colorspace, full_range))

    def thumbnail(self, size: tuple[int, int]) -> Array:
        return self._planes[0].scaled(size, None)


class MaskedFrame(Frame):
    """Blanks polygons, given in fractions, in every picture taken from a frame."""

    def __init__(self, frame: Frame, polygons: Sequence[Array]) -> None:
        self._frame = frame
        self._polygons = polygons
        self.time_s, self.width, self.height = frame.time_s, frame.width, frame.height

    def picture(self, size: tuple[int, int], region: Region | None = None) -> Array:
        return self._blanked(self._frame.picture(size, region), region)

    def thumbnail(self, size: tuple[int, int]) -> Array:
        return self._blanked(self._frame.thumbnail(size), None)

    def _blanked(self, picture: Array, region: Region | None) -> Array:
        left, top, right, bottom = _as_fractions(self, region) or (0, 0, 1, 1)
        scale = np.divide(picture.shape[1::-1], [right - left, bottom - top])
        for polygon in self._polygons:
            outline = ((polygon - [left, top]) * scale).round().astype(np.int32)
            cv2.fillPoly(picture, [outline], BLANK)
            # Scaling smears what lies just inside the outline over it.
            cv2.polylines(picture, [outline], True, BLANK, 2)
        return picture


def masked(frame: Frame, polygons: Sequence[Sequence[Sequence[float]]]) -> Frame:
    return MaskedFrame(frame, list(map(np.array, polygons))) if polygons else frame


@dataclass
class _Pyramid:
    """Shrinks by halving and then interpolating: as smooth as averaging areas, and
    several times faster."""

    pixels: Array

    @cached_property
    def _half(self) -> _Pyramid:
        height, width = self.pixels.shape[:2]
        return _Pyramid(cv2.resize(self.pixels, (width // 2, height // 2)))

    def scaled(self, size: tuple[int, int], fractions: Sequence[float] | None) -> Array:
        height, width = self.pixels.shape[:2]
        left, top, right, bottom = fractions or (0, 0, 1, 1)
        if (right - left) * width >= 2 * size[0] and (
            bottom - top
        ) * height >= 2 * size[1]:
            return self._half.scaled(size, fractions)
        x, y = min(round(left * width), width - 1), min(round(top * height), height - 1)
        rows = slice(y, max(round(bottom * height), y + 1))
        columns = slice(x, max(round(right * width), x + 1))
        return cv2.resize(self.pixels[rows, columns], size)


def _as_fractions(frame: Frame, region: Region | None) -> Sequence[float] | None:
    sides = (frame.width, frame.height) * 2
    return region and [edge / side for edge, side in zip(region, sides, strict=True)]


@cache
def _yuv_to_bgr(colorspace: int, full_range: bool) -> Array:
    """A 3x4 affine map. `colorspace` is FFmpeg's code: 1 is BT.709, 9 is BT.2020."""
    kr, kb = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593)}.get(colorspace, (0.299, 0.114))
    kg = 1 - kr - kb
    matrix = np.array(
        [
            [1, 2 * (1 - kb), 0],
            [1, -2 * kb * (1 - kb) / kg, -2 * kr * (1 - kr) / kg],
            [1, 0, 2 * (1 - kr)],
        ]
    )
    if not full_range:
        matrix *= [255 / 219, 255 / 224, 255 / 224]
    zero = [0 if full_range else 16, 128, 128]
    return np.column_stack([matrix, -matrix @ zero])
