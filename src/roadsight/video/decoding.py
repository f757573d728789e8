"""Decodes an open container into sound, timed frames."""

import os
from collections.abc import Iterator
from contextlib import suppress

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition
from av.video.stream import VideoStream

from roadsight.errors import InputError
from roadsight.video.clock import Clock
from roadsight.video.footage import Loss
from roadsight.video.frame import Frame, VideoFrame

MAX_SIDE_PX = 8192
_TEXT_ART_CODECS = ("ansi", "bintext", "idf", "xbin")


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


class Decoder:
    """Gives no frame before the first keyframe, nor between damage and the next one:
    those decode without complaint, but grey or smeared."""

    def __init__(self, container: InputContainer, name: str) -> None:
        self._container = container
        self._name = name
        self._stream = video_stream(container, name)
        # The detector needs the other cores, and each thread holds frames in memory.
        self._stream.cctx.thread_type = "AUTO"
        self._stream.cctx.thread_count = min(4, max(1, (os.cpu_count() or 1) // 2))
        self._losses: list[Loss] = []
        self._is_raw = is_raw(container)
        self._hidden_keyframe = False
        self.packets = 0
        self.last_stamp: float | None = None
        """Of the last frame given, as the stream counts."""
        self.first_offset_s = 0.0
        """Of the first frame given, from the stream's stated start."""

    @property
    def stated_packets(self) -> int:
        return self._stream.frames

    def seek(self, offset_s: float) -> None:
        """A stream that cannot seek stays at its start."""
        stream = self._stream
        with suppress(av.FFmpegError):
            ticks = round(offset_s / float(stream.time_base or 1))
            self._container.seek((stream.start_time or 0) + ticks, stream=stream)

    def frames(
        self,
        clock: Clock,
        *,
        from_first_frame: bool = False,
        after: float | None = None,
    ) -> Iterator[Frame | Loss]:
        """Times count from the stream's stated start, or `from_first_frame`. Frames
        stamped up to `after` were seen before, and are left out."""
        stream = self._stream
        rate = stream.guessed_rate if self._is_raw else stream.average_rate
        origin = None if from_first_frame else self._seconds(stream.start_time)
        pixel_aspect = float(stream.sample_aspect_ratio or 1)
        if not 0.2 < pixel_aspect < 5:
            pixel_aspect = 1
        stamped = self._stamped(after)
        for time_s, decoded in clock.timed(
            stamped, float(rate or stream.guessed_rate or 0), origin
        ):
            yield from self._take_losses()
            yield VideoFrame(decoded, time_s, pixel_aspect)
        yield from self._take_losses()

    def _lose(self, cause: str, lasting: bool = True) -> None:
        self._losses.append(Loss(f"{self._name}: {cause}", lasting))

    def _take_losses(self) -> Iterator[Loss]:
        if self._losses:
            yield self._losses[0]
            self._losses.clear()

    def _seconds(self, ticks: int | None) -> float | None:
        time_base = self._stream.time_base
        return None if ticks is None or not time_base else ticks * float(time_base)

    def _stamped(
        self, after: float | None
    ) -> Iterator[tuple[float | None, av.VideoFrame]]:
        sound = False
        for decoded in self._decoded():
            if decoded is None or decoded.is_corrupt or decoded.decode_error_flags:
                if sound:
                    self._lose("damaged; frames up to the next keyframe are lost")
                sound = self._hidden_keyframe = False
                continue
            sound = sound or decoded.key_frame or self._hidden_keyframe
            stamp = (
                None if self._is_raw else self._seconds(decoded.best_effort_timestamp)
            )
            if sound and not (
                after is not None and stamp is not None and 0 <= after - stamp < 120
            ):
                if self.last_stamp is None and stamp is not None:
                    origin = self._seconds(self._stream.start_time) or 0
                    self.first_offset_s = stamp - origin
                self.last_stamp = stamp
                yield stamp, decoded

    def _decoded(self) -> Iterator[av.VideoFrame | None]:
        """None stands for a packet that is damaged."""
        try:
            for packet in self._container.demux(self._stream):
                if not packet.size:
                    continue
                self.packets += 1
                # A trimmed MP4 decodes from a keyframe that it never shows.
                self._hidden_keyframe |= packet.is_keyframe and packet.is_discard
                try:
                    if packet.is_corrupt:
                        yield None
                    yield from self._stream.decode(packet)
                except av.FFmpegError:
                    yield None
        except (av.FFmpegError, IndexError) as error:
            silent = isinstance(error, av.ExitError | TimeoutError)
            reason = getattr(error, "strerror", "a new stream appeared")
            cause = "went silent" if silent else f"reading stopped: {reason}"
            self._lose(cause, lasting=not (silent or isinstance(error, OSError)))
        try:
            yield from self._stream.decode(None)
        except av.FFmpegError:
            yield None
