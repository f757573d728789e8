"""Ways to check a count: a clip of one bin, and a manual count set beside ours."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from roadsight.api.arguments import Moment, PathLike, one_camera, placed
from roadsight.api.counting import Length, seconds_of, studies
from roadsight.errors import UsageError
from roadsight.evaluation.comparison import compared
from roadsight.evaluation.manual_counts import read_manual_count
from roadsight.events import Series
from roadsight.files import decode_jpeg
from roadsight.passages import Recording
from roadsight.report.video import Stretch, write_video
from roadsight.store import Store, open_store
from roadsight.traffic.bins import Timeline
from roadsight.video.excerpt import find_file, frames_of, parts_between
from roadsight.video.frame import Frame, StillFrame

log = logging.getLogger(__name__)

CLIP_HZ = 12.5
_MARGIN_S = 1.0
"""Shown before and after the bin, so that its first and last vehicles are seen."""


def compare(
    store: PathLike, manual: PathLike, *, camera: str | None = None, bin: Length = "15m"
) -> list[dict[str, Any]]:
    """Rows as `counts --compare --json` prints them. The bins are the manual count's;
    `bin` serves where it has one row and no end."""
    with open_store(store) as opened:
        found = studies(opened, ("line", "turn"), False, camera or ())
    return compared(read_manual_count(Path(manual)), found, seconds_of(bin))


def clip(
    store: PathLike,
    start: Moment,
    out: PathLike,
    *,
    camera: str | None = None,
    bin: Length = "15m",
    line: str | None = None,
    movement: str | None = None,
    footage: PathLike | None = None,
    on_progress: Callable[[float, float], None] = lambda *_: None,
) -> None:
    """Writes the bin that holds `start` as an MP4, with running counts. Vehicles that
    it did not count are grey. `footage` is a folder that the files have moved to."""
    if Path(out).suffix.lower() != ".mp4":
        raise UsageError(f"{out}: a clip's name ends in .mp4")
    with open_store(store) as opened:
        recordings = one_camera(opened, camera)
        if Path(out).resolve() in {
            Path(part.path).resolve() for each in recordings for part in each.parts
        }:
            raise UsageError(f"{out} is the camera's own footage")
        for kind, name in (("lines", line), ("movements", movement)):
            known = [each["name"] for each in recordings[-1].drawing[kind]]
            if name is not None and name not in known:
                raise UsageError(
                    f"{name!r} is none of the camera's {kind}: {', '.join(known)}"
                )
        timeline, (first_s, last_s) = bin_at(recordings, start, bin)
        length_s = seconds_of(bin)
        wanted = {("line", line), ("turn", movement)} if line or movement else None

        def stretch(recording: Recording, from_s: float, to_s: float) -> Stretch:
            def counts(series: Series, time_s: float) -> bool:
                named = wanted is None or (bool(series.name) and series[:2] in wanted)
                return named and from_s <= time_s < to_s

            shown = (
                max(0, from_s - _MARGIN_S),
                min(recording.duration_s, to_s + _MARGIN_S),
            )
            frames = _frames(
                opened, recording, *shown, Path(footage) if footage else None
            )
            return Stretch(
                recording,
                _thinned(frames, lambda time_s: on_progress(time_s - from_s, length_s)),
                *shown,
                counts,
            )

        stretches = [
            stretch(each, first_s - origin_s, last_s - origin_s)
            for each in timeline.recordings
            if first_s - each.duration_s
            < (origin_s := timeline.origins_s[each.id])
            < last_s
        ]
        write_video(Path(out), opened, stretches, Event())


def bin_at(
    recordings: Sequence[Recording], time: Moment, length: Length
) -> tuple[Timeline, list[float]]:
    """One camera's bin that holds `time`: its timeline, and its two edges on that."""
    timeline, at_s = placed(time, recordings)
    length_s = seconds_of(length)
    bins = timeline.bins(length_s, at_s - length_s, at_s + length_s)
    index = int(bins.index_of(np.array([at_s + 1e-3]))[0])
    if not 0 <= index < len(bins):
        raise UsageError(f"{recordings[0].camera} has no footage at {time}")
    return timeline, bins.edges_s[index : index + 2].tolist()


def _frames(
    store: Store, recording: Recording, from_s: float, to_s: float, folder: Path | None
) -> Iterator[Frame]:
    """Without the footage, or where `keep` forbids pictures, it shows a still."""
    parts = parts_between(recording.parts, from_s, to_s)
    files = [(part, path) for part in parts if (path := find_file(part, folder))]
    keep = recording.settings["camera"]["keep"]
    if keep == "pictures" and parts and len(files) == len(parts):
        return frames_of(files, from_s)
    if keep == "pictures" and parts:
        log.warning(
            "%s is not where it was, so the clip shows a still; give --footage",
            parts[0].name,
        )
    width, height = recording.size
    still = (
        decode_jpeg(store.picture(recording.still))
        if recording.still
        else np.full((height, width, 3), 60, np.uint8)
    )
    return (
        StillFrame(still, time_s)
        for time_s in np.arange(from_s, to_s, 1 / CLIP_HZ).tolist()
    )


def _thinned(
    frames: Iterator[Frame], on_frame: Callable[[float], None]
) -> Iterator[Frame]:
    last_step = -1
    for frame in frames:
        if (step := math.floor(frame.time_s * CLIP_HZ + 0.1)) > last_step:
            last_step = step
            on_frame(frame.time_s)
            yield frame
