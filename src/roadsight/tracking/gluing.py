"""Whether a new track is a lost one, seen again."""

from collections.abc import Sequence

import numpy as np

from roadsight import boxes
from roadsight.records import Array
from roadsight.tracking.appearance import likeness_evidence
from roadsight.tracking.association import best_pairs
from roadsight.tracking.motion import MotionModel
from roadsight.tracking.settings import TrackerSettings
from roadsight.tracking.track import Track

_REPLAYED = 4
_NEVER = -1e3


def glue(
    due: Sequence[Track],
    tracks: Sequence[Track],
    motion: MotionModel,
    settings: TrackerSettings,
) -> dict[Track, Track]:
    """The lost track that each of `due` continues, for those that continue one."""
    latest_start_s = max(track.held[0].time_s for track in due)
    lost = [track for track in tracks if track.seen_s < latest_start_s]
    if not lost:
        return {}
    gains = [_gains(track, lost, motion, settings) for track in due]
    if np.max(gains) <= 0:
        return {}
    # A younger track may have the better claim, though its turn has not come.
    rivals = [
        track
        for track in tracks
        if track.id is None and len(track.held) > 1 and track not in due
    ]
    gains += [_gains(track, lost, motion, settings) for track in rivals]
    pairs = zip(*best_pairs(np.array(gains)), strict=True)
    return {due[row]: lost[column] for row, column in pairs if row < len(due)}


def _gains(
    new: Track, lost: Sequence[Track], motion: MotionModel, settings: TrackerSettings
) -> Array:
    gains = np.full(len(lost), _NEVER)
    rows = [row for row, old in enumerate(lost) if old.seen_s < new.held[0].time_s]
    if rows:
        earlier = [lost[row] for row in rows]
        moved_on = _moved_on(new, earlier, motion, settings)
        stayed = _stayed(new, earlier, settings)
        looks = np.array([_looks(new, old, settings) for old in earlier])
        gains[rows] = np.maximum(moved_on, stayed) + looks - settings.glue_evidence
    return gains


def _moved_on(
    new: Track, lost: Sequence[Track], motion: MotionModel, settings: TrackerSettings
) -> Array:
    """Log-odds of the new track's boxes as each lost one's, against as a stranger's."""
    picks = np.linspace(0, len(new.held) - 1, min(len(new.held), _REPLAYED))
    first, *later = (new.held[round(pick)] for pick in picks.tolist())
    xyxy = np.array([first.steady_xyxy])
    gaps_s = first.time_s - np.array([old.seen_s for old in lost])
    forecast = motion.forecast(
        np.array([old.mean for old in lost]),
        np.array([old.covariance for old in lost]),
        np.minimum(gaps_s, settings.max_hidden_s),
        np.full(len(lost), first.score),
    )
    evidence = forecast.fit(xyxy)[:, 0]
    inside = boxes.areas(forecast.xyxy) > 0.3 * boxes.areas(forecast.means[:, :4])
    rows = np.flatnonzero(inside & (gaps_s <= settings.max_hidden_s) & (evidence > -14))
    odds = np.full(len(lost), _NEVER)
    if not len(rows):
        return odds

    stranger = motion.start(
        xyxy, np.array([first.score]), np.zeros((1, 4)), motion.unknown_velocity(xyxy)
    )
    resumed = motion.correct(forecast, rows, xyxy)
    means, covariances = map(np.concatenate, zip(resumed, stranger, strict=True))
    everyone = np.arange(len(means))
    odds[rows] = evidence[rows]
    time_s = first.time_s
    for held in later:
        xyxy = np.array([held.steady_xyxy])
        elapsed_s = np.full(len(means), held.time_s - time_s)
        scores = np.full(len(means), held.score)
        forecast = motion.forecast(means, covariances, elapsed_s, scores)
        fits = forecast.fit(xyxy)[:, 0]
        odds[rows] += fits[:-1] - fits[-1]
        means, covariances = motion.correct(forecast, everyone, xyxy)
        time_s = held.time_s
    return odds


def _stayed(new: Track, lost: Sequence[Track], settings: TrackerSettings) -> Array:
    """Log-odds that the new track is each lost one, standing where it stood."""
    places = np.array([old.rest_xyxy for old in lost])
    overlaps = boxes.iou(places, np.array([held.steady_xyxy for held in new.held]))
    stood = np.array([old.stood_s >= 1 for old in lost])
    odds = 20 * (np.median(overlaps, axis=1) - 0.7)
    return np.where(stood, odds, _NEVER)


def _looks(new: Track, old: Track, settings: TrackerSettings) -> float:
    if new.descriptor is None or old.descriptor is None:
        return 0.0
    weight = np.minimum(new.descriptor_weight, old.descriptor_weight)
    return float(likeness_evidence(new.descriptor @ old.descriptor, weight, settings))
