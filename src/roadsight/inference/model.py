"""The one interface to every model."""

import hashlib
import importlib
import importlib.util
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

from roadsight.errors import ModelError
from roadsight.records import Array

Runtime = Literal["auto", "openvino", "onnxruntime"]


class Session(Protocol):
    """A graph of one input, loaded into a runtime."""

    input_shape: tuple[int | None, ...]
    """None where the graph leaves a side open."""
    input_dtype: np.dtype[np.generic]
    output_names: tuple[str, ...]
    metadata: Mapping[str, str]

    def run(self, batch: Array) -> list[Array]:
        """Uses one core, and may be called from many threads. It is given a batch of
        one, unless its Model has a larger `max_batch`."""


@dataclass(frozen=True)
class Model:
    id: str
    """The file's name and a digest of its content."""
    session: Session
    max_batch: int = 1

    def __call__(self, item: Array) -> dict[str, Array]:
        """One input and its outputs by name, none with a batch axis."""
        return self._named(np.ascontiguousarray(item)[None])[0]

    def many(self, items: Sequence[Array]) -> list[dict[str, Array]]:
        """Inputs of one shape, in as few calls as the runtime gains by."""
        if self.max_batch == 1:
            return [self(item) for item in items]
        return [
            outputs
            for first in range(0, len(items), self.max_batch)
            for outputs in self._named(np.stack(items[first : first + self.max_batch]))
        ]

    def _named(self, batch: Array) -> list[dict[str, Array]]:
        outputs = zip(self.session.output_names, self.session.run(batch), strict=True)
        named = dict(outputs)
        return [
            {name: output[row] for name, output in named.items()}
            for row in range(len(batch))
        ]


def bundled(name: str) -> Path:
    return Path(__file__).parent.parent / "models" / name


def load_model(path: Path, runtime: Runtime = "auto") -> Model:
    if runtime == "auto":
        runtime = _best_runtime()
    if importlib.util.find_spec(runtime) is None:
        raise ModelError(f"{runtime} is not installed: pip install {runtime}")
    return _loaded(path.absolute(), model_id(path), runtime)


def model_id(path: Path) -> str:
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}") from error
    return f"{path.stem}-{digest[:12]}"


@lru_cache(maxsize=8)
def _loaded(path: Path, known_as: str, runtime: Runtime) -> Model:
    """Compiling a graph takes a hundred times as long as running it."""
    backend = importlib.import_module(f"roadsight.inference.{runtime}_session")
    try:
        session = backend.open_session(path)
    except Exception as error:  # The runtimes' errors share no narrower base.
        reason = str(error).strip().splitlines()[-1]
        raise ModelError(f"{path}: not an ONNX model that runs ({reason})") from error
    return Model(known_as, session)


def _best_runtime() -> Runtime:
    on_x86 = platform.machine().lower() in ("x86_64", "amd64")
    if on_x86 and importlib.util.find_spec("openvino"):
        return "openvino"
    return "onnxruntime"
