"""Measures how the camera itself moved between two frames."""

import cv2
import numpy as np

from roadsight.records import Array

_CHANGE = 10
_MIN_POINTS = 12
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def camera_motion(before: Array, after: Array, vehicles: Array) -> Array | None:
    """The (2, 3) affine map between two grey thumbnails, or None if it cannot be told.

    `vehicles` are xyxy in the thumbnails' pixels: they move on their own.
    """
    background = np.full(before.shape, 255, np.uint8)
    for left, top, right, bottom in vehicles.astype(int).tolist():
        background[max(0, top - 2) : bottom + 3, max(0, left - 2) : right + 3] = 0
    # Most cameras are fixed, and most of their edges have not changed at all.
    contrast = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, _NEIGHBOURS)
    edges = (contrast > 4 * _CHANGE) & (background > 0)
    changed = (cv2.absdiff(before, after) > _CHANGE) & edges
    if np.count_nonzero(changed) <= 0.2 * np.count_nonzero(edges):
        return np.eye(2, 3)
    points = cv2.goodFeaturesToTrack(before, 80, 0.01, 10, mask=background)
    if points is None or len(points) < _MIN_POINTS:
        return None
    moved, status, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=(15, 15)
    )
    followed = status.ravel() > 0
    if followed.sum() < _MIN_POINTS:
        return None
    motion, agree = cv2.estimateAffinePartial2D(
        points[followed], moved[followed], ransacReprojThreshold=1
    )
    return motion if motion is not None and agree.mean() >= 0.5 else None
