"""Every gRPC method, behind the keys, limits and audit log of the HTTP API."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import unquote

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from pydantic import TypeAdapter, ValidationError

from roadsight.api.server.asking import Search
from roadsight.api.server.backend import Backend
from roadsight.api.server.feeds import check_source
from roadsight.api.server.finding import find
from roadsight.api.server.guard import Caller
from roadsight.api.server.refusals import RefusedError
from roadsight.api.server.uploads import check_picture
from roadsight.errors import UsageError
from roadsight.files import explain
from roadsight.store.key_rows import Role
from roadsight.video.live import redacted

from ..common.apis import APIS
from ..common.calls import Calls
from ..common.wire import encoded
from ..v1 import gateway_pb2, ingest_pb2, passages_pb2, reid_pb2
from .others import LONGEST_CALL_S, Others, path_of
from .statuses import for_grpc

ROLES: dict[str, Role] = {
    "GetStatus": "counts",
    "SearchPassages": "viewer",
    "Search": "viewer",
    "GetPassage": "viewer",
    "GetPicture": "viewer",
    "ListJourneys": "viewer",
    "Detect": "viewer",
    "TrackBoxes": "viewer",
    "Describe": "viewer",
    "CountAxles": "viewer",
}
"""Any other method needs an admin."""
_ACTIONS = {
    "Search": "search",
    "GetPassage": "view",
    "ListJourneys": "journeys",
    "RemoveCamera": "remove camera",
}
_OBJECT = TypeAdapter(dict[str, Any])


class Methods:
    def __init__(self, backend: Backend, others: Others) -> None:
        self._backend, self._others = backend, others

    def offer_to(self, calls: Calls) -> None:
        for api in APIS.values():
            for method in api.methods:
                calls.offer_raw(path_of(method), partial(self._guarded, method))

    def _guarded(
        self, method: MethodDescriptor, content: bytes, context: grpc.ServicerContext
    ) -> bytes:
        # Such as ipv6:%5B::1%5D:50123.
        address = unquote(context.peer()).partition(":")[2].rpartition(":")[0]
        try:
            caller = self._backend.guard.admit(
                str(dict(context.invocation_metadata()).get("authorization", "")),
                ROLES.get(method.name, "admin"),
                address.strip("[]"),
                path_of(method),
            )
            request = GetMessageClass(method.input_type).FromString(content)
            timeout_s = context.time_remaining() or LONGEST_CALL_S
            return self._answer(caller, method, request, timeout_s).SerializeToString()
        except RefusedError as error:
            raise for_grpc(error) from error

    def _answer(
        self,
        caller: Caller,
        method: MethodDescriptor,
        request: Message,
        timeout_s: float,
    ) -> Message:
        guard = self._backend.guard
        if isinstance(request, gateway_pb2.GetStatusRequest):
            return gateway_pb2.GetStatusResponse(services=self._others.states())
        if isinstance(request, gateway_pb2.SearchPassagesRequest):
            return self._search(caller, request)
        if isinstance(request, ingest_pb2.PutCameraRequest):
            return self._put_camera(caller, request, timeout_s)
        if picture := getattr(request, "picture", b""):
            check_picture(picture, self._backend.settings)
        reply = self._others.call(request, timeout_s)
        if isinstance(request, reid_pb2.GetPictureRequest):
            guard.record_picture(caller, request.image)
        elif action := _ACTIONS.get(method.name):
            details = MessageToDict(request, preserving_proto_field_name=True)
            if details.pop("picture", None):
                details["image_sha256"] = hashlib.sha256(picture).hexdigest()
            guard.record(caller, action, details, _passages_in(reply))
        return reply

    def _search(
        self, caller: Caller, request: gateway_pb2.SearchPassagesRequest
    ) -> gateway_pb2.SearchPassagesResponse:
        given = {
            field.name: list(value) if field.is_repeated else value
            for field, value in request.ListFields()
        }
        try:
            asked = Search.model_validate(given)
        except ValidationError as error:
            raise UsageError(explain(error)) from None
        found = find(self._backend, caller, asked)
        undescribed = partial(replace, descriptor=None, other_descriptors={})
        return gateway_pb2.SearchPassagesResponse(
            matches=[
                encoded(
                    reid_pb2.Match, replace(each, passage=undescribed(each.passage))
                )
                for each in found.matches
            ],
            next_cursor=found.next_cursor,
            vehicles=found.vehicles,
            warnings=found.warnings,
        )

    def _put_camera(
        self, caller: Caller, request: ingest_pb2.PutCameraRequest, timeout_s: float
    ) -> Message:
        try:
            settings = _OBJECT.validate_json(request.settings)
        except ValidationError:
            raise UsageError("the settings are no JSON object") from None
        details = {"camera": settings.get("id")}
        if "source" in settings:
            check_source(source := str(settings["source"]))
            details["source"] = redacted(source)
        # Ingest gets the very values that were checked.
        checked = ingest_pb2.PutCameraRequest(settings=json.dumps(settings))
        reply = self._others.call(checked, timeout_s)
        action = "add camera" if "source" in settings else "redraw"
        self._backend.guard.record(caller, action, details)
        return reply


def _passages_in(message: Message) -> Iterator[str]:
    if isinstance(message, passages_pb2.Passage):
        yield message.id
    elif isinstance(message, reid_pb2.Link):
        yield from (message.earlier, message.later)
    else:
        for field, value in message.ListFields():
            if field.message_type:
                for each in value if field.is_repeated else [value]:
                    yield from _passages_in(each)
