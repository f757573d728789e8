"""The connections of a Postgres store: its format, transactions and errors."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib.resources import files
from typing import Any

import numpy as np
import psycopg
from pgvector import HalfVector
from pgvector.psycopg import register_vector
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import IdleInTransactionSessionTimeout, ReadOnlySqlTransaction
from psycopg.rows import namedtuple_row
from psycopg_pool import ConnectionPool

from roadsight.errors import StoreError, StoreUnavailableError, UsageError
from roadsight.records import Array
from roadsight.store import partitions
from roadsight.store.sql import column, newer_format, set_setting, setting

FORMAT_VERSION = 1
_WRITERS_LOCK = int.from_bytes(b"road")
_WRITING = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL enable_seqscan = off"
"""Triggers keep their plans, and one made while a table was small would scan it."""
_CONNECTIONS = 8
_TIMEOUT_S = 10
_DEFAULTS = {
    "connect_timeout": _TIMEOUT_S,
    "application_name": "roadsight",
    "keepalives_idle": 30,
    "tcp_user_timeout": 60_000,
}
_SESSION = """
SELECT set_config('search_path', 'roadsight,' || current_setting('search_path'), false);
SET jit = off;
SET idle_in_transaction_session_timeout = '2min'
"""
"""A writer that hangs must not hold up the others for good."""

Connection = psycopg.Connection[Any]


class PostgresSql:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def rows(self, query: str, *parameters: object) -> list[Any]:
        return self._execute(query, parameters).fetchall()

    def run(self, query: str, *parameters: object) -> int:
        return self._execute(query, parameters).rowcount

    def many(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        if listed := list(rows):
            self._connection.cursor().executemany(_translated(query), listed)

    def insert(self, table: str, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            names = ", ".join(rows[0])
            cursor = self._execute(f"SELECT {names} FROM {table} WHERE FALSE", ())
            types = [each.type_code for each in cursor.description or ()]
            with cursor.copy(f"COPY {table} ({names}) FROM STDIN BINARY") as copy:
                copy.set_types(types)
                for row in rows:
                    copy.write_row(tuple(row.values()))

    def script(self, statements: str) -> None:
        self._connection.execute(statements)

    def packed(self, descriptor: Array) -> HalfVector:
        return HalfVector(descriptor)

    def unpacked(self, vectors: Sequence[HalfVector]) -> Array:
        return np.array([each.to_numpy() for each in vectors], np.float32)

    def new_keys(self, changes: range, epochs_s: Sequence[float]) -> Sequence[int]:
        return partitions.new_keys(self, changes, epochs_s)

    def _execute(self, query: str, parameters: Sequence[object]) -> psycopg.Cursor[Any]:
        # A plan made for these very parameters leaves out partitions and takes indexes.
        return self._connection.execute(
            _translated(query), parameters, prepare=False, binary=True
        )


class PostgresDatabase:
    def __init__(self, url: str, create: bool) -> None:
        self._options = _DEFAULTS | options_in(url)
        host, name = (self._options.get(each, "") for each in ("host", "dbname"))
        port = f":{self._options['port']}" if "port" in self._options else ""
        self.name = f"postgresql://{host}{port}/{name}"
        """With no login."""
        with self.session() as sql:
            self._upgrade(sql, create)
        self._pool = ConnectionPool(
            kwargs=self._options | {"autocommit": True, "row_factory": namedtuple_row},
            min_size=0,
            max_size=_CONNECTIONS,
            timeout=_TIMEOUT_S,
            reconnect_timeout=_TIMEOUT_S,
            configure=_configure,
            open=True,
        )

    def transaction(self, write: bool = False) -> AbstractContextManager[PostgresSql]:
        if write:
            return self._begun(
                f"{_WRITING}; SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
            )
        return self._begun("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def unordered(self) -> AbstractContextManager[PostgresSql]:
        return self._begun(_WRITING)

    @contextmanager
    def session(self) -> Iterator[PostgresSql]:
        """A connection of its own, on which each statement commits."""
        options: dict[str, Any] = self._options
        with (
            self._explained(),
            psycopg.connect(**options, autocommit=True) as connection,
        ):
            connection.row_factory = namedtuple_row
            connection.execute(_SESSION)
            yield PostgresSql(connection)

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def _begun(self, begin: str) -> Iterator[PostgresSql]:
        """The pool commits or rolls back. After a restart of the server, each of its
        connections may turn out to be dead."""
        for left in reversed(range(_CONNECTIONS + 1)):
            with self._explained(), self._pool.connection() as connection:
                try:
                    connection.execute(begin, prepare=False)
                except psycopg.Error:
                    if left and connection.broken:
                        continue
                    raise
                try:
                    yield PostgresSql(connection)
                except ReadOnlySqlTransaction:
                    # After a failover, a new connection reaches the new primary.
                    connection.close()
                    raise
                return

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, UnicodeError) as error:
            cause = str(error).strip().partition("\n")[0]
            kind = StoreUnavailableError if may_pass(error) else StoreError
            raise kind(f"{self.name}: {cause:.300}") from None

    def _version(self, sql: PostgresSql) -> int:
        query = "SELECT 1 FROM pg_tables WHERE (schemaname, tablename) = (?, ?)"
        if not sql.rows(query, "roadsight", "settings"):
            return 0
        version = int(setting(sql, "format") or 0)
        if version > FORMAT_VERSION:
            raise newer_format(self.name, version, FORMAT_VERSION)
        return version

    def _upgrade(self, sql: PostgresSql, create: bool) -> None:
        if (version := self._version(sql)) == FORMAT_VERSION:
            return
        if not (version or create):
            raise StoreError(f"{self.name}: no store here; `store create` makes one")
        sql.script(_WRITING)
        sql.run("SELECT pg_advisory_xact_lock(?)", _WRITERS_LOCK)
        sql.run("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
        query = "SELECT extversion FROM pg_extension WHERE extname = 'vector'"
        [pgvector] = column(sql, query)
        if [int(part) for part in pgvector.split(".")[:2]] < [0, 7]:
            raise StoreError(f"{self.name}: pgvector {pgvector} is older than 0.7")
        sql.run("CREATE SCHEMA IF NOT EXISTS roadsight")
        for each in range(self._version(sql) + 1, FORMAT_VERSION + 1):
            sql.script((files(__package__) / f"postgres_{each}.sql").read_text())
        set_setting(sql, "format", str(FORMAT_VERSION))
        sql.run("COMMIT")


def may_pass(error: Exception) -> bool:
    """Whether the same statement may succeed later, on another connection."""
    if isinstance(error, psycopg.OperationalError):
        # Class 54 is a limit that it would meet again.
        return not (error.sqlstate or "").startswith("54")
    # A server that has become a standby; a client that was frozen.
    return isinstance(error, ReadOnlySqlTransaction | IdleInTransactionSessionTimeout)


def _configure(connection: Connection) -> None:
    connection.execute(_SESSION)
    register_vector(connection)


def _translated(query: str) -> str:
    return query.replace("IN ?", "= ANY(?)").replace("?", "%s")


def options_in(url: str) -> dict[str, Any]:
    """An address that is wrongly split would show its password as a host or a port."""
    malformed = UsageError(
        "the store's address is not postgresql://USER:PASSWORD@HOST:PORT/DATABASE; "
        "percent-encode any @, /, % or space in the password, or set PGPASSWORD"
    )
    if re.search("[@/].*@", url.partition("://")[2], re.DOTALL):
        raise malformed
    try:
        options = conninfo_to_dict(url)
    except psycopg.Error, UnicodeError:
        raise malformed from None
    if not re.fullmatch(r"[0-9,]*", str(options.get("port", ""))):
        raise malformed
    return options
