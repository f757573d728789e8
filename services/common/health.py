"""Asks a service whether it is ready."""

from typing import Any, Literal

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

State = Literal["ready", "waiting", "unreachable"]


def state_of(channel: grpc.Channel) -> State:
    try:
        stub: Any = HealthStub(channel)  # Its published types lack its methods.
        reply = stub.Check(HealthCheckRequest(), timeout=2)
    except grpc.RpcError:
        return "unreachable"
    return "ready" if reply.status == HealthCheckResponse.SERVING else "waiting"


def state_at(address: str) -> State:
    with grpc.insecure_channel(address) as channel:
        return state_of(channel)
