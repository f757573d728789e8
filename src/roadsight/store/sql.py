"""What the stores' shared SQL needs of a database.

Queries are written in what SQLite and Postgres have in common, with `?` for each
parameter, and `IN ?` for a list.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from roadsight.errors import StoreError
from roadsight.records import Array

PAGE = 2000
"""Rows taken in one transaction: a reader holds up writers for no longer than that."""


class Sql(Protocol):
    """One transaction."""

    def rows(self, query: str, *parameters: object) -> list[Any]:
        """Named tuples."""

    def run(self, query: str, *parameters: object) -> int:
        """Returns the number of rows changed."""

    def many(self, query: str, rows: Iterable[Sequence[object]]) -> None: ...

    def insert(self, table: str, rows: Sequence[dict[str, Any]]) -> None:
        """All the rows have the same names in the same order."""

    def packed(self, descriptor: Array) -> object:
        """As a parameter."""

    def unpacked(self, vectors: Sequence[Any]) -> Array:
        """(N, D) float32, from a column of one model's descriptors."""

    def new_keys(self, changes: range, epochs_s: Sequence[float]) -> Sequence[int]:
        """For passages that arrive with these changes and were seen at these times."""


class Database(Protocol):
    def transaction(self, write: bool = False) -> AbstractContextManager[Sql]:
        """Writers take turns, and a reader sees one moment. Raises StoreError."""

    def unordered(self) -> AbstractContextManager[Sql]:
        """A transaction that writes, without taking its turn where it need not."""

    def close(self) -> None: ...


def column(sql: Sql, query: str, *parameters: object) -> list[Any]:
    return [row[0] for row in sql.rows(query, *parameters)]


def setting(sql: Sql, name: str) -> str | None:
    found = column(sql, "SELECT value FROM settings WHERE name = ?", name)
    return str(found[0]) if found else None


def set_setting(sql: Sql, name: str, value: str) -> None:
    sql.run(
        "INSERT INTO settings VALUES (?, ?) "
        "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        name,
        value,
    )


def newer_format(store: object, found: int, known: int) -> StoreError:
    return StoreError(
        f"{store}: written by a newer roadsight (format {found}; this one reads up to "
        f"{known}); upgrade roadsight to open it"
    )


def pages[Item](items: Sequence[Item], size: int = PAGE) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
