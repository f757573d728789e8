"""Video files, and recordings made of consecutive ones."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import chain, islice
from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from roadsight.errors import InputError
from roadsight.passages import Part
from roadsight.video.decoding import Player, Playhead, played
from roadsight.video.footage import Loss, read_part
from roadsight.video.frame import Frame
from roadsight.video.packets import Closing, Coded, Demuxer, is_raw, video_stream
from roadsight.video.times import YEARS

VIDEO_SUFFIXES = frozenset(
    """.264 .265 .3gp .asf .avi .dav .flv .h264 .h265 .hevc .m2ts .m4v .mjpeg .mjpg .mkv
    .mov .mp4 .mpeg .mpg .mts .mxf .ogv .ts .vob .webm .wmv""".split()  # noqa: SIM905
)
_UNSET_CLOCK_UNTIL = datetime(2001, 1, 2, tzinfo=UTC)
"""A camera whose clock was never set starts in 1904, 1970 or 2000."""
_SHORTFALL_S = 1.0
_HEAD_PACKETS = 25
_SEEK_MARGIN_S = 10.0
"""Some containers seek to the keyframe after a time, not the one before."""
_OPTIONS = {
    "protocol_whitelist": "file",  # A playlist that poses as a video stays offline.
    "fflags": "-genpts",  # Its guesses put the B-frames of an AVI out of order.
    "correct_ts_overflow": "0",  # It takes a clock that was reset for a day gone by.
}


@dataclass(frozen=True, slots=True)
class VideoFile:
    path: Path
    part: Part
    duration_s: float | None
    created: datetime | None
    """From its metadata."""
    assumed_fps: float | None = None
    """Where its frames have no times."""


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    try:
        if not path.stat().st_size:
            raise InputError(f"{path}: the file is empty")
        container = av.open(path, container_options=_OPTIONS)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except av.FFmpegError as error:
        raise InputError(f"{path}: not a video, or cut off before its index") from error
    with container:
        yield container


def probe(path: Path) -> VideoFile:
    with _opened(path) as container:
        stream = video_stream(container, str(path))
        duration_s = _duration_s(container, stream)
        created = _created(stream.metadata | container.metadata)
        head = hashlib.sha256()
        with suppress(av.FFmpegError, IndexError):
            for packet in islice(container.demux(stream), _HEAD_PACKETS):
                head.update(bytes(packet))
        rate = float(stream.guessed_rate or 25) if is_raw(container) else None
    try:
        return VideoFile(
            path, read_part(path, head.hexdigest()[:16]), duration_s, created, rate
        )
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _duration_s(container: InputContainer, stream: VideoStream) -> float | None:
    tick_s = float(stream.time_base or 0)
    if stream.duration and tick_s:
        return stream.duration * tick_s
    end_s = (container.duration or 0) / av.time_base
    if "matroska" in container.format.name:
        # It states when a track ends, not how long it is.
        with suppress(KeyError, ValueError):
            hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
            end_s = 3600 * hours + 60 * minutes + seconds
        end_s -= (stream.start_time or 0) * tick_s
    return end_s if end_s > 0 else None


def _created(metadata: dict[str, str]) -> datetime | None:
    # An iPhone's own tag survives editing, which rewrites the common one.
    for key in ("com.apple.quicktime.creationdate", "creation_time"):
        with suppress(KeyError, ValueError, OverflowError):
            created = datetime.fromisoformat(metadata[key])
            created = created.replace(tzinfo=created.tzinfo or UTC).astimezone(UTC)
            if created > _UNSET_CLOCK_UNTIL and created.year in YEARS:
                return created
    return None


@dataclass(frozen=True, slots=True)
class FileFootage:
    files: tuple[VideoFile, ...]
    start: datetime | None
    overlaps_s: tuple[float, ...]
    """How much of each file's beginning the file before it holds too. Below zero, the
    time that lies between them."""
    max_lag_s = None

    @property
    def parts(self) -> tuple[Part, ...]:
        parts, end_s = [], 0.0
        for file, overlap_s in zip(self.files, self.overlaps_s, strict=True):
            parts.append(replace(file.part, start_s=end_s - overlap_s))
            end_s += (file.duration_s or 0) - overlap_s
        return tuple(parts)

    @property
    def duration_s(self) -> float | None:
        stated_s = sum(file.duration_s or 0 for file in self.files)
        return stated_s - sum(self.overlaps_s) or None

    def cut(self, first: int, stop: int) -> FileFootage:
        """The files from `first` up to `stop`, at their own times."""
        before = replace(
            self, files=self.files[:first], overlaps_s=self.overlaps_s[:first]
        )
        start = self.start and self.start + timedelta(seconds=before.duration_s or 0)
        return FileFootage(self.files[first:stop], start, self.overlaps_s[first:stop])

    def after(self, offset_s: float) -> FileFootage:
        """Without the first file's beginning, up to `offset_s` into it."""
        start = self.start and self.start + timedelta(
            seconds=offset_s - self.overlaps_s[0]
        )
        return FileFootage(self.files, start, (offset_s, *self.overlaps_s[1:]))

    def coded(self) -> Iterator[Coded]:
        for file, overlap_s in zip(self.files, self.overlaps_s, strict=True):
            yield from _read(file, overlap_s)

    def frames(self, rate_hz: float | None = None) -> Iterator[Frame | Loss]:
        return played(self.coded(), rate_hz)


def frames_from(path: Path, offset_s: float) -> Iterator[Frame]:
    """From the keyframe before `offset_s`, without decoding what comes earlier."""
    with _opened(path) as container:
        demuxer = Demuxer(container, str(path))
        stream, opening = demuxer.stream, demuxer.opening(from_first_frame=True)
        start = stream.start_time or 0
        if offset_s > _SEEK_MARGIN_S:
            # A stream that cannot seek stays at its start.
            with suppress(av.FFmpegError):
                ticks = (offset_s - _SEEK_MARGIN_S) / float(stream.time_base or 1)
                container.seek(start + round(ticks), stream=stream)
        playhead, first_s = Playhead(), None
        player = Player(playhead)
        coded: Iterator[Coded] = chain([opening], demuxer.packets())
        for item in chain(chain.from_iterable(map(player.play, coded)), player.drain()):
            if isinstance(item, Frame):
                if first_s is None and (stamp := playhead.clock.last_stamp) is not None:
                    first_s = stamp - item.time_s - start * opening.showing.tick_s
                item.time_s += first_s or 0
                yield item


def _read(file: VideoFile, overlap_s: float) -> Iterator[Coded]:
    name, stated_s = str(file.path), file.duration_s or 0
    try:
        with _opened(file.path) as container:
            demuxer = Demuxer(container, name)
            # An AVI's stamps are those of decoding, which runs ahead of showing.
            yield demuxer.opening(container.format.name == "avi", overlap_s)
            yield from demuxer.packets()
            stated_packets = demuxer.stream.frames
            # Without a count of frames, a longer sound track looks like lost video.
            unsure = not stated_packets and bool(container.streams.audio)
            least_s = stated_s * (0.9 if unsure else 1) - _SHORTFALL_S
            if 0 < stated_packets <= demuxer.count:
                least_s = 0
            yield Closing(name, demuxer.failure, stated_s, least_s, overlap_s)
    except InputError as error:
        yield Closing(name, Loss(str(error), lasting=False), stated_s, 0, overlap_s)
