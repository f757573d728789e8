"""The library's records to protobuf messages and back, field by field of one name.

A record's field that its message lacks is an error, so that none is lost on the way.
"""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
from google.protobuf.message import Message
from pydantic import BaseModel

from roadsight.errors import InputError
from roadsight.records import Array

from ..v1.passages_pb2 import Tensor

_Convert = Callable[[Any], Any]
_DTYPES = frozenset(("<f2", "<f4", "<f8", "<i4", "<i8", "|u1", "|b1"))


def encoded[Kind: Message](kind: type[Kind], record: object) -> Kind:
    return kind(**_plain(record))


def decoded[Record](kind: type[Record], message: Message) -> Record:
    """Raises InputError for a value that no record could hold."""
    record: Record = _reader(kind)(message)  # type: ignore[arg-type]
    return record


def tensor_of(array: Array) -> Tensor:
    return Tensor(dtype=array.dtype.str, shape=array.shape, data=array.tobytes())


def array_of(tensor: Tensor) -> Array:
    if tensor.dtype not in _DTYPES:
        raise InputError(f"a tensor cannot be of the type {tensor.dtype[:20]!r}")
    if len(tensor.data) != math.prod(tensor.shape) * np.dtype(tensor.dtype).itemsize:
        raise InputError("a tensor's data does not fill its shape")
    return np.frombuffer(tensor.data, tensor.dtype).reshape(tensor.shape).copy()


def _plain(record: Any) -> dict[str, Any]:
    """As a message's constructor takes it."""
    kind: Any = type(record)
    return {
        name: write(value)
        for name, write in _writers(kind)
        if (value := getattr(record, name)) is not None
    }


@cache
def _writers(kind: type) -> list[tuple[str, _Convert]]:
    hints = get_type_hints(kind)
    return [(each.name, _writer(_present(hints[each.name]))) for each in fields(kind)]


def _present(hint: Any) -> Any:
    """The hint without its None."""
    if get_origin(hint) in (Union, UnionType):
        [hint] = (each for each in get_args(hint) if each is not NoneType)
    return hint


def _is_settings(hint: Any) -> bool:
    return not get_origin(hint) and issubclass(hint, BaseModel)


def _writer(hint: Any) -> _Convert:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Array:
        return tensor_of
    if hint == dict[str, Any]:
        return json.dumps
    if origin in (dict, Mapping):
        write = _writer(arguments[1])
        return lambda entries: {key: write(each) for key, each in entries.items()}
    if origin in (tuple, list):
        write = _writer(arguments[0])
        return lambda items: [write(each) for each in items]
    if is_dataclass(hint):
        return _plain
    if _is_settings(hint):
        return lambda each: each.model_dump_json(by_alias=True, exclude_defaults=True)
    # numpy's numbers pass for Python's everywhere but here.
    return hint if hint in (float, int, bool) else lambda value: value


@cache
def _reader(hint: Any) -> _Convert:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Array:
        return array_of
    if hint == dict[str, Any]:
        return json.loads
    if origin in (dict, Mapping):
        read = _reader(arguments[1])
        # A message's map has no order of its own.
        return lambda entries: {key: read(entries[key]) for key in sorted(entries)}
    if origin in (tuple, list):
        read, counted = (
            _reader(arguments[0]),
            arguments[-1] is not ... and origin is tuple,
        )
        return lambda items: origin(
            map(read, _counted(items, len(arguments)) if counted else items)
        )
    if origin is Literal:
        return lambda value: _one_of(value, arguments)
    if is_dataclass(hint):
        return _record_reader(hint)
    if _is_settings(hint):
        return lru_cache(4096)(hint.model_validate_json)
    if hint is datetime:
        return lambda stamp: stamp.ToDatetime(UTC)
    return _finite if hint is float else lambda value: value


def _record_reader(kind: Any) -> _Convert:
    hints = get_type_hints(kind)
    plan = [
        (each.name, _reader(_present(hint)), _present(hint) != hint)
        for each in fields(kind)
        for hint in [hints[each.name]]
    ]

    def read_record(message: Message) -> Any:
        given = {field.name for field, _ in message.ListFields()}
        return kind(
            **{
                name: None
                if optional and name not in given
                else read(getattr(message, name))
                for name, read, optional in plan
            }
        )

    return read_record


def _counted(items: Any, count: int) -> Any:
    if len(items) != count:
        raise InputError(f"{len(items)} numbers where there must be {count}")
    return items


def _one_of(value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise InputError(f"{value[:40]!r} is none of {', '.join(choices)}")
    return value


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise InputError(f"{value} is no number that a record can hold")
    return value
