"""google/siglip-base-patch16-224: pictures and words as vectors of one space."""

from collections.abc import Sequence

import cv2
import numpy as np

from roadsight.inference import Model, Runtime, load_model
from roadsight.inference.hub import HubGraph
from roadsight.inference.stretching import stretched
from roadsight.records import Array
from roadsight.video.frame import BLANK

REPOSITORY = "google/siglip-base-patch16-224"
_WEIGHTS_SHA256 = "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"
_TOKENISER_SHA256 = "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920"
PICTURES = HubGraph("siglip-pictures.onnx", REPOSITORY, _WEIGHTS_SHA256)
WORDS = HubGraph("siglip-words.onnx", REPOSITORY, _WEIGHTS_SHA256)
SIGLIP_ID = f"siglip-{_WEIGHTS_SHA256[:12]}"
"""Of the weights, not of a graph: stored vectors outlive a rebuilt graph."""
EMBEDDING = "embedding"
SIDE_PX = 224
TOKENS = 64
_MAX_ASPECT = 1.4
_END, _UNKNOWN = 1, 2


class Siglip:
    """The half that looks at pictures. It may be called from many threads."""

    id = SIGLIP_ID

    def __init__(self, model: Model) -> None:
        self._model = model

    def embed(self, picture: Array) -> Array:
        """(H, W, 3) uint8 BGR of any size in, a (768,) unit vector out."""
        return mean_direction([self._model(_fitted(picture))[EMBEDDING]])


class SiglipWords:
    """The half that reads English."""

    def __init__(self, runtime: Runtime = "auto") -> None:
        from tokenizers import Tokenizer  # Only words need it.

        path = WORDS.fetch_file("tokenizer.json", _TOKENISER_SHA256)
        self._tokeniser = Tokenizer.from_file(str(path))
        self._model = load_model(WORDS.fetch(), runtime)

    def embed(self, text: str) -> Array:
        """A (768,) unit vector. Raises ValueError where the text cannot be read."""
        ids = self._tokeniser.encode(text).ids
        if len(ids) > TOKENS:
            raise ValueError("too long: SigLIP reads about 40 words at most")
        if set(ids) <= {_END, _UNKNOWN, self._tokeniser.token_to_id("▁")}:
            raise ValueError("holds no word that SigLIP reads; write in English")
        # It was trained on texts padded to one length with their end mark.
        tokens = np.array(ids + [_END] * (TOKENS - len(ids)), np.int64)
        return mean_direction([self._model(tokens)[EMBEDDING]])


def load_siglip(runtime: Runtime = "auto") -> Siglip:
    return Siglip(load_model(PICTURES.fetch(), runtime))


def mean_direction(vectors: Sequence[Array]) -> Array:
    total = np.sum(vectors, axis=0, dtype=np.float32)
    direction: Array = total / np.linalg.norm(total)
    return direction


def _fitted(picture: Array) -> Array:
    """Squashed square as SigLIP's photos were, and no more than they were."""
    height, width = picture.shape[:2]
    if (missing := round(width / _MAX_ASPECT) - height) > 1:
        borders = (missing // 2, missing // 2, 0, 0)
        picture = cv2.copyMakeBorder(
            picture, *borders, cv2.BORDER_CONSTANT, value=BLANK
        )
    if max(picture.shape) < SIDE_PX:
        return cv2.resize(picture, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_CUBIC)
    return stretched(picture, SIDE_PX, SIDE_PX)
