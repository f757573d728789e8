"""The 15 corruptions of Horse-C and ImageNet-C, each at 5 severities, seeded."""

import contextlib
import io
import threading
import zlib
from collections.abc import Callable
from functools import cache
from typing import cast

import cv2
import numpy as np

from roadsight.evaluation.corruption_library import make_importable
from roadsight.records import Array

CORRUPTIONS = (
    "gaussian_noise",
    "shot_noise",
    "impulse_noise",
    "defocus_blur",
    "glass_blur",
    "motion_blur",
    "zoom_blur",
    "snow",
    "frost",
    "fog",
    "brightness",
    "contrast",
    "elastic_transform",
    "pixelate",
    "jpeg_compression",
)
SEVERITIES = (1, 2, 3, 4, 5)
_MIN_SIDE_PX = 32
_TAKE_A_SEED = ("impulse_noise", "glass_blur")
_global_state = threading.Lock()


@cache
def library() -> Callable[..., Array]:
    """Its one function. The first call on a machine fetches it."""
    make_importable()
    from imagecorruptions import corrupt

    return cast(Callable[..., Array], corrupt)


def corrupted(picture: Array, corruption: str, severity: int, seed: int = 0) -> Array:
    """BGR in and out. The same pixels and seed always give the same result, and other
    pixels get other noise."""
    corrupt = library()
    height, width = picture.shape[:2]
    below, right = (max(0, _MIN_SIDE_PX - side) for side in (height, width))
    padded = cv2.copyMakeBorder(picture, 0, below, 0, right, cv2.BORDER_REFLECT)
    rgb = cv2.cvtColor(padded, cv2.COLOR_BGR2RGB)
    own = zlib.crc32(f"{seed} {corruption} {severity}".encode(), zlib.crc32(rgb.data))
    options = {"seed": own} if corruption in _TAKE_A_SEED else {}
    # The library draws from numpy's global generator, and prints on some sizes.
    with _global_state, contextlib.redirect_stdout(io.StringIO()):
        before = np.random.get_state()  # noqa: NPY002
        np.random.seed(own)  # noqa: NPY002
        try:
            changed = corrupt(rgb, severity, corruption, **options)
        finally:
            np.random.set_state(before)  # noqa: NPY002
    return cv2.cvtColor(changed[:height, :width], cv2.COLOR_RGB2BGR)
