"""Draws predicted points on a frame."""

import cv2
import numpy as np

from roadsight.records import Array
from roadsight.video.frame import Frame

SIDES_PX = (640, 1920)
"""The least and most of the longer side: small frames are enlarged for their dots."""
_SHIFT = 4
"""OpenCV draws at fractions of a pixel, in this many bits."""


def annotated(frame: Frame, points: Array, min_likelihood: float) -> Array:
    """Each part has its own colour, from blue for the first to red for the last. A
    point under `min_likelihood` is a ring, not a dot."""
    sides = np.array([frame.width, frame.height])
    size = np.maximum(sides * np.clip(sides.max(), *SIDES_PX) // sides.max(), 1)
    picture = frame.picture((int(size[0]), int(size[1])))
    ramp = np.linspace(24, 240, len(points)).astype(np.uint8)[:, None]
    colours = cv2.applyColorMap(ramp, cv2.COLORMAP_TURBO)[:, 0].tolist()
    centres = ((points[:, :2] + 0.5) * size / sides - 0.5) * 2**_SHIFT
    radius = int(size.max() / 150 * 2**_SHIFT)
    for centre, likelihood, colour in zip(
        centres.round().astype(int).tolist(), points[:, 2], colours, strict=True
    ):
        filled = cv2.FILLED if likelihood >= min_likelihood else 1
        for ink, thickness in (((0, 0, 0), 2), (colour, filled)):
            cv2.circle(picture, centre, radius, ink, thickness, cv2.LINE_AA, _SHIFT)
    return picture
