"""Dates one camera's files, and joins them into recordings where their times meet."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from itertools import pairwise
from pathlib import Path

from roadsight.files import natural_order
from roadsight.video.files import FileFootage, VideoFile
from roadsight.video.times import NamePattern

MEET_WITHIN_S = 1.5
"""Names and metadata give whole seconds."""
MAX_DRIFT_S = 1.0
MAX_OVERLAP_SHARE = 0.25
"""Recorders repeat a few seconds. More than this share of a file means that its time
is wrong, and trimming would lose footage."""


@dataclass
class Timeline:
    recordings: list[FileFootage] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Which times were taken, and the gaps and overlaps between files."""
    unreadable: Sequence[Path] = ()
    drift_s: float = 0
    """How much later the last file is dated than it is placed."""
    zone: tzinfo = UTC

    def shown(self, time: datetime) -> str:
        """In the site's zone, to be checked against the clock in the picture."""
        return f"{time.astimezone(self.zone):%Y-%m-%d %H:%M:%S %Z}"

    def add_in_name_order(
        self, files: Sequence[VideoFile], start: datetime | None, why: str
    ) -> None:
        for index, (before, file) in enumerate(pairwise(files), 1):
            ends = natural_order(before.path), natural_order(file.path)
            for lost in self.unreadable:
                if ends[0] < natural_order(lost) < ends[1]:
                    self.add_in_name_order(files[:index], start, why)
                    unknown = f"has no date, since the length of {lost.name} is unknown"
                    self.add_in_name_order(files[index:], None, unknown)
                    return
        self.recordings.append(FileFootage(tuple(files), start, (0.0,) * len(files)))
        names = files[0].path.name
        if len(files) > 1:
            names += f" and {len(files) - 1} more, joined in name order,"
        self.notes.append(f"{names} {why}")


def plan(
    files: Sequence[VideoFile],
    start: datetime | None,
    pattern: NamePattern | None,
    unreadable: Sequence[Path] = (),
    zone: tzinfo = UTC,
) -> Timeline:
    """`files` are in name order. `unreadable` are others that lie among them."""
    timeline = Timeline(unreadable=unreadable, zone=zone)
    timeline.notes += [
        f"{file.path.name} has no timestamps, "
        f"so it is timed at {file.assumed_fps:g} frames/s"
        for file in files
        if file.assumed_fps
    ]
    if start is not None:
        timeline.add_in_name_order(
            files, start, f"starts at {timeline.shown(start)}, as given"
        )
        return timeline
    dated: list[tuple[datetime, str, VideoFile]] = []
    undated = []
    for file in files:
        named = pattern and pattern.time_in(
            file.path.name, dated[-1][0] if dated else None
        )
        if pattern and not named:
            timeline.notes.append(
                f"{file.path.name} has no time of that pattern in its name"
            )
        if time := named or file.created:
            dated.append((time, "name" if named else "metadata", file))
        else:
            undated.append(file)
    if len(dated) > 1 and {each[:2] for each in dated} == {(dated[0][0], "metadata")}:
        # Pieces cut from one file all carry its time.
        shown = timeline.shown(dated[0][0])
        why = f"starts at {shown}, the one time in all their metadata"
        timeline.add_in_name_order([file for *_, file in dated], dated[0][0], why)
    else:
        for time, origin, file in sorted(dated, key=lambda each: each[0]):
            _add_dated(timeline, time, origin, file)
    if undated:
        timeline.add_in_name_order(
            undated, None, "has no date: times are offsets into it"
        )
    return timeline


def _add_dated(
    timeline: Timeline, time: datetime, origin: str, file: VideoFile
) -> None:
    note = f"{file.path.name} starts at {timeline.shown(time)}, by its {origin}"
    if timeline.recordings:
        last = timeline.recordings[-1]
        assert last.start is not None
        drift_s = (time - last.start).total_seconds() - (last.duration_s or 0)
        gap_s = drift_s - timeline.drift_s
        shorter_s = min(file.duration_s or 0, last.files[-1].duration_s or 0)
        meets = abs(gap_s) <= MEET_WITHIN_S
        if meets or 0 < -gap_s <= MAX_OVERLAP_SHARE * shorter_s:
            # Files that meet are laid end to end, until that strays from their times.
            timeline.drift_s = min(max(drift_s, -MAX_DRIFT_S), MAX_DRIFT_S) * meets
            overlaps_s = (*last.overlaps_s, timeline.drift_s - drift_s)
            timeline.recordings[-1] = FileFootage(
                (*last.files, file), last.start, overlaps_s
            )
            if not meets:
                timeline.notes.append(
                    f"{note}; its overlap of {-gap_s:.1f} s is analysed once"
                )
            return
        if gap_s > 0:
            note += f", after a gap of {gap_s:.1f} s"
        else:
            note += (
                f", and overlaps the file before by {-gap_s:.1f} s; "
                "both are analysed whole. If these times are wrong, give --start"
            )
    timeline.recordings.append(FileFootage((file,), time, (0.0,)))
    timeline.drift_s = 0
    timeline.notes.append(note)
