"""A stage's state as bytes. Reading builds the stated types alone, and runs no code."""

from typing import Any

import msgspec
import numpy as np

from ..v1.passages_pb2 import Tensor
from .wire import array_of, tensor_of


def packed(state: object) -> bytes:
    return msgspec.msgpack.encode(state, enc_hook=_plain)


def unpacked[State](kind: type[State], content: bytes) -> State:
    return msgspec.msgpack.decode(content, type=kind, dec_hook=_array)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return tensor_of(value).SerializeToString()


def _array(_: type, content: Any) -> Any:
    return array_of(Tensor.FromString(content))
