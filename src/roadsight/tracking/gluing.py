"""Whether a new track is a lost one, seen again: by motion, or place, and by looks."""

import math
from collections.abc import Sequence

import numpy as np

from roadsight import boxes
from roadsight.records import Array
from roadsight.tracking.appearance import likeness_evidence
from roadsight.tracking.association import best_pairs
from roadsight.tracking.course import STANDING_AFTER_S
from roadsight.tracking.motion import OUTWARDS, MotionModel, sides, sizes
from roadsight.tracking.settings import TrackerSettings
from roadsight.tracking.track import Held, Track

_COMPARED_BOXES = 4
_NEVER = -1e3
_HOPELESS = 8.0
"""Nats short of the threshold, at the first box, that nothing later can make up."""
_LEAST_INSIDE = 0.3
_WHOLE_ABOVE = 0.85
_EMERGING_BELOW = 0.6
"""These two are shares of a new track's largest box."""
_BEHIND_EVIDENCE = 2.5
"""That one vehicle was seen to go behind something, and one to come out."""
_SAME_PLACE_EVIDENCE = 4.0
_MAY_REVERSE_AFTER_S = 5.0
_SURE_DEVIATIONS = 2.5
_MOST_BEHIND = 2.0
"""In sizes."""


def glue(
    due: Sequence[Track],
    tracks: Sequence[Track],
    motion: MotionModel,
    settings: TrackerSettings,
) -> dict[Track, Track]:
    """The earlier track that each of `due` continues, for those that continue one."""
    latest_start_s = max(track.held[0].time_s for track in due)
    lost = [
        track
        for track in tracks
        if track.seen_s < latest_start_s and not track.course.slipped
    ]
    if not lost:
        return {}
    gains = [_gains(track, lost, motion, settings) for track in due]
    if np.max(gains) <= 0:
        return {}
    # A younger track may have the better claim, though its turn has not come.
    rivals = [
        track
        for track in tracks
        if track.held and track.is_confirmed(settings) and track not in due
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
    for row in np.flatnonzero(gains > 0).tolist():
        if _opposes(new, lost[row], settings) or _is_behind(new, lost[row]):
            gains[row] = _NEVER
    return gains


def _moved_on(
    new: Track, lost: Sequence[Track], motion: MotionModel, settings: TrackerSettings
) -> Array:
    """Log-odds of the new track's boxes as each lost one's, against as a stranger's."""
    clear = _once_emerged(new.held, motion)
    picks = np.linspace(0, len(clear) - 1, min(len(clear), _COMPARED_BOXES))
    first, *later = (clear[round(pick)] for pick in picks.tolist())
    xyxy = np.array([first.steady_xyxy])
    gaps_s = new.held[0].time_s - np.array([old.seen_s for old in lost])
    fixes = [old.last_fix() for old in lost]
    elapsed_s = first.time_s - np.array([fix.time_s for fix in fixes])
    forecast = motion.forecast(
        np.array([fix.mean for fix in fixes]),
        np.array([fix.covariance for fix in fixes]),
        np.minimum(elapsed_s, 2 * settings.max_hidden_s),
        np.full(len(lost), first.score),
    )
    evidence = forecast.fit(xyxy)[:, 0]
    if len(clear) < len(new.held):
        went_behind = [fix is old.whole for fix, old in zip(fixes, lost, strict=True)]
        evidence += _BEHIND_EVIDENCE * np.array(went_behind)
    rows = np.flatnonzero(
        (
            boxes.areas(forecast.xyxy)
            > _LEAST_INSIDE * boxes.areas(forecast.means[:, :4])
        )
        & (gaps_s <= settings.max_hidden_s)
        & (evidence > settings.glue_evidence - _HOPELESS)
    )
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


def _once_emerged(held: list[Held], motion: MotionModel) -> list[Held]:
    """Leaves out the first boxes of a vehicle that comes from behind something. Those
    at the picture's edge stay: they show that it came from outside."""
    xyxy = np.array([each.xyxy for each in held])
    areas = boxes.areas(xyxy)
    if motion.cut_edges(xyxy[0]).any() or areas[0] >= _EMERGING_BELOW * areas.max():
        return held
    return held[np.argmax(areas >= _WHOLE_ABOVE * areas.max()) :]


def _stayed(new: Track, lost: Sequence[Track], settings: TrackerSettings) -> Array:
    """Log-odds that the new track is each lost one, standing where it stood."""
    stood = np.array([old.stood_s >= STANDING_AFTER_S for old in lost])
    if not stood.any():
        return np.full(len(lost), _NEVER)
    places = np.array([old.course.place for old in lost])
    xyxy = np.array([held.steady_xyxy for held in new.held[:_COMPARED_BOXES]])
    errors = (xyxy - places[:, None]) * OUTWARDS / sides(places)[:, None]
    # Whatever hid the vehicle may still cover one side, so one edge may fall short.
    errors.sort(axis=2)
    errors[:, :, 0] = np.maximum(errors[:, :, 0], errors[:, :, 0] / 4)
    misfits = (errors**2).sum(axis=2).mean(axis=1) / settings.standing_reach**2
    return np.where(stood, _SAME_PLACE_EVIDENCE - 3 * misfits, _NEVER)


def _looks(new: Track, old: Track, settings: TrackerSettings) -> float:
    if new.descriptor is None or old.descriptor is None:
        return 0.0
    weight = np.minimum(new.descriptor_weight, old.descriptor_weight)
    return float(likeness_evidence(new.descriptor @ old.descriptor, weight, settings))


def _is_behind(new: Track, old: Track) -> bool:
    """Whether the new track begins well back along the way that the old one went. The
    forecast of a box that shrank out of the picture is vague enough to allow that."""
    first, last = np.array(new.held[0].xyxy), np.array(old.course.place)
    progress = (boxes.centres(first) - boxes.centres(last)) @ old.course.heading
    return bool(progress < -_MOST_BEHIND * sizes(np.array([first, last])).max())


def _opposes(new: Track, old: Track, settings: TrackerSettings) -> bool:
    """Whether the new track surely runs against the way that the old one was going."""
    if len(new.held) < 2 or old.stood_s > _MAY_REVERSE_AFTER_S:
        return False
    xyxy = np.array([held.steady_xyxy for held in new.held])
    times_s = np.array([held.time_s for held in new.held])
    times_s -= times_s.mean()
    progress = boxes.centres(xyxy) @ old.course.heading
    noise_px = 2 * settings.box_noise * sizes(xyxy).mean() + settings.box_noise_px
    deviations = progress @ times_s / math.sqrt(times_s @ times_s) / noise_px
    return bool(deviations < -_SURE_DEVIATIONS)
