"""Footage as it is stored or sent: compressed packets, and how to play them."""

import math
import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from roadsight.errors import InputError
from roadsight.video.footage import Loss

MAX_SIDE_PX = 8192
_TEXT_ART_CODECS = ("ansi", "bintext", "idf", "xbin")


@dataclass(frozen=True, slots=True)
class Showing:
    """How one file's or connection's pictures are timed and shaped."""

    name: str
    tick_s: float
    """The unit of its stamps; 0 where they are not to be trusted."""
    stated_rate: float
    origin: float | None
    """The stamp at which it starts, or None to start at its first frame."""
    pixel_aspect: float
    quarter_turns: int
    overlap_s: float = 0
    """As in FileFootage."""

    def stamp(self, ticks: int | None) -> float | None:
        return None if ticks is None or not self.tick_s else ticks * self.tick_s


@dataclass(frozen=True, slots=True)
class Opening:
    """The packets that follow are for this decoder."""

    context: VideoCodecContext
    showing: Showing


@dataclass(frozen=True, slots=True)
class Closing:
    """The end of a file or connection. One that cannot be opened gives this alone."""

    name: str
    failure: Loss | None = None
    stated_s: float = 0
    least_s: float = 0
    """If its frames end before this, it was cut off."""
    overlap_s: float = 0


type Packet = av.Packet[Any]
type Coded = Opening | Packet | Closing


def video_stream(container: InputContainer, name: str) -> VideoStream:
    """The largest picture stream. FFmpeg counts album covers and text files as such."""
    streams = [
        stream
        for stream in container.streams.video
        if stream.cctx is not None
        and not stream.disposition & Disposition.attached_pic
        and stream.cctx.name not in _TEXT_ART_CODECS
    ]
    if not streams:
        raise InputError(f"{name}: holds no video that can be decoded")
    stream = max(streams, key=lambda each: each.cctx.width * each.cctx.height)
    if max(stream.cctx.width, stream.cctx.height) > MAX_SIDE_PX:
        size = f"{stream.cctx.width}x{stream.cctx.height}"
        raise InputError(
            f"{name}: {size} is over the limit of {MAX_SIDE_PX} pixels a side"
        )
    return stream


def is_raw(container: InputContainer) -> bool:
    """A bare stream, such as .h264, whose only times are those that FFmpeg makes up."""
    return bool(container.format.flags & Flags.no_timestamps.value)


class Demuxer:
    """Reads an open container's video, and decodes none of it."""

    def __init__(self, container: InputContainer, name: str) -> None:
        self._container = container
        self._name = name
        self.stream = video_stream(container, name)
        # The detector needs the other cores, and each thread holds frames in memory.
        self.stream.cctx.thread_type = "AUTO"
        self.stream.cctx.thread_count = min(4, max(1, (os.cpu_count() or 1) // 2))
        self.count = 0
        self.failure: Loss | None = None
        """Why the packets stopped early."""

    def opening(self, from_first_frame: bool, overlap_s: float = 0) -> Opening:
        """Times count from the stream's stated start, or `from_first_frame`."""
        stream, raw = self.stream, is_raw(self._container)
        tick_s = 0 if raw else float(stream.time_base or 0)
        start = None if from_first_frame else stream.start_time
        pixel_aspect = float(stream.sample_aspect_ratio or 1)
        showing = Showing(
            self._name,
            tick_s,
            float((not raw and stream.average_rate) or stream.guessed_rate or 0),
            None if start is None else start * tick_s,
            pixel_aspect if 0.2 < pixel_aspect < 5 else 1,
            _quarter_turns(stream.cctx),
            overlap_s,
        )
        return Opening(stream.cctx, showing)

    def packets(self) -> Iterator[Packet]:
        try:
            for packet in self._container.demux(self.stream):
                if packet.size:
                    self.count += 1
                    yield packet
        except (av.FFmpegError, IndexError) as error:
            silent = isinstance(error, av.ExitError | TimeoutError)
            reason = getattr(error, "strerror", "a new stream appeared")
            cause = "went silent" if silent else f"reading stopped: {reason}"
            lasting = not (silent or isinstance(error, OSError))
            self.failure = Loss(f"{self._name}: {cause}", lasting)


def _quarter_turns(context: VideoCodecContext) -> int:
    matrix = context.coded_side_data.get("display_matrix")
    if not matrix:
        return 0
    cosine, sine = struct.unpack_from("2i", matrix)
    return round(-math.degrees(math.atan2(sine, cosine)) / 90) % 4
