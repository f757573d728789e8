"""A list's vectors, one for each row, in the HDF5 file of triplet-reid."""

from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from roadsight.drafts import replacing
from roadsight.errors import InputError
from roadsight.records import Array

MAX_BYTES = 8_000_000_000


@dataclass(frozen=True, slots=True)
class Embeddings:
    vectors: Array
    """(N, D), in the order of the list."""
    model: str | None = None
    """Like `metric`, unknown in a file that another program wrote."""
    metric: str | None = None
    """The distance that the model was trained for."""


def write_embeddings(path: Path, embeddings: Embeddings, views: Array) -> None:
    """`views` is (V, N, D): each picture's vectors before they were averaged."""
    with (
        replacing(path) as draft,
        draft.open("w+b") as stream,
        h5py.File(stream, "w") as file,
    ):
        file["emb"] = embeddings.vectors.astype(np.float32)
        if len(views) > 1:
            file["emb_aug"] = views.astype(np.float32)
        file.attrs.update(model=embeddings.model, metric=embeddings.metric)


def read_embeddings(path: Path) -> Embeddings:
    try:
        with path.open("rb") as stream, h5py.File(stream) as file:
            table = file.get("emb")
            if not isinstance(table, h5py.Dataset):
                raise InputError(f"{path}: it has no dataset named emb")
            if table.ndim != 2 or table.dtype.kind not in "fiu" or not table.size:
                raise InputError(f"{path}: emb must hold numbers, a row to a picture")
            if table.nbytes > MAX_BYTES:
                raise InputError(f"{path}: over {MAX_BYTES // 10**9} GB, the limit")
            vectors = table[:]
            model, metric = (file.attrs.get(name) for name in ("model", "metric"))
    except OSError as error:
        reason = error.strerror if error.filename else "not an HDF5 file, or damaged"
        raise InputError(f"{path}: {reason}") from error
    if len(broken := np.flatnonzero(~np.isfinite(vectors).all(axis=1))):
        raise InputError(f"{path}: vector {broken[0] + 1} holds NaN or infinity")
    model, metric = (
        each if isinstance(each, str) else None for each in (model, metric)
    )
    return Embeddings(vectors, model, metric)
