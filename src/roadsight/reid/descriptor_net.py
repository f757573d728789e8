"""Any net that turns a picture into a vector: the crop net, or one of `reid train`."""

import numpy as np

from roadsight.errors import ModelError
from roadsight.inference import Model
from roadsight.inference.stretching import input_size, stretched
from roadsight.records import Array

OUTPUT = "descriptor"


class DescriptorNet:
    """May be called from many threads.

    The model takes (B, H, W, 3) uint8 BGR pictures and gives a vector `descriptor`.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self.id = model.id
        self.width, self.height = input_size(model)
        blank = model(np.zeros((self.height, self.width, 3), np.uint8))
        if OUTPUT not in blank or blank[OUTPUT].ndim != 1:
            raise ModelError(f"{model.id}: it must give a vector named `{OUTPUT}`")
        self.size = len(blank[OUTPUT])

    def __call__(self, picture: Array) -> Array:
        """(H, W, 3) uint8 BGR of any size in, a (D,) float32 unit vector out."""
        return unit(self.embedding(picture))

    def embedding(self, picture: Array) -> Array:
        """As the net gives it. Its length counts where it was trained on distances."""
        fitted = stretched(picture, self.width, self.height)
        return self._model(fitted)[OUTPUT].astype(np.float32)


def unit(vectors: Array) -> Array:
    """Along the last axis. Zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Array = vectors / np.maximum(lengths, 1e-12)
    return scaled


def shot_weight(quality: float) -> float:
    """A crop's share in its passage's descriptor."""
    return quality**3 + 1e-6
