"""Names for the arrays that the simulator passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
# OpenCV's stubs do not keep the element type, which is uint8 throughout.
Picture = NDArray[Any]

Point = tuple[float, float, float]
Bgr = tuple[float, float, float]
