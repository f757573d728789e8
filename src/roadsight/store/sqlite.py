"""The SQLite file of a folder store: its format, transactions and errors."""

import json
import math
import sqlite3
import threading
from collections import namedtuple
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from roadsight.errors import StoreError
from roadsight.records import Array
from roadsight.store import event_rows
from roadsight.store.sql import newer_format

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"road")
_VECTOR = np.dtype("<f2")
_BUSY_TIMEOUT_S = 600
"""A recount of months holds the file for minutes."""


@cache
def _row_type(description: tuple[tuple[Any, ...], ...]) -> Any:
    return namedtuple("Row", [each[0] for each in description], rename=True)


class SqliteSql:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def rows(self, query: str, *parameters: object) -> list[Any]:
        cursor = self._execute(query, parameters)
        return list(map(_row_type(cursor.description)._make, cursor))

    def run(self, query: str, *parameters: object) -> int:
        return self._execute(query, parameters).rowcount

    def many(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(query, rows)

    def insert(self, table: str, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            names, marks = ", ".join(rows[0]), ", ".join("?" * len(rows[0]))
            query = f"INSERT INTO {table} ({names}) VALUES ({marks})"
            self.many(query, (tuple(row.values()) for row in rows))

    def packed(self, descriptor: Array) -> bytes:
        return descriptor.astype(_VECTOR).tobytes()

    def unpacked(self, vectors: Sequence[bytes]) -> Array:
        numbers = np.frombuffer(b"".join(vectors), _VECTOR)
        return numbers.astype(np.float32).reshape(len(vectors), -1)

    def new_keys(self, changes: range, epochs_s: Sequence[float]) -> Sequence[int]:
        return changes

    def _execute(self, query: str, parameters: Sequence[object]) -> sqlite3.Cursor:
        return self._connection.execute(
            query.replace("IN ?", "IN (SELECT value FROM json_each(?))"),
            [json.dumps(each) if type(each) is list else each for each in parameters],
        )


class SqliteDatabase:
    """Keeps SQLite's rollback journal: a store is then one file, which opens from a
    read-only disk or a network share."""

    def __init__(self, path: Path, create: bool) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self._explained():
            self._connection = _connect(path)
        try:
            with self.transaction() as sql:
                outdated = self._version(sql, create) < FORMAT_VERSION
            if outdated:
                self._upgrade(create)
        except StoreError:
            self.close()
            raise

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[SqliteSql]:
        with self._lock, self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield SqliteSql(self._connection)

    def unordered(self) -> AbstractContextManager[SqliteSql]:
        return self.transaction(write=True)

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeError) as error:
            raise StoreError(f"{self._path}: {error}") from error

    def _version(self, sql: SqliteSql, create: bool) -> int:
        if create and not sql.rows("SELECT 1 FROM sqlite_master"):
            return 0
        if sql.rows("PRAGMA application_id")[0][0] != _APPLICATION_ID:
            raise StoreError(f"{self._path}: not a roadsight store")
        version: int = sql.rows("PRAGMA user_version")[0][0]
        if version > FORMAT_VERSION:
            raise newer_format(self._path, version, FORMAT_VERSION)
        return version

    def _upgrade(self, create: bool) -> None:
        """A file that cannot be written is read through an upgraded temporary copy."""
        try:
            self._migrate(create)
        except StoreError as error:
            cause = getattr(error.__cause__, "sqlite_errorname", "")
            if create or not cause.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
                raise
            with self._explained():
                original, self._connection = self._connection, _connect("")
                original.backup(self._connection)
                original.close()
                self._migrate(create)
                self._connection.execute("PRAGMA query_only = ON")

    def _migrate(self, create: bool) -> None:
        with self.transaction(write=True) as sql:
            found = self._version(sql, create)
            for version in range(found + 1, FORMAT_VERSION + 1):
                # executescript would commit first, and let a second process in halfway.
                for statement in _statements(f"sqlite_{version}.sql"):
                    sql.run(statement)
            if found == 1:
                event_rows.fill(sql)
            sql.run(f"PRAGMA application_id = {_APPLICATION_ID}")
            sql.run(f"PRAGMA user_version = {FORMAT_VERSION}")


def _connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path, timeout=_BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False
    )
    connection.execute("PRAGMA foreign_keys = ON")
    # What is erased, expired or replaced under a stricter `keep` must not linger.
    connection.execute("PRAGMA secure_delete = ON")
    # Not every build of SQLite has it.
    connection.create_function("floor", 1, math.floor, deterministic=True)
    return connection


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for line in (files(__package__) / script).read_text().splitlines():
        statement += f"{line}\n"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
