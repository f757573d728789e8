"""passages.jsonl and MOT files."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from roadsight.drafts import replacing
from roadsight.passages import Passage, Recording
from roadsight.records import Array, Sighting
from roadsight.store import Filters, Store
from roadsight.tracking import mot_rows, write_mot


def write_passages(path: Path, passages: Iterable[Passage]) -> None:
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", newline="\n") as file,
    ):
        file.writelines(f"{json.dumps(each.as_json())}\n" for each in passages)


def write_tracks(
    path: Path, store: Store, recordings: Iterable[tuple[Recording, Sequence[float]]]
) -> None:
    """Takes each recording with its frames' times. Frames and ids count on."""
    parts = [np.zeros((0, 7))]
    frame_count = track_count = 0
    for recording, times_s in recordings:
        frames = frame_count + 1 + np.arange(len(times_s))
        frame_count += len(times_s)
        times = np.asarray(times_s)
        for passage in store.passages(Filters(recordings=[recording.id])):
            track_count += 1
            track = sightings_of(passage.path, track_count, recording.size)
            parts.append(mot_rows(track, frames, times))
    rows = np.concatenate(parts)
    with replacing(path) as draft:
        write_mot(draft, rows[np.argsort(rows[:, 0], kind="stable")])


def sightings_of(
    path: Array, track_id: int, size: tuple[int, int]
) -> Iterator[Sighting]:
    in_pixels = path * [1, *size, *size, 1]
    for time_s, left, top, right, bottom, score in in_pixels.tolist():
        yield Sighting(track_id, time_s, (left, top, right, bottom), score, 0, None)
