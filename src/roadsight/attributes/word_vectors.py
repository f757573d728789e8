"""SigLIP's vectors of texts. Each takes 50 ms, so none is computed twice."""

import hashlib
import io
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from roadsight.attributes.siglip import SIGLIP_ID, SiglipWords
from roadsight.drafts import write_whole
from roadsight.errors import UsageError
from roadsight.inference import Runtime, bundled
from roadsight.inference.hub import cache_folder
from roadsight.records import Array

log = logging.getLogger(__name__)

BUNDLED = bundled("siglip-words.npz")


def word_vectors(texts: Sequence[str], runtime: Runtime = "auto") -> Array:
    """(texts, 768) unit vectors: bundled, cached, or else computed now and cached."""
    known = _read(BUNDLED)
    if missing := [text for text in dict.fromkeys(texts) if text not in known]:
        digest = hashlib.sha256("\n".join([SIGLIP_ID, *missing]).encode()).hexdigest()
        cache = cache_folder() / "words" / f"{digest[:16]}.npz"
        if not cache.exists():
            log.info("Reading %d new names of the catalogue, once", len(missing))
            write_vectors(cache, missing, runtime)
        known |= _read(cache)
    vectors = np.array([known[text] for text in texts], np.float32)
    units: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units


def write_vectors(path: Path, texts: Sequence[str], runtime: Runtime = "auto") -> None:
    words, rows = SiglipWords(runtime), []
    for text in texts:
        try:
            rows.append(words.embed(text))
        except ValueError as error:
            raise UsageError(f"the catalogue's {text!r:.80}: {error}") from error
    # A few dimensions are far larger than the rest, so each has its own 8-bit scale.
    scales = np.abs(rows).max(axis=0) / 127
    levels = np.round(rows / scales).astype(np.int8)
    content = io.BytesIO()
    np.savez_compressed(content, texts=texts, levels=levels, scales=scales)
    write_whole(path, content.getvalue())


def _read(path: Path) -> dict[str, Array]:
    with np.load(path) as file:
        vectors = file["levels"] * file["scales"]
        return dict(zip(file["texts"].tolist(), vectors, strict=True))
