"""Footage as plain data, to be decoded on another machine into the same frames."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self, cast

import av
from av.video.codeccontext import VideoCodecContext

from roadsight.errors import InputError
from roadsight.files import MAX_PICTURE_BYTES, read_bytes
from roadsight.video.clock import Clock
from roadsight.video.decoding import Hidden, Mark
from roadsight.video.footage import Loss
from roadsight.video.packets import (
    MAX_SIDE_PX,
    Closing,
    Coded,
    Opening,
    Packet,
    Showing,
)
from roadsight.video.stills import StillFootage

_MAX_PACKETS = 60
_MAX_BYTES = 400_000


@dataclass(frozen=True, slots=True)
class Codec:
    """What the container told the decoder."""

    name: str
    extradata: bytes
    width: int
    height: int
    pixel_format: str | None
    tag: bytes
    bits_per_coded_sample: int
    colorspace: int
    color_range: int
    field_order: int
    reorder_depth: int

    @classmethod
    def of(cls, context: VideoCodecContext) -> Self:
        return cls(
            context.name,
            context.extradata or b"",
            context.width,
            context.height,
            context.pix_fmt,
            context.codec_tag.encode("latin-1"),
            context.bits_per_coded_sample,
            context.colorspace,
            context.color_range,
            context.field_order,
            context.reorder_depth,
        )

    def decoder(self) -> VideoCodecContext:
        """On one thread: a machine that decodes for many cameras has no idle core."""
        context = av.CodecContext.create(self.name, "r")
        if context.type != "video" or max(self.width, self.height) > MAX_SIDE_PX:
            raise InputError(f"{self.name}: no video of {MAX_SIDE_PX} pixels or less")
        context = cast(VideoCodecContext, context)
        context.extradata = self.extradata or None
        context.width, context.height = self.width, self.height
        if self.pixel_format:
            context.pix_fmt = self.pixel_format
        context.codec_tag = self.tag
        context.bits_per_coded_sample = self.bits_per_coded_sample
        context.colorspace, context.color_range = self.colorspace, self.color_range
        context.field_order = self.field_order
        context.reorder_depth = self.reorder_depth
        context.thread_count, context.copy_opaque = 1, True
        return context


@dataclass(frozen=True, slots=True)
class PlainPacket:
    data: bytes
    pts: int | None
    dts: int | None
    keyframe: bool
    corrupt: bool
    hidden: bool

    @classmethod
    def of(cls, packet: Packet) -> Self:
        flags = packet.is_keyframe, packet.is_corrupt, packet.is_discard
        return cls(bytes(packet), packet.pts, packet.dts, *flags)

    def packet(self, mark: Mark | None) -> Packet:
        packet = av.Packet(self.data)
        packet.pts, packet.dts = self.pts, self.dts
        packet.is_keyframe, packet.is_corrupt = self.keyframe, self.corrupt
        if self.hidden or mark:
            packet.opaque = Hidden() if self.hidden else mark
        return packet


@dataclass(frozen=True, slots=True)
class Still:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Chunk:
    """Packets and perhaps a closing; or a still; or a loss."""

    time_s: float = 0
    codec: Codec | None = None
    """Like `showing`, only where it begins with a keyframe or with its file."""
    showing: Showing | None = None
    packets: tuple[PlainPacket, ...] = ()
    closing: Closing | None = None
    still: Still | None = None
    loss: Loss | None = None


def video_chunks(
    coded: Iterable[Coded], length_s: float, clock: Clock | None = None
) -> Iterator[Chunk]:
    """Cut by content alone, so that a file gives the same chunks every time. `clock`
    tells the time of the packet last read."""
    parameters: tuple[Codec, Showing] | None = None
    packets: list[PlainPacket] = []
    opens, size, time_s, cut_at = False, 0, 0.0, 0.0

    def cut(closing: Closing | None = None) -> Chunk:
        nonlocal packets, opens, size
        entry = opens or (packets and packets[0].keyframe)
        codec, showing = parameters if entry and parameters else (None, None)
        chunk = Chunk(time_s, codec, showing, tuple(packets), closing)
        packets, opens, size = [], False, 0
        return chunk

    for item in coded:
        if isinstance(item, Opening):
            parameters, opens = (Codec.of(item.context), item.showing), True
        elif isinstance(item, Closing):
            yield cut(item)
        elif parameters:
            if item.is_keyframe and packets and not packets[0].keyframe:
                yield cut()
            if not packets and clock:
                time_s = clock.last_s or 0
            packets.append(PlainPacket.of(item))
            size += item.size
            stamp = parameters[1].stamp(item.pts if item.dts is None else item.dts)
            due = stamp is not None and abs(stamp - cut_at) >= length_s
            if due or size >= _MAX_BYTES or len(packets) >= _MAX_PACKETS:
                cut_at = stamp or 0
                yield cut()


def still_chunks(footage: StillFootage) -> Iterator[Chunk]:
    for path, time_s in zip(footage.paths, footage.times_s, strict=True):
        try:
            content = read_bytes(path, MAX_PICTURE_BYTES)
        except InputError as error:
            yield Chunk(time_s, loss=Loss(str(error), lasting=path.exists()))
        else:
            yield Chunk(time_s, still=Still(str(path), content))
