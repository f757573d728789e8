"""The SQLite file of a folder store: its version, transactions and errors."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from roadsight.errors import StoreError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"road")
_BUSY_TIMEOUT_S = 600
"""A recount of months holds the file for minutes."""


class Database:
    """Keeps SQLite's rollback journal: a store is then one file, which opens from a
    read-only disk or a network share."""

    def __init__(self, path: Path, create: bool) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self._explained():
            self._connection = sqlite3.connect(
                path, _BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False
            )
            self._connection.row_factory = sqlite3.Row
            self._connection.execute("PRAGMA foreign_keys = ON")
            # Descriptors that a stricter `keep` replaces must not linger in the file.
            self._connection.execute("PRAGMA secure_delete = ON")
        try:
            with self.transaction(write=create) as connection:
                self._check(connection, create)
        except StoreError:
            self.close()
            raise

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield self._connection

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"{self._path}: {error}") from error
        except OSError as error:
            place = error.filename or self._path.parent
            raise StoreError(f"{place}: {error.strerror}") from error

    def _check(self, connection: sqlite3.Connection, create: bool) -> None:
        if create and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            statement = ""
            # executescript would commit first, and let a second process in halfway.
            for line in (files(__package__) / "schema.sql").read_text().splitlines():
                statement += f"{line}\n"
                if sqlite3.complete_statement(statement):
                    connection.execute(statement)
                    statement = ""
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise StoreError(f"{self._path}: not a roadsight store")
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{self._path}: written by a newer roadsight (format {version}; this "
                f"one reads up to {FORMAT_VERSION}); upgrade roadsight to open it"
            )
