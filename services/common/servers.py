"""Connections to Postgres and Redis, for what the services keep of their own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from threading import Lock
from typing import Any

import psycopg
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from roadsight.errors import UsageError
from roadsight.store import SqlStore, open_store
from roadsight.store.postgres_database import may_pass, options_in

from .service import Service
from .waiting import UnavailableError

POSTGRES, REDIS = "Postgres", "Redis"
_TIMEOUT_S = 3
_DEFAULTS: dict[str, Any] = {"connect_timeout": _TIMEOUT_S, "tcp_user_timeout": 10_000}


class Database:
    """One connection, made again when it breaks. May be called from many threads."""

    def __init__(self, service: Service) -> None:
        given = options_in(service.settings.store.get_secret_value())
        self._options = _DEFAULTS | given
        self._connection: psycopg.Connection[Any] | None = None
        self._lock = Lock()
        service.waiting.until(POSTGRES, self.new_epoch)

    def rows(self, query: str, values: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        with self._lock:
            try:
                self._connection = self._connection or self._connect()
                cursor = self._connection.execute(query, values)
                return cursor.fetchall() if cursor.description else []
            except psycopg.Error as error:
                if not may_pass(error):
                    raise
                if self._connection:
                    self._connection.close()
                self._connection = None
                raise UnavailableError(str(error).splitlines()[0]) from error

    def new_epoch(self) -> int:
        """Higher than every one before, even when Redis has forgotten them."""
        return int(self.rows("SELECT nextval('cluster.epochs')")[0][0])

    def leads(self, job: str) -> bool:
        """True in one replica alone, for as long as its connection lasts."""
        return bool(self.rows("SELECT pg_try_advisory_lock(hashtext(%s))", [job])[0][0])

    def _connect(self) -> psycopg.Connection[Any]:
        connection = psycopg.connect(**self._options, autocommit=True)
        with connection.transaction():
            connection.execute("SELECT pg_advisory_xact_lock(hashtext('cluster'))")
            connection.execute((files(__package__) / "schema.sql").read_bytes())
        return connection


@contextmanager
def reaching_redis() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as error:
        raise UnavailableError(str(error)) from error


def open_redis(service: Service) -> redis.Redis:
    try:
        client = redis.Redis.from_url(
            service.settings.redis.get_secret_value(),
            socket_timeout=_TIMEOUT_S,
            socket_connect_timeout=_TIMEOUT_S,
            retry=Retry(NoBackoff(), 1),
        )
    except ValueError:
        raise UsageError("ROADSIGHT_REDIS: not a URL that Redis takes") from None
    service.waiting.until(REDIS, reaching_redis()(client.ping))
    return client


def open_shared_store(service: Service) -> SqlStore:
    url = service.settings.store.get_secret_value()
    return service.waiting.until(POSTGRES, partial(open_store, url, create=True))
