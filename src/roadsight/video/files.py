"""Video files, and recordings made of consecutive ones."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import av
from av.container import InputContainer

from roadsight.errors import InputError
from roadsight.passages import Part
from roadsight.video.clock import Clock
from roadsight.video.decoding import Decoder, video_stream
from roadsight.video.footage import Loss, read_part
from roadsight.video.frame import Frame

VIDEO_SUFFIXES = frozenset(
    """.264 .265 .3gp .asf .avi .dav .flv .h264 .h265 .hevc .m2ts .m4v .mjpeg .mjpg .mkv
    .mov .mp4 .mpeg .mpg .mts .mxf .ogv .ts .vob .webm .wmv""".split()  # noqa: SIM905
)
_UNSET_CLOCK_UNTIL = datetime(2001, 1, 2, tzinfo=UTC)
"""A camera whose clock was never set starts in 1904, 1970 or 2000."""
_SHORTFALL_S = 1.0
_OPTIONS = {
    "protocol_whitelist": "file",  # A playlist that poses as a video stays offline.
    "fflags": "-genpts",  # Its guesses put the B-frames of an AVI out of order.
}


@dataclass(frozen=True, slots=True)
class VideoFile:
    path: Path
    part: Part
    duration_s: float | None
    created: datetime | None
    """From its metadata."""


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
        duration_s = None
        if stream.duration and stream.time_base:
            duration_s = float(stream.duration * stream.time_base)
        elif container.duration:
            duration_s = container.duration / av.time_base
        created = _created(stream.metadata | container.metadata)
    return VideoFile(path, read_part(path), duration_s, created)


def _created(metadata: dict[str, str]) -> datetime | None:
    # An iPhone's own tag survives editing, which rewrites the common one.
    for key in ("com.apple.quicktime.creationdate", "creation_time"):
        with suppress(KeyError, ValueError):
            created = datetime.fromisoformat(metadata[key])
            created = created.replace(tzinfo=created.tzinfo or UTC).astimezone(UTC)
            if created > _UNSET_CLOCK_UNTIL:
                return created
    return None


@dataclass(frozen=True, slots=True)
class FileFootage:
    files: tuple[VideoFile, ...]
    start: datetime | None
    overlaps_s: tuple[float, ...]
    """How much of each file's beginning the file before it holds too."""
    max_lag_s = None

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(file.part for file in self.files)

    @property
    def duration_s(self) -> float | None:
        stated_s = sum(file.duration_s or 0 for file in self.files)
        return stated_s - sum(self.overlaps_s) or None

    def cut(self, first: int, stop: int) -> "FileFootage":
        """The files from `first` up to `stop`, at their own times."""
        before = replace(
            self, files=self.files[:first], overlaps_s=self.overlaps_s[:first]
        )
        start = self.start and self.start + timedelta(seconds=before.duration_s or 0)
        return FileFootage(self.files[first:stop], start, self.overlaps_s[first:stop])

    def frames(self) -> Iterator[Frame | Loss]:
        start_s = 0.0
        for file, overlap_s in zip(self.files, self.overlaps_s, strict=True):
            clock, whole = Clock(), True
            for item in _read(file, clock):
                if isinstance(item, Loss):
                    whole = False
                    yield item
                elif item.time_s > overlap_s - 1e-3:
                    item.time_s = round(start_s + max(0, item.time_s - overlap_s), 6)
                    yield item
            # The files after a cut-off one keep their true times.
            length_s = (
                clock.next_s if whole else max(clock.next_s, file.duration_s or 0)
            )
            start_s += max(0, length_s - overlap_s)


def _read(file: VideoFile, clock: Clock) -> Iterator[Frame | Loss]:
    try:
        with _opened(file.path) as container:
            decoder = Decoder(container, str(file.path))
            # An AVI's stamps are those of decoding, which runs ahead of showing.
            is_avi = container.format.name == "avi"
            yield from decoder.frames(clock, from_first_frame=is_avi)
            # Without a count of frames, a longer sound track looks like lost video.
            unsure = not decoder.stated_packets and bool(container.streams.audio)
            cut_off = (
                not 0 < decoder.stated_packets <= decoder.packets
                and clock.next_s
                < (file.duration_s or 0) * (0.9 if unsure else 1) - _SHORTFALL_S
            )
    except InputError as error:
        yield Loss(str(error))
        return
    if not clock.next_s:
        yield Loss(f"{file.path}: no frame of it can be decoded")
    elif cut_off:
        yield Loss(
            f"{file.path}: cut off after {clock.next_s:.1f} s "
            f"of {file.duration_s:.1f} s"
        )
