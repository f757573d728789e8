"""Models that a Triton server runs, behind the same interface as local ones."""

import itertools
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from prometheus_client import Histogram
from tritonclient import grpc as triton
from tritonclient.utils import InferenceServerException, triton_to_np_dtype

from roadsight.errors import ModelError
from roadsight.inference import Model, Runtime
from roadsight.inference.model import model_id
from roadsight.records import Array

from .waiting import UnavailableError, Waiting, patiently

TRITON = "Triton"
METADATA_PARAMETER = "roadsight_metadata"
INFERENCE = Histogram("roadsight_triton_seconds", "Calls to Triton", ["model"])
_TIMEOUT_S = 60.0
_PASSING = ("UNAVAILABLE", "DEADLINE_EXCEEDED", "NOT_FOUND", "CANCELLED")
_DOUBTS = 5
"""Tries after an internal error, which may be the input's fault or the server's: a GPU
that is full, or a model's process that died."""
_CHANNEL = [
    # Any argument of ours replaces the client's own, which lift the 4 MB limit.
    ("grpc.max_send_message_length", -1),
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_reconnect_backoff_ms", 2000),
    ("grpc.lb_policy_name", "round_robin"),
]


def served_name(identity: str) -> str:
    """It holds the file's digest, so a server with other weights is never used."""
    return "".join(
        each if each.isascii() and each.isalnum() else "-" for each in identity
    )


def triton_loader(
    address: str, waiting: Waiting | None
) -> Callable[[Path, Runtime], Model]:
    """With `waiting`, calls wait for the server; without, they raise."""
    client = triton.InferenceServerClient(address, channel_args=_CHANNEL)

    def load(path: Path, _: Runtime) -> Model:
        identity = model_id(path)
        session = patiently(
            waiting,
            TRITON,
            partial(TritonSession, client, served_name(identity), waiting),
        )
        return Model(identity, session, max(session.max_batch, 1))

    return load


class TritonSession:
    def __init__(self, client: Any, name: str, waiting: Waiting | None) -> None:
        self._client = client
        self._name = name
        self._waiting = waiting
        with self._reaching():
            ports = client.get_model_metadata(name, client_timeout=5)
            config = client.get_model_config(name, client_timeout=5).config
        [self._input] = ports.inputs
        self.max_batch: int = config.max_batch_size
        self.input_shape = tuple(
            None if side < 0 else side for side in self._input.shape
        )
        self.input_dtype = np.dtype(triton_to_np_dtype(self._input.datatype))
        self.output_names = tuple(each.name for each in config.output)
        self.metadata = json.loads(
            config.parameters[METADATA_PARAMETER].string_value or "{}"
        )

    def run(self, batch: Array) -> list[Array]:
        request = triton.InferInput(self._input.name, batch.shape, self._input.datatype)
        request.set_data_from_numpy(batch)
        infer = partial(self._infer, request, itertools.count())
        reply = patiently(self._waiting, TRITON, infer)
        return [reply.as_numpy(name).copy() for name in self.output_names]

    def _infer(self, request: Any, tries: Iterator[int]) -> Any:
        in_doubt = self._waiting is not None and next(tries) < _DOUBTS
        passing = (*_PASSING, "INTERNAL") if in_doubt else _PASSING
        with self._reaching(passing), INFERENCE.labels(self._name).time():
            return self._client.infer(self._name, [request], client_timeout=_TIMEOUT_S)

    @contextmanager
    def _reaching(self, passing: tuple[str, ...] = _PASSING) -> Iterator[None]:
        try:
            yield
        except InferenceServerException as error:
            may_pass = str(error.status()).endswith(passing)
            kind = UnavailableError if may_pass else ModelError
            raise kind(f"the model {self._name}: {error.message()}") from error
