"""Keeping tracks in place while the camera moves."""

from collections.abc import Sequence

import numpy as np

from roadsight import boxes
from roadsight.records import Array
from roadsight.tracking.motion import Forecast, sides
from roadsight.tracking.settings import TrackerSettings
from roadsight.tracking.track import Fix, Track

_LEAST_WITNESSES = 2
_SHIFTS_TRIED = 16
_STILL = np.eye(2, 3)


def follow_camera(tracks: Sequence[Track], affine: Array) -> None:
    """Moves all that `tracks` remember by a (2, 3) map of the picture."""
    if not tracks or (affine == _STILL).all() or not np.isfinite(affine).all():
        return
    # Mapping two corners would shear a box under rotation: turn only its centre.
    linear = affine[:, :2]
    area_scale = abs(float(np.linalg.det(linear)))
    zoom = np.sqrt(area_scale) * np.eye(2)
    edges = np.empty((4, 4))
    edges[:2, :2] = edges[2:, 2:] = (linear + zoom).T / 2
    edges[:2, 2:] = edges[2:, :2] = (linear - zoom).T / 2
    offset = affine[[0, 1, 0, 1], 2]

    states: list[Track | Fix] = [
        *tracks,
        *(each.whole for each in tracks if each.whole),
    ]
    means = np.array([state.mean for state in states]).reshape(-1, 2, 4) @ edges
    means[:, 0] += offset
    for state, mean in zip(states, means.reshape(-1, 8), strict=True):
        state.mean, state.area = mean, state.area * area_scale
    places = np.array([track.course.place for track in tracks]) @ edges + offset
    for track, place in zip(tracks, places.tolist(), strict=True):
        track.course.place = tuple(place)
    waiting = [held for track in tracks for held in track.held]
    if waiting:
        moved = np.array([held.steady_xyxy for held in waiting]) @ edges + offset
        for held, xyxy in zip(waiting, moved.tolist(), strict=True):
            held.steady_xyxy = tuple(xyxy)


def estimate_camera(
    forecast: Forecast,
    fits: Array,
    witnesses: Array,
    xyxy: Array,
    settings: TrackerSettings,
) -> Array | None:
    """A (2, 3) map if most `witnesses` miss their boxes by one shift, else None.

    `witnesses` are rows of tracks whose own velocity is known. That is already in the
    forecast, so traffic that all flows one way leaves nothing to explain.
    """
    if len(witnesses) < _LEAST_WITNESSES:
        return None
    floor = settings.match_evidence
    unmoved = np.maximum(fits[witnesses].max(axis=1), floor)
    room = forecast.peaks[witnesses] - unmoved
    if np.count_nonzero(room > settings.camera_evidence) * 2 <= len(witnesses):
        return None

    expected = forecast.xyxy[witnesses]
    unlikeness = np.abs(np.log(sides(xyxy) / sides(expected)[:, None])).sum(axis=2)
    likeliest = np.argsort(unlikeness, axis=None, kind="stable")[:_SHIFTS_TRIED]
    rows, columns = np.unravel_index(likeliest, unlikeness.shape)
    shifts = boxes.centres(xyxy[columns] - expected[rows])
    unshifted = xyxy - np.tile(shifts, 2)[:, None]
    shifted = forecast.fit(unshifted.reshape(-1, 4))[witnesses]
    shifted = shifted.reshape(len(witnesses), len(shifts), len(xyxy))
    gains = np.maximum(shifted.max(axis=2), floor) - unmoved[:, None]
    # Any one track can be made to fit by some shift, so the best one proves nothing.
    proofs = gains.sum(axis=0) - gains.max(axis=0)
    best = proofs.argmax()
    agree = gains[:, best] > 0
    if proofs[best] < settings.camera_evidence or agree.sum() * 2 <= len(witnesses):
        return None
    errors = xyxy[shifted[agree, best].argmax(axis=1)] - expected[agree]
    return np.column_stack([np.eye(2), np.median(boxes.centres(errors), axis=0)])
