"""Annotated video: of whole recordings, or of the stretch that one bin counted."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import numpy as np

from roadsight.drafts import discard_drafts, replacing
from roadsight.errors import InputError
from roadsight.events import Series
from roadsight.passages import Recording
from roadsight.report.overlay import Overlay
from roadsight.store import Filters, Store
from roadsight.video.frame import Frame, masked
from roadsight.video.writer import VideoWriter

SIDES_PX = (704, 1280)
"""The least and most of the longer side: small footage is enlarged for its labels."""


class Stopped(Exception):
    """The video was not finished, and an earlier one of its name stays."""


@dataclass(frozen=True, slots=True)
class Stretch:
    recording: Recording
    frames: Iterable[object]
    """Anything but a frame is passed over."""
    from_s: float
    to_s: float
    counts: Callable[[Series, float], bool] | None = None


def write_video(
    path: Path, store: Store, stretches: Iterable[Stretch], stop: Event
) -> None:
    """The stretches follow each other with no gap."""
    tally: Counter[Series] = Counter()
    discard_drafts(path)
    with replacing(path) as draft, ExitStack() as stack:
        writer, offset_s = None, 0.0
        for stretch in stretches:
            recording = stretch.recording
            shown = Filters(
                recordings=[recording.id], since=stretch.from_s, until=stretch.to_s
            )
            overlay = Overlay(recording, store.passages(shown), tally, stretch.counts)
            for frame in stretch.frames:
                if stop.is_set():
                    raise Stopped
                if not isinstance(frame, Frame) or frame.time_s < stretch.from_s:
                    continue
                if frame.time_s > stretch.to_s:
                    break
                if writer is None:
                    size = _size_for(frame)
                    writer = stack.enter_context(VideoWriter(draft, *size, fps=30))
                picture = masked(frame, recording.settings["camera"]["ignore"]).picture(
                    size
                )
                overlay.draw(picture, frame.time_s)
                writer.write(picture, offset_s + frame.time_s - stretch.from_s)
            offset_s += stretch.to_s - stretch.from_s
        if writer is None:
            raise InputError(f"{path}: there is no frame to show")


def _size_for(frame: Frame) -> tuple[int, int]:
    sides = np.array([frame.width, frame.height])
    halves = sides * np.clip(sides.max(), *SIDES_PX) / sides.max() / 2
    width, height = (2 * max(1, round(each)) for each in halves.tolist())
    return width, height
