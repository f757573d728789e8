"""Keeping tracks in place while the camera moves."""

from collections.abc import Sequence

import numpy as np

from roadsight.records import Array
from roadsight.tracking.motion import Forecast
from roadsight.tracking.settings import TrackerSettings
from roadsight.tracking.track import Track


def follow_camera(tracks: Sequence[Track], affine: Array) -> None:
    """Moves all that `tracks` remember by a (2, 3) map of the picture."""
    if not tracks:
        return
    # Mapping two corners would shear a box under rotation: turn only its centre.
    linear = affine[:, :2]
    zoom = np.sqrt(abs(np.linalg.det(linear))) * np.eye(2)
    same, other = (linear + zoom) / 2, (linear - zoom) / 2
    edges = np.block([[same, other], [other, same]])
    offset = np.tile(affine[:, 2], 2)

    means = np.array([track.mean for track in tracks]).reshape(-1, 2, 4) @ edges.T
    means[:, 0] += offset
    places = np.array([track.rest_xyxy for track in tracks]) @ edges.T + offset
    for track, mean, place in zip(
        tracks, means.reshape(-1, 8), places.tolist(), strict=True
    ):
        track.mean, track.rest_xyxy = mean, tuple(place)
    waiting = [held for track in tracks for held in track.held]
    if waiting:
        moved = np.array([held.steady_xyxy for held in waiting]) @ edges.T + offset
        for held, xyxy in zip(waiting, moved.tolist(), strict=True):
            held.steady_xyxy = tuple(xyxy)
