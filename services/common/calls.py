"""Answers gRPC calls, and turns every failure into a status that names its cause."""

import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from prometheus_client import Histogram

from roadsight.errors import (
    InputError,
    RoadsightError,
    StoreUnavailableError,
    UsageError,
)

from .logs import Scrubber
from .waiting import Stopped, UnavailableError, Waiting

log = logging.getLogger(__name__)

CALLS = Histogram("roadsight_grpc_seconds", "gRPC calls", ["method", "code"])
_MAX_DETAILS = 600
"""Longer ones could pass gRPC's limit on metadata."""

RawAnswer = Callable[[bytes, grpc.ServicerContext], bytes]


class NotFoundError(RoadsightError):
    """The camera, passage or picture does not exist."""


class StatusError(RoadsightError):
    def __init__(self, code: grpc.StatusCode, details: str) -> None:
        super().__init__(details)
        self.code = code


_CODES = (
    ((UnavailableError, StoreUnavailableError), grpc.StatusCode.UNAVAILABLE),
    (NotFoundError, grpc.StatusCode.NOT_FOUND),
    ((InputError, UsageError, DecodeError), grpc.StatusCode.INVALID_ARGUMENT),
    (RoadsightError, grpc.StatusCode.FAILED_PRECONDITION),
)


class Calls:
    def __init__(self, waiting: Waiting, scrub: Scrubber) -> None:
        self._waiting = waiting
        self._scrub = scrub
        self._answers: dict[str, RawAnswer] = {}

    def of(self, apis: Iterable[ServiceDescriptor]) -> grpc.GenericRpcHandler:
        """Every method of these; one that is not offered yet is UNAVAILABLE."""
        return _Methods(
            {
                path: grpc.unary_unary_rpc_method_handler(partial(self._call, path))
                for api in apis
                for path in paths_of(api)
            }
        )

    def offer(
        self, api: ServiceDescriptor, **answers: Callable[[Any], Message]
    ) -> None:
        for method, path in zip(api.methods, paths_of(api), strict=True):
            request = GetMessageClass(method.input_type)
            self.offer_raw(path, partial(_answer, request, answers[method.name]))

    def offer_raw(self, path: str, answer: RawAnswer) -> None:
        self._answers[path] = answer

    def _call(self, path: str, request: bytes, context: grpc.ServicerContext) -> bytes:
        began, code = time.perf_counter(), grpc.StatusCode.OK
        try:
            if path not in self._answers:
                servers = ", ".join(self._waiting.servers)
                raise UnavailableError(f"not ready: waiting for {servers}")
            return self._answers[path](request, context)
        except Stopped:
            code, details = grpc.StatusCode.UNAVAILABLE, "stopping"
        except Exception as error:
            code, details = _status(error)
            if code == grpc.StatusCode.INTERNAL:
                log.exception("%s failed", path)
        finally:
            CALLS.labels(path, code.name).observe(time.perf_counter() - began)
        return context.abort(code, self._scrub(details)[:_MAX_DETAILS])


def paths_of(api: ServiceDescriptor) -> list[str]:
    return [f"/{api.full_name}/{method.name}" for method in api.methods]


class _Methods(grpc.GenericRpcHandler):
    def __init__(self, handlers: dict[str, Any]) -> None:
        self._handlers = handlers

    def service(self, handler_call_details: grpc.HandlerCallDetails) -> Any:
        return self._handlers.get(handler_call_details.method)


def _answer(
    kind: type[Message],
    answer: Callable[[Any], Message],
    request: bytes,
    _: grpc.ServicerContext,
) -> bytes:
    message = kind.FromString(request)
    _refuse_nul(message)
    return answer(message).SerializeToString()


def _refuse_nul(value: object) -> None:
    """Postgres holds no text with one."""
    if isinstance(value, str):
        if "\0" in value:
            raise UsageError("text cannot hold a NUL character")
    elif isinstance(value, Message):
        _refuse_nul([each for _, each in value.ListFields()])
    elif isinstance(value, Mapping):
        _refuse_nul(list(value.items()))
    elif isinstance(value, Sequence) and not isinstance(value, bytes):
        for each in value:
            _refuse_nul(each)


def _status(error: Exception) -> tuple[grpc.StatusCode, str]:
    if isinstance(error, StatusError):
        return error.code, str(error)
    for kinds, code in _CODES:
        if isinstance(error, kinds):
            return code, str(error)
    return grpc.StatusCode.INTERNAL, f"{type(error).__name__}; see the service's log"
