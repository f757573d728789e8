"""A partition's saved state: in Redis, with a copy in Postgres, fenced by an epoch."""

import logging
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from itertools import chain
from typing import Any

import redis
from prometheus_client import Counter

from .servers import POSTGRES, REDIS, Database, reaching_redis
from .service import Service
from .settings import ServiceName, ServiceSettings
from .states import packed, unpacked
from .waiting import UnavailableError
from .working import EARLIEST, Superseded

log = logging.getLogger(__name__)

SAVES = Counter("roadsight_checkpoints", "Tries to save one", ["server", "result"])
_WRITE = (files(__package__) / "checkpoint.lua").read_text()
_CLAIM = """
if tonumber(redis.call('HGET', KEYS[1], 'epoch') or 0) < tonumber(ARGV[1]) then
  redis.call('HSET', KEYS[1], 'epoch', ARGV[1])
end
return redis.call('HGETALL', KEYS[1])
"""
_STATE = b"state:"


@dataclass(frozen=True, slots=True, order=True)
class Head:
    epoch: int = 0
    number: int = 0
    start: int = EARLIEST
    """The offset to replay from."""
    position: int = 0
    """How far reading had come."""


@dataclass(frozen=True, slots=True)
class Checkpoint:
    head: Head = Head()
    states: dict[bytes, bytes] = field(default_factory=dict)
    """By camera."""


def progress_key(settings: ServiceSettings, stage: ServiceName) -> str:
    return f"{settings.prefix}:progress:{stage}"


class Checkpoints:
    """Making one claims the partition: no earlier owner can save after that."""

    def __init__(
        self, service: Service, database: Database, cache: redis.Redis, partition: int
    ) -> None:
        settings = service.settings
        self._name = f"{settings.prefix}:checkpoint:{service.name}:{partition}"
        self._keys = [self._name, progress_key(settings, service.name)]
        self._copy_every_s = settings.copy_every_s
        self._database = database
        self._cache = cache
        self._write = cache.register_script(_WRITE)
        self._epoch, copy = service.waiting.until(POSTGRES, self._claim_copy)
        cached = service.waiting.until(REDIS, self._claim_cached)
        self.latest = max(copy, cached, key=lambda each: each.head)
        self._in_redis: Checkpoint | None = None
        self._copied_at = -math.inf
        self._copied: tuple[int, int] | None = None

    def save(
        self,
        start: int,
        position: int,
        states: dict[bytes, bytes],
        progress: Mapping[bytes, bytes],
    ) -> bool:
        """Whether either server took it. Work goes on while they are away."""
        head = Head(self._epoch, self.latest.head.number + 1, start, position)
        self.latest, saved = Checkpoint(head, dict(states)), False
        writes: dict[str, Callable[[], None]] = {
            REDIS: partial(self._save_cached, progress)
        }
        is_due = time.monotonic() - self._copied_at >= self._copy_every_s
        if is_due and (start, position) != self._copied:
            self._copied_at = time.monotonic()
            writes[POSTGRES] = self._save_copy
        for server, write in writes.items():
            try:
                write()
            except UnavailableError as error:
                SAVES.labels(server, "failed").inc()
                if POSTGRES in writes:
                    log.warning("no checkpoint in %s: %s", server, error)
            else:
                SAVES.labels(server, "saved").inc()
                saved = True
        return saved

    def _claim_copy(self) -> tuple[int, Checkpoint]:
        [(epoch, content)] = self._database.rows(
            "INSERT INTO cluster.checkpoints VALUES (%s, nextval('cluster.epochs')) "
            "ON CONFLICT (name) DO UPDATE SET epoch = nextval('cluster.epochs') "
            "RETURNING epoch, content",
            [self._name],
        )
        return epoch, unpacked(Checkpoint, content) if content else Checkpoint()

    @reaching_redis()
    def _claim_cached(self) -> Checkpoint:
        listed: Any = self._cache.eval(_CLAIM, 1, self._name, str(self._epoch))
        entries = dict(zip(listed[::2], listed[1::2], strict=True))
        if b"head" not in entries:
            return Checkpoint()
        states = {
            name.removeprefix(_STATE): state
            for name, state in entries.items()
            if name.startswith(_STATE)
        }
        return Checkpoint(unpacked(Head, entries[b"head"]), states)

    @reaching_redis()
    def _save_cached(self, progress: Mapping[bytes, bytes]) -> None:
        """Sends the states that changed, unless Redis has lost the others."""
        before, self._in_redis = self._in_redis, None
        changed = {
            camera: state
            for camera, state in self.latest.states.items()
            if before is None or state is not before.states.get(camera)
        }
        entries = chain.from_iterable(chain(changed.items(), progress.items()))
        heads = packed(before.head) if before else b"", packed(self.latest.head)
        result = self._write(self._keys, [self._epoch, *heads, len(changed), *entries])
        if result == b"superseded":
            raise Superseded
        if result == b"forgotten":
            self._save_cached(progress)
        self._in_redis = self.latest

    def _save_copy(self) -> None:
        if not self._database.rows(
            "UPDATE cluster.checkpoints SET content = %s "
            "WHERE name = %s AND epoch = %s RETURNING 1",
            [packed(self.latest), self._name, self._epoch],
        ):
            raise Superseded
        self._copied = self.latest.head.start, self.latest.head.position
