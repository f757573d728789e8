"""Reads a stretch of a stored recording again, from its files."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from roadsight.files import PICTURE_SUFFIXES, read_picture
from roadsight.passages import Part
from roadsight.video.files import frames_from
from roadsight.video.footage import read_part
from roadsight.video.frame import Frame, StillFrame


def parts_between(parts: Sequence[Part], from_s: float, to_s: float) -> list[Part]:
    ends_s = [*(part.start_s for part in parts[1:]), float("inf")]
    return [
        part
        for part, end_s in zip(parts, ends_s, strict=False)
        if part.start_s <= to_s and end_s > from_s
    ]


def find_file(part: Part, folder: Path | None) -> Path | None:
    """Where it was, or else under its name in `folder`; and with the same content."""
    for path in (Path(part.path), *([folder / part.name] if folder else [])):
        with suppress(OSError):
            if path.is_file() and part.digest.startswith(read_part(path).digest):
                return path
    return None


def frames_of(files: Sequence[tuple[Part, Path]], from_s: float) -> Iterator[Frame]:
    """With their times in the recording, from a little before `from_s`."""
    last_s = -1.0
    for part, path in files:
        if path.suffix.lower() in PICTURE_SUFFIXES:
            yield StillFrame(read_picture(path), part.start_s)
            continue
        for frame in frames_from(path, from_s - part.start_s):
            frame.time_s += part.start_s
            if frame.time_s > last_s:
                last_s = frame.time_s
                yield frame
