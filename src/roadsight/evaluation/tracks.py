"""HOTA (Luiten et al., 2021) and IDF1 (Ristani et al., 2016) of tracks against labels.

Labels are MOT rows in gt.txt; those whose seventh column is 0 are regions to ignore.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from roadsight import boxes
from roadsight.errors import InputError
from roadsight.records import Array
from roadsight.tracking.mot import (
    SequenceInfo,
    find_rows,
    read_info,
    read_mot,
    rows_by_frame,
)

_HOTA_IOUS = np.arange(1, 20) / 20 - 1e-12
_MATCH_IOU = 0.5


@dataclass(frozen=True, slots=True)
class TrackScores:
    """Counts that add up over sequences, and the scores that follow, in percent."""

    box_count: int
    """Labelled and tracked boxes together."""
    matches: Array
    """(19,) matched pairs at each IoU threshold from 0.05 to 0.95."""
    agreement: Array
    """(19,) the sum, over those pairs, of how well their whole tracks agree."""
    identity_matches: int
    switches: int = 0
    """Times that a labelled vehicle goes to another track, as in CLEAR MOT."""

    @classmethod
    def joined(cls, parts: Iterable[TrackScores]) -> TrackScores:
        parts = list(parts)
        nothing = np.zeros(len(_HOTA_IOUS))
        return cls(
            sum(part.box_count for part in parts),
            sum((part.matches for part in parts), nothing),
            sum((part.agreement for part in parts), nothing),
            sum(part.identity_matches for part in parts),
            sum(part.switches for part in parts),
        )

    @property
    def hota(self) -> float:
        unions = np.maximum(self.box_count - self.matches, 1)
        return 100 * float(np.sqrt(self.agreement / unions).mean())

    @property
    def idf1(self) -> float:
        return 100 * 2 * self.identity_matches / max(self.box_count, 1)


@dataclass(frozen=True, slots=True)
class _Frame:
    labels: Array
    """(N,) ids, renumbered from 0."""
    tracks: Array
    """(M,) the same."""
    overlaps: Array
    """(N, M) IoU."""


def score_folders(
    sequences: Path, results: Path, step: int = 1
) -> dict[str, TrackScores]:
    """Scores `results`/NAME.txt against each folder `sequences`/NAME, or against
    `sequences` if it is one itself. Names that agree up to the first hyphen are a
    family, which gets one score."""
    pattern = "seqinfo.ini" if (sequences / "seqinfo.ini").exists() else "*/seqinfo.ini"
    families = defaultdict(list)
    for path in sorted(sequences.glob(pattern)):
        name = path.parent.resolve().name
        rows = _read_tracks(results / f"{name}.txt")
        families[name.split("-")[0]].append(score_sequence(path.parent, rows, step))
    if not families:
        raise InputError(f"{sequences}: holds no folder with a seqinfo.ini")
    return {family: TrackScores.joined(parts) for family, parts in families.items()}


def score_sequence(folder: Path, rows: Array, step: int = 1) -> TrackScores:
    """Scores (N, 7) MOT rows against the folder's labels, in frames 1, 1 + step, ..."""
    info = read_info(folder)
    return score_rows(read_mot(find_rows(folder, "gt")), rows, info, step)


def score_rows(
    truth: Array, rows: Array, info: SequenceInfo, step: int = 1
) -> TrackScores:
    """Scores one array of MOT rows against another."""
    truth, rows = _renumbered(truth), _renumbered(rows)
    numbers = info.frames(step)
    spans = zip(
        rows_by_frame(truth, numbers), rows_by_frame(rows, numbers), strict=True
    )
    frames = [_compared(truth[left], rows[right], info) for left, right in spans]
    shape = (len(np.unique(truth[:, 1])), len(np.unique(rows[:, 1])))
    label_lengths, track_lengths = np.zeros(shape[0]), np.zeros(shape[1])
    together = np.zeros(shape)
    for frame in frames:
        label_lengths[frame.labels] += 1
        track_lengths[frame.tracks] += 1
        together[np.ix_(frame.labels, frame.tracks)] += frame.overlaps >= _MATCH_IOU
    matches, agreement = _hota_counts(frames, label_lengths[:, None] + track_lengths)
    return TrackScores(
        sum(len(frame.labels) + len(frame.tracks) for frame in frames),
        matches,
        agreement,
        int(together[linear_sum_assignment(together, maximize=True)].sum()),
        _switches(frames, shape[0]),
    )


def _read_tracks(path: Path) -> Array:
    rows = read_mot(path)
    pairs, counts = np.unique(rows[:, :2], axis=0, return_counts=True)
    if (counts > 1).any():
        frame, track_id = pairs[counts.argmax()]
        raise InputError(f"{path}: id {track_id:.0f} is twice in frame {frame:.0f}")
    return rows


def _renumbered(rows: Array) -> Array:
    """A copy in order of frame, with ids from 0."""
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    rows[:, 1] = np.unique(rows[:, 1], return_inverse=True)[1]
    return rows


def _compared(truth: Array, rows: Array, info: SequenceInfo) -> _Frame:
    """Leaves out the boxes that match no label where none was to be expected."""
    ignored, labels = truth[truth[:, 6] == 0], truth[truth[:, 6] != 0]
    xyxy = boxes.from_xywh(rows[:, 2:6])
    overlaps = boxes.iou(boxes.from_xywh(labels[:, 2:6]), xyxy)
    close = np.where(overlaps >= _MATCH_IOU, overlaps, 0)
    matched, columns = linear_sum_assignment(close, maximize=True)
    keep = np.zeros(len(rows), bool)
    keep[columns] = close[matched, columns] > 0
    if not info.sparse_labels:
        shares = boxes.covered_share(xyxy, boxes.from_xywh(ignored[:, 2:6]))
        keep |= (shares <= 0.5).all(axis=1) & (rows[:, 5] > info.ignore_below_height)
    return _Frame(
        labels[:, 1].astype(int), rows[keep, 1].astype(int), overlaps[:, keep]
    )


def _switches(frames: list[_Frame], label_count: int) -> int:
    """A pair of the frame before is kept for as long as its boxes overlap enough."""
    last, just_before = np.full((2, label_count), -1)
    count = 0
    for frame in (each for each in frames if each.overlaps.size):
        kept = just_before[frame.labels, None] == frame.tracks
        gains = np.where(frame.overlaps >= _MATCH_IOU, frame.overlaps + 1000 * kept, 0)
        rows, columns = linear_sum_assignment(gains, maximize=True)
        paired = gains[rows, columns] > 0
        labels, tracks = frame.labels[rows[paired]], frame.tracks[columns[paired]]
        count += int(((last[labels] >= 0) & (last[labels] != tracks)).sum())
        just_before[:] = -1
        last[labels] = just_before[labels] = tracks
    return count


def _hota_counts(frames: list[_Frame], lengths: Array) -> tuple[Array, Array]:
    """`lengths` is (labels, tracks): the boxes of each pair of tracks, added up."""
    shared = np.zeros(lengths.shape)
    for frame in frames:
        overlaps = frame.overlaps
        rivals = overlaps.sum(axis=0) + overlaps.sum(axis=1)[:, None] - overlaps
        shared[np.ix_(frame.labels, frame.tracks)] += overlaps / np.maximum(
            rivals, 1e-12
        )
    alignment = shared / np.maximum(lengths - shared, 1)

    pairs: dict[tuple[int, int], list[float]] = defaultdict(list)
    for frame in frames:
        gains = alignment[np.ix_(frame.labels, frame.tracks)] * frame.overlaps
        for row, column in zip(
            *linear_sum_assignment(gains, maximize=True), strict=True
        ):
            pair = frame.labels[row], frame.tracks[column]
            pairs[pair].append(frame.overlaps[row, column])

    matches, agreement = np.zeros((2, len(_HOTA_IOUS)))
    for pair, ious in pairs.items():
        counts = np.greater_equal.outer(ious, _HOTA_IOUS).sum(axis=0)
        matches += counts
        agreement += counts**2 / (lengths[pair] - counts)
    return matches, agreement
