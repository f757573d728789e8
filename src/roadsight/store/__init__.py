"""Where recordings and passages live: passages go in, and searches come out.

The SQL is written once, for SQLite and Postgres alike. Each has its own connections
and its own way of finding the nearest descriptors.
"""

import os
import re
from pathlib import Path

from roadsight.errors import UsageError
from roadsight.store.filters import Filters
from roadsight.store.folder import FolderStore
from roadsight.store.protocol import Changes, Correction, Match, RecordingWriter, Store
from roadsight.store.retention import Mark, Retention
from roadsight.store.sql_store import SqlStore

__all__ = [
    "Changes",
    "Correction",
    "Filters",
    "FolderStore",
    "Mark",
    "Match",
    "RecordingWriter",
    "Retention",
    "SqlStore",
    "Store",
    "is_postgres",
    "open_store",
]

# A Path makes one slash of an address's two.
_ADDRESS = re.compile(
    r"\s*postgres(?:ql)?:[/\\]{1,2}(.*?)\s*", re.IGNORECASE | re.DOTALL
)


def is_postgres(location: str | os.PathLike[str]) -> bool:
    return _ADDRESS.fullmatch(os.fspath(location)) is not None


def open_store(
    location: str | os.PathLike[str],
    *,
    create: bool = False,
    pictures: str | None = None,
) -> SqlStore:
    """A folder, or a postgresql:// address. `pictures` tells a Postgres store to keep
    them in this folder or under this s3:// address from now on."""
    text = os.fspath(location)
    if found := _ADDRESS.fullmatch(text):
        try:
            from roadsight.store.postgres import PostgresStore
        except ImportError as error:
            raise UsageError(
                f"a Postgres store needs {error.name or 'psycopg'}: "
                'pip install ".[cluster]" in a clone of roadsight'
            ) from error
        return PostgresStore(
            f"postgresql://{found[1]}", create=create, pictures=pictures
        )
    if "://" in text or "password=" in text:
        raise UsageError("a store is a folder, or an address that begins postgresql://")
    if pictures is not None:
        raise UsageError("a folder store keeps its pictures itself")
    return FolderStore(Path(text), create=create)
