"""Replicas share the cameras by leases in Redis, which lapse unless renewed."""

import socket
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import redis

from ..common.servers import reaching_redis
from ..common.settings import ServiceSettings
from ..common.states import packed, unpacked

_HOLD = """
local owner = redis.call('HGET', KEYS[1], 'replica')
if owner and owner ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'replica', ARGV[1], 'status', ARGV[2])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])
"""
_PRESENT = """
local now_s = tonumber(redis.call('TIME')[1])
redis.call('ZADD', KEYS[1], now_s + ARGV[2], ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', '(' .. now_s)
return redis.call('ZCARD', KEYS[1])
"""


@dataclass(frozen=True, slots=True)
class Status:
    state: str = "waiting"
    problem: str = ""


class Leases:
    def __init__(self, cache: redis.Redis, settings: ServiceSettings) -> None:
        self._cache = cache
        self._prefix = settings.prefix
        self._lease_s = settings.lease_s
        self._replica = f"{socket.gethostname()}-{uuid.uuid4().hex[:6]}"
        self._replicas_key = f"{settings.prefix}:ingest-replicas"

    @reaching_redis()
    def count_replicas(self) -> int:
        """Counts this one in."""
        arguments = self._replicas_key, self._replica, str(self._lease_s)
        count: Any = self._cache.eval(_PRESENT, 1, *arguments)
        return int(count)

    def hold(self, statuses: Mapping[str, Status]) -> set[str]:
        """Takes or renews each lease that no other replica has, and returns those."""
        return self._set(statuses, self._lease_s)

    def release(self, cameras: Sequence[str]) -> None:
        self._set(dict.fromkeys(cameras, Status()), 0)

    @reaching_redis()
    def leave(self) -> None:
        self._cache.zrem(self._replicas_key, self._replica)

    @reaching_redis()
    def holders(self, cameras: Sequence[str]) -> dict[str, tuple[str, Status]]:
        pipeline = self._cache.pipeline(transaction=False)
        for camera in cameras:
            pipeline.hmget(self._key(camera), ["replica", "status"])
        return {
            camera: (replica.decode(), unpacked(Status, status))
            for camera, (replica, status) in zip(
                cameras, pipeline.execute(), strict=True
            )
            if replica
        }

    @reaching_redis()
    def _set(self, statuses: Mapping[str, Status], lease_s: float) -> set[str]:
        pipeline = self._cache.pipeline(transaction=False)
        for camera, status in statuses.items():
            arguments: Any = self._replica, packed(status), round(1000 * lease_s)
            pipeline.eval(_HOLD, 1, self._key(camera), *arguments)
        results = zip(statuses, pipeline.execute(), strict=True)
        return {camera for camera, held in results if held}

    def _key(self, camera: str) -> str:
        return f"{self._prefix}:lease:{camera}"
