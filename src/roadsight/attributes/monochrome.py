"""Tells grey and infrared footage from colour."""

import cv2
import numpy as np

from roadsight.records import Array

_SIDE_PX = 96
_CAPTION_ROWS = 10
_MAX_TINT = 0.2
_MAX_CHROMA = 2.5
_COLOURED_PERCENT = 0.5


def is_monochrome(picture: Array) -> bool:
    """Whether a whole frame or photo, (H, W, 3) uint8 BGR, holds no colour.

    An even tint, as infrared gives, is no colour, and nor are captions along the top
    and bottom. Even a grey car on a grey road has more chroma than grey footage.
    """
    # Averaging cancels the chroma noise of sensors and codecs.
    sampled = cv2.resize(picture, (3 * _SIDE_PX, 3 * _SIDE_PX))
    small = cv2.resize(sampled, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA)
    scene = cv2.cvtColor(small[_CAPTION_ROWS:-_CAPTION_ROWS], cv2.COLOR_BGR2YCrCb)
    pixels = scene.reshape(-1, 3).astype(np.float32)
    luma, chroma = pixels[:, 0], pixels[:, 1:] - 128
    energy = max(float(np.square(luma).sum()), 1)
    tint = (luma @ chroma / energy).clip(-_MAX_TINT, _MAX_TINT)
    untinted = np.linalg.norm(chroma - np.outer(luma, tint), axis=1)
    return bool(np.percentile(untinted, 100 - _COLOURED_PERCENT) < _MAX_CHROMA)
