"""What every kind of source gives the pipeline."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from roadsight.passages import Part
from roadsight.video.frame import Frame

_SAMPLE_BYTES = 1 << 18
_SAMPLES = 16


@dataclass(frozen=True, slots=True)
class Loss:
    """Footage after the last frame could not be read."""

    message: str
    lasting: bool = True
    """False where another try may read it: the disk or the network failed."""


class Footage(Protocol):
    """The frames of one recording."""

    @property
    def start(self) -> datetime | None:
        """In UTC, or None where nothing dates it."""

    @property
    def parts(self) -> tuple[Part, ...]:
        """None for a live connection."""

    @property
    def duration_s(self) -> float | None:
        """As the files state it, which may be wrong."""

    @property
    def max_lag_s(self) -> float | None:
        """How far reading may fall behind a live source. Files wait, and have None."""

    def frames(self, rate_hz: float | None = None) -> Iterator[Frame | Loss]:
        """Times count from `start`, and always rise. With `rate_hz`, frames that a
        Grid of that rate passes over may be left out."""


def read_part(path: Path, head: str | None = None) -> Part:
    """Digests evenly spread samples, so that hours of video take no time."""
    size = path.stat().st_size
    stride = max(_SAMPLE_BYTES, size // _SAMPLES)
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for offset in (*range(0, size, stride), max(0, size - _SAMPLE_BYTES)):
            file.seek(offset)
            digest.update(file.read(_SAMPLE_BYTES))
    content = digest.hexdigest()[:32]
    return Part(path.name, size, head or content, content, str(path.absolute()))
