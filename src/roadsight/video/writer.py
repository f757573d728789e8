"""Writes H.264 in MP4, as browsers play it."""

from contextlib import suppress
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2

from roadsight.records import Array

TIME_BASE = Fraction(1, 90_000)


class VideoWriter:
    def __init__(
        self,
        path: Path,
        width: int,
        height: int,
        fps: float,
        *,
        start: datetime | None = None,
        preset: str = "veryfast",
        crf: int = 23,
    ) -> None:
        self._container = av.open(path, "w", options={"movflags": "+faststart"})
        if start is not None:
            self._container.metadata["creation_time"] = start.astimezone(UTC).strftime(
                "%Y-%m-%dT%H:%M:%S.%fZ"
            )
        self._stream = self._container.add_stream(
            "libx264",
            rate=Fraction(fps).limit_denominator(1001),
            options={"preset": preset, "crf": str(crf)},
        )
        # 4:2:0, the only layout that every browser plays, needs even sides.
        self._size = (width + width % 2, height + height % 2)
        self._stream.cctx.width, self._stream.cctx.height = self._size
        self._stream.cctx.pix_fmt = "yuv420p"
        self._stream.cctx.time_base = TIME_BASE
        self._stream.cctx.colorspace = 6  # BT.601, as OpenCV converts
        self._stream.cctx.thread_type = "AUTO"
        self._frame_ticks = round(1 / (fps * TIME_BASE))
        self._last_pts = -self._frame_ticks

    def write(self, picture: Array, time_s: float | None = None) -> None:
        """With no time, the picture follows the last by one frame."""
        if picture.shape[1::-1] != self._size:
            picture = cv2.resize(picture, self._size)
        planes: Array = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
        frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        if time_s is None:
            self._last_pts += self._frame_ticks
        else:
            self._last_pts = max(round(time_s / TIME_BASE), self._last_pts + 1)
        frame.pts, frame.time_base = self._last_pts, TIME_BASE
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        self._container.mux(self._stream.encode(None))
        self._container.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self.close()
            return
        # After a failed write, finishing the file fails too, and would hide the cause.
        with suppress(av.FFmpegError):
            self._container.close()
