"""Mends the box of a long vehicle by its wheels. A detector often leaves out the cab
or the last trailer, or misses the vehicle altogether."""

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
_OVERHANG, _LONG_OVERHANG, _MAX_OVERHANG = 0.9, 2, 4
"""Of a vehicle past its outer wheels, in their diameters."""
_MAX_HEIGHT = 4.6


def framed(frame: Frame, xyxy: Array, net: WheelNet, settings: AxleSettings) -> Array:
    """`xyxy`, fitted to all the wheels that are in its row and its own."""
    if xyxy[2] - xyxy[0] < _MIN_ASPECT * (xyxy[3] - xyxy[1]):
        return xyxy
    for _ in range(_MAX_LOOKS):
        reach = _LOOK_SHARE * (xyxy[2] - xyxy[0]) * np.array([-1, 0, 1, 0])
        wider = boxes.clipped(xyxy + reach, frame.width, frame.height)
        wheels = net(cut(frame, wider))
        row = [
            placed(wheel.xyxy, region_of(frame, wider))
            for wheel in evidence_of(wheels, settings).wheels
            if not wheel.rejected
        ]
        if len(row) < 2:
            break
        fitted = _fitted(xyxy, np.array(row), xyxy[2] - xyxy[0] == frame.width)
        goes_on = np.greater(wheels.beyond, _GOES_ON_FROM) & (wider != xyxy)[::2]
        fitted[::2] = np.where(goes_on, wider[::2], fitted[::2])
        fitted = boxes.clipped(fitted, frame.width, frame.height)
        if np.allclose(fitted, xyxy, atol=1):
            break
        xyxy = fitted
    return xyxy


def _fitted(xyxy: Array, row: Array, spans_picture: bool) -> Array:
    """A loose box leaves the wheels few of the net's pixels. A detector's is never
    shortened, though: the wheels of its far end may be hidden."""
    wheels, diameter = hull(row), diameters(row).max()
    fitted = xyxy.astype(float)
    for end, outward in ((0, -1), (2, 1)):
        overhang = outward * (xyxy[end] - wheels[end]) / diameter
        if overhang < 0:
            fitted[end] = wheels[end] + outward * _OVERHANG * diameter
        elif overhang > _MAX_OVERHANG and spans_picture:
            fitted[end] = wheels[end] + outward * _LONG_OVERHANG * diameter
    if len(row) > 2 and xyxy[3] - wheels[3] > diameter / 2:
        fitted[1::2] = max(xyxy[1], wheels[3] - _MAX_HEIGHT * diameter), wheels[3]
    return fitted


def placed(fractions: ArrayLike, region: tuple[int, int, int, int]) -> Array:
    """From a box in fractions of a crop to one in pixels of its frame."""
    corner, end = np.reshape(region, (2, 2))
    xyxy: Array = np.tile(corner, 2) + np.asarray(fractions) * np.tile(end - corner, 2)
    return xyxy
