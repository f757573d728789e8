"""Calls to the other services."""

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from ..common.apis import APIS
from ..common.calls import StatusError
from ..common.health import state_of
from ..common.settings import ServiceSettings

LONGEST_CALL_S = 120.0
_CHANNEL = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_reconnect_backoff_ms", 2000),
    # Among all the replicas that a name resolves to.
    ("grpc.lb_policy_name", "round_robin"),
]
_TAKERS = {
    method.input_type.full_name: (name, method)
    for name, api in APIS.items()
    for method in api.methods
}


def path_of(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"


class Others:
    def __init__(self, settings: ServiceSettings) -> None:
        self._channels: dict[str, grpc.Channel] = {
            name: grpc.insecure_channel(settings.address_of(name), _CHANNEL)
            for name in APIS
            if name != "gateway"
        }

    def call(self, request: Message, timeout_s: float = LONGEST_CALL_S) -> Message:
        """The method that takes this kind of request. Raises StatusError."""
        name, method = _TAKERS[request.DESCRIPTOR.full_name]
        send: grpc.UnaryUnaryMultiCallable[bytes, bytes]
        send = self._channels[name].unary_unary(path_of(method))
        try:
            reply = send(request.SerializeToString(), min(timeout_s, LONGEST_CALL_S))
        except grpc.RpcError as error:
            away = error.code() == grpc.StatusCode.UNAVAILABLE
            raise StatusError(
                error.code(), f"{name}: " * away + str(error.details())
            ) from error
        return GetMessageClass(method.output_type).FromString(reply)

    def states(self) -> dict[str, str]:
        return {name: state_of(channel) for name, channel in self._channels.items()}
