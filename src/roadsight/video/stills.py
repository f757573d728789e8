"""A folder of stills as a recording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from roadsight.errors import InputError
from roadsight.files import read_picture
from roadsight.passages import Part
from roadsight.video.footage import Loss, read_part
from roadsight.video.frame import Frame, StillFrame
from roadsight.video.times import NamePattern


@dataclass(frozen=True, slots=True)
class StillFootage:
    paths: tuple[Path, ...]
    times_s: tuple[float, ...]
    start: datetime | None
    parts: tuple[Part, ...]
    note: str
    """Which times were taken."""
    max_lag_s = None

    @property
    def duration_s(self) -> float:
        return self.times_s[-1]

    def cut(self, first: int, stop: int) -> StillFootage:
        """The stills from `first` up to `stop`, at their own times."""
        offset_s = self.times_s[first]
        return StillFootage(
            self.paths[first:stop],
            tuple(time_s - offset_s for time_s in self.times_s[first:stop]),
            self.start and self.start + timedelta(seconds=offset_s),
            tuple(
                replace(each, start_s=each.start_s - offset_s)
                for each in self.parts[first:stop]
            ),
            self.note,
        )

    def frames(self, rate_hz: float | None = None) -> Iterator[Frame | Loss]:
        for path, time_s in zip(self.paths, self.times_s, strict=True):
            try:
                yield StillFrame(read_picture(path), time_s)
            except InputError as error:
                yield Loss(str(error), lasting=path.exists())


def plan_stills(
    paths: Sequence[Path],
    start: datetime | None,
    pattern: NamePattern | None,
    fps: float,
) -> StillFootage:
    """`paths` are in name order. They are timed by their names, or else at `fps`."""
    if pattern is None:
        times_s = [index / fps for index in range(len(paths))]
        note = f"{len(paths)} stills in name order, {fps:g} a second (--stills-fps)"
    else:
        by_time: dict[datetime, list[Path]] = {}
        time = None
        for path in paths:
            if (time := pattern.time_in(path.name)) is None:
                raise InputError(f"{path}: no time of that pattern in its name")
            by_time.setdefault(time, []).append(path)
        first = min(by_time)
        # Stills named for the same second are spread over it.
        timed = [
            ((time - first).total_seconds() + index / len(same), path)
            for time, same in by_time.items()
            for index, path in enumerate(same)
        ]
        times_s, paths = (list(each) for each in zip(*sorted(timed), strict=True))
        start = start or first
        note = f"{len(paths)} stills, timed by their names"
    try:
        # A still road gives equal pictures, so a still is known by its name as well.
        parts = tuple(
            replace(part, digest=f"{part.digest}/{part.name}", start_s=time_s)
            for part, time_s in zip(map(read_part, paths), times_s, strict=True)
        )
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
    return StillFootage(tuple(paths), tuple(times_s), start, parts, note)
