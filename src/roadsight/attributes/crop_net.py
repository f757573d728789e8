"""The small net that looks at every crop."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from roadsight.errors import ModelError
from roadsight.inference import Model
from roadsight.inference.stretching import stretched
from roadsight.records import BODY_TYPES, COLOURS, SERVICES, VIEWPOINTS, Array

DESCRIPTOR = "descriptor"
QUALITY = "quality"
VALUES: dict[str, tuple[str, ...]] = {
    "body_type": BODY_TYPES,
    "colour": COLOURS,
    "service": SERVICES,
    "viewpoint": VIEWPOINTS,
}
"""Each attribute's values, in the order of its probabilities."""


@dataclass(frozen=True, slots=True)
class CropOutputs:
    descriptor: Array
    """(D,) float32 unit vector."""
    probabilities: Mapping[str, Array]
    """For each attribute, in the order of its VALUES."""
    size_px: float
    """The side of a square with the crop's area."""
    quality: float = 0.5
    """The chance that the rest is right. It is near 0 where no vehicle shows."""


class CropNet:
    """May be called from many threads.

    The model takes (B, S, S, 3) uint8 BGR pictures, and gives `descriptor`, `quality`
    and the probabilities of each attribute. One that it lacks is never known.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._side_px = _input_side_px(model)
        blank = model(np.zeros((self._side_px, self._side_px, 3), np.uint8))
        if DESCRIPTOR not in blank or blank[DESCRIPTOR].ndim != 1:
            raise ModelError(f"{model.id}: a crop net must give a vector `descriptor`")
        for name, values in VALUES.items():
            if name in blank and blank[name].shape != (len(values),):
                raise ModelError(
                    f"{model.id}: a crop net must give {len(values)} "
                    f"probabilities named `{name}`"
                )
        self.id = model.id
        self.descriptor_size = len(blank[DESCRIPTOR])

    def __call__(self, picture: Array) -> CropOutputs:
        """`picture` shows one vehicle: (H, W, 3) uint8 BGR of any size."""
        return self.many([picture])[0]

    def many(self, pictures: Sequence[Array]) -> list[CropOutputs]:
        squares = [stretched(each, self._side_px, self._side_px) for each in pictures]
        return list(
            map(self._understood, pictures, self._model.many(squares), strict=True)
        )

    @staticmethod
    def _understood(picture: Array, outputs: Mapping[str, Array]) -> CropOutputs:
        descriptor = outputs[DESCRIPTOR].astype(np.float32)
        return CropOutputs(
            descriptor / max(float(np.linalg.norm(descriptor)), 1e-12),
            {
                name: outputs.get(name, np.full(len(values), 1 / len(values)))
                for name, values in VALUES.items()
            },
            math.sqrt(picture.shape[0] * picture.shape[1]),
            float(outputs[QUALITY][0]) if QUALITY in outputs else 0.5,
        )


def _input_side_px(model: Model) -> int:
    match model.session.input_shape:
        case (_, int(height), width, 3) if (
            height == width and model.session.input_dtype == np.uint8
        ):
            return height
    raise ModelError(
        f"{model.id}: a crop net must take square uint8 pictures of one size, "
        "with the channels last"
    )
