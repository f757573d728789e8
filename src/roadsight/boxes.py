"""Geometry of (N, 4) xyxy boxes."""

import numpy as np

from roadsight.records import Array


def areas(xyxy: Array) -> Array:
    sides: Array = np.maximum(xyxy[..., 2:] - xyxy[..., :2], 0)
    return sides[..., 0] * sides[..., 1]


def intersections(first: Array, second: Array) -> Array:
    """(N, M) area shared by each pair."""
    sides: Array = np.minimum(first[:, None, 2:], second[:, 2:])
    sides = np.maximum(sides - np.maximum(first[:, None, :2], second[:, :2]), 0)
    shared: Array = sides[..., 0] * sides[..., 1]
    return shared


def iou(first: Array, second: Array) -> Array:
    """(N, M) intersection over union."""
    shared = intersections(first, second)
    union = areas(first)[:, None] + areas(second) - shared
    ratios: Array = shared / np.maximum(union, 1e-12)
    return ratios


def covered_share(first: Array, second: Array) -> Array:
    """(N, M) share of each box of `first` that lies inside each of `second`."""
    shares: Array = intersections(first, second)
    return shares / np.maximum(areas(first), 1e-12)[:, None]


def clipped(xyxy: Array, width: float, height: float) -> Array:
    inside: Array = np.clip(xyxy, 0, [width, height, width, height])
    return inside


def from_xywh(xywh: Array) -> Array:
    """From left, top, width and height."""
    return np.concatenate([xywh[..., :2], xywh[..., :2] + xywh[..., 2:]], axis=-1)


def from_centres(cxcywh: Array) -> Array:
    """From centre, width and height."""
    centres, halves = cxcywh[..., :2], cxcywh[..., 2:] / 2
    return np.concatenate([centres - halves, centres + halves], axis=-1)


def centres(xyxy: Array) -> Array:
    points: Array = (xyxy[..., :2] + xyxy[..., 2:]) / 2
    return points


def positions(xyxy: Array) -> Array:
    """(N, 2) where each vehicle stands: the middle of its box's lower edge."""
    return np.stack([(xyxy[..., 0] + xyxy[..., 2]) / 2, xyxy[..., 3]], axis=-1)
