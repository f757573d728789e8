"""Runs the gateway's gRPC face."""

from functools import partial

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from ..common.apis import APIS
from ..common.calls import StatusError, paths_of
from ..common.service import Service
from ..common.settings import ServiceName
from ..v1.gateway_pb2 import GetStatusRequest, GetStatusResponse

_LONGEST_CALL_S = 120.0
_CHANNEL = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_reconnect_backoff_ms", 2000),
    # Among all the replicas that a name resolves to.
    ("grpc.lb_policy_name", "round_robin"),
]


def run(service: Service) -> None:
    channels = {
        name: grpc.insecure_channel(service.settings.address_of(name), _CHANNEL)
        for name in APIS
        if name != "gateway"
    }
    for name, channel in channels.items():
        for path in paths_of(APIS[name]):
            service.calls.offer_raw(path, partial(_pass_on, name, channel, path))
    service.calls.offer(APIS["gateway"], GetStatus=partial(_status, channels))
    service.started()
    service.stop.wait()


def _pass_on(
    name: ServiceName,
    channel: grpc.Channel,
    path: str,
    request: bytes,
    context: grpc.ServicerContext,
) -> bytes:
    timeout_s = min(context.time_remaining() or _LONGEST_CALL_S, _LONGEST_CALL_S)
    try:
        reply: bytes = channel.unary_unary(path)(request, timeout=timeout_s)
    except grpc.RpcError as error:
        away = error.code() == grpc.StatusCode.UNAVAILABLE
        raise StatusError(
            error.code(), f"{name}: " * away + str(error.details())
        ) from error
    return reply


def _status(
    channels: dict[ServiceName, grpc.Channel], _: GetStatusRequest
) -> GetStatusResponse:
    return GetStatusResponse(
        services={name: _state(channel) for name, channel in channels.items()}
    )


def _state(channel: grpc.Channel) -> str:
    try:
        reply = HealthStub(channel).Check(HealthCheckRequest(), timeout=2)
    except grpc.RpcError:
        return "unreachable"
    return "ready" if reply.status == HealthCheckResponse.SERVING else "waiting"
