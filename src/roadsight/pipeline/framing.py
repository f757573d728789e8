"""Mends the box of a long vehicle by its wheels. A detector often leaves out the cab
or the last trailer."""

import numpy as np
from numpy.typing import ArrayLike

from roadsight import boxes
from roadsight.axles import AxleSettings, WheelNet, evidence_of
from roadsight.axles.line import diameters
from roadsight.detection.cropping import cut, region_of
from roadsight.detection.subject import hull
from roadsight.records import Array
from roadsight.video.frame import Frame

_MIN_ASPECT = 1.15
_MAX_LOOKS = 3
_LOOK_SHARE = 0.2
"""How far past each end it looks, as a share of the box's length."""
_GOES_ON_FROM = 0.4
_OVERHANG = 0.9
"""Of a vehicle past its outer wheels, in their diameters."""
_MAX_HEIGHT = 4.6


def framed(frame: Frame, xyxy: Array, net: WheelNet, settings: AxleSettings) -> Array:
    """`xyxy`, lengthened to all the wheels that are in its row and its own."""
    if xyxy[2] - xyxy[0] < _MIN_ASPECT * (xyxy[3] - xyxy[1]):
        return xyxy
    for _ in range(_MAX_LOOKS):
        reach = _LOOK_SHARE * (xyxy[2] - xyxy[0]) * np.array([-1, 0, 1, 0])
        wider = boxes.clipped(xyxy + reach, frame.width, frame.height)
        wheels = net(cut(frame, wider))
        counted = [
            placed(wheel.xyxy, region_of(frame, wider))
            for wheel in evidence_of(wheels, settings).wheels
            if not wheel.rejected
        ]
        if len(counted) < 2:
            break
        left, _, right, ground = hull(row := np.array(counted))
        diameter = diameters(row).max()
        overhang = _OVERHANG * diameter
        longer = xyxy.astype(float)
        if left < xyxy[0]:
            longer[0] = left - overhang
        if right > xyxy[2]:
            longer[2] = right + overhang
        if len(row) > 2 and xyxy[3] - ground > diameter / 2:
            # A loose box leaves the wheels few of the net's pixels.
            longer[1::2] = max(xyxy[1], ground - _MAX_HEIGHT * diameter), ground
        goes_on = np.greater(wheels.beyond, _GOES_ON_FROM)
        longer[::2] = np.where(goes_on, wider[::2], longer[::2])
        longer = boxes.clipped(longer, frame.width, frame.height)
        if np.allclose(longer, xyxy, atol=1):
            break
        xyxy = longer
    return xyxy


def placed(fractions: ArrayLike, region: tuple[int, int, int, int]) -> Array:
    """From a box in fractions of a crop to one in pixels of its frame."""
    corner, end = np.reshape(region, (2, 2))
    xyxy: Array = np.tile(corner, 2) + np.asarray(fractions) * np.tile(end - corner, 2)
    return xyxy
