"""The 15 corruptions of Horse-C and ImageNet-C, each at 5 severities, seeded."""

import contextlib
import importlib.util
import io
import threading
import zlib

import cv2
import numpy as np

from roadsight.errors import UsageError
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


def require_library() -> None:
    """With its dependencies, it would put a second OpenCV over the headless one."""
    if not all(map(importlib.util.find_spec, ("imagecorruptions", "numba", "skimage"))):
        raise UsageError(
            'robustness needs more: in a clone, pip install ".[training]" '
            "and then pip install --no-deps imagecorruptions-imaug"
        )


def corrupted(picture: Array, corruption: str, severity: int, seed: int = 0) -> Array:
    """BGR in and out. The same pixels and seed always give the same result, and other
    pixels get other noise."""
    from imagecorruptions import corrupt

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
