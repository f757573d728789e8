"""A folder store's `search/`: segments in files, which any process maps at once.

Each holds one model's descriptors of the passages that changed in a range of changes.
It is only a cache: a file that is missing, damaged or outdated is made again, and on a
read-only disk segments are kept in memory.
"""

import hashlib
import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roadsight.store import changes, segments
from roadsight.store.sql import PAGE, Database, Sql, column

MAX_BEHIND = 1000
"""Changes that a search reads from the database before they are worth a segment."""
SEGMENT_ROWS = 65_536
_MAX_STALE = 1.5
"""Rows for each descriptor: a passage that changes is added again."""


class Segment(NamedTuple):
    after: int
    last: int
    """Its range of changes."""
    name: str
    columns: segments.Columns

    @property
    def size(self) -> int:
        return len(self.columns.get("key", ()))


class SearchCache:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database, self._folder = database, folder
        self._lock = threading.Lock()
        self._held: dict[str, list[Segment]] = {}

    def segments(self, model: str) -> list[Segment]:
        """From the first change on, to within MAX_BEHIND of the last."""
        with self._lock:
            with self._database.transaction() as sql:
                stem, latest = _stem(sql, model), changes.counter(sql, "change")
                chain = self._held.get(stem, [])
                if latest - reach(chain) > MAX_BEHIND:
                    chain = max(chain, self._load(sql, stem, latest), key=reach)
                query = "SELECT passages FROM descriptor_counts WHERE model = ?"
                count = sum(column(sql, query, model))
            if latest - reach(chain) > MAX_BEHIND:
                if sum(each.size for each in chain) > _MAX_STALE * count + MAX_BEHIND:
                    chain = []
                while reach(chain) < latest:
                    chain = self._extended(chain, stem, model, latest)
                names = {each.name for each in chain}
                self._remove(lambda name: name.startswith(stem) and name not in names)
                self.forget()
            self._held[stem] = chain
            return chain

    def forget(self) -> None:
        """Removes all that may hold a descriptor which has since been deleted."""
        with self._database.transaction() as sql:
            current = f"{changes.counter(sql, 'purge'):x}-"
        self._remove(lambda name: not name.startswith(current))
        self._held = {
            stem: chain
            for stem, chain in self._held.items()
            if stem.startswith(current)
        }

    def _load(self, sql: Sql, stem: str, latest: int) -> list[Segment]:
        files = sorted(
            (int(found[1]), -int(found[2]), path)
            for path in self._folder.glob(f"{stem}*")
            if (found := re.fullmatch(rf"{stem}(\d+)-(\d+)-\w+\.npy", path.name))
        )
        chain: list[Segment] = []
        for after, negated, path in files:
            if after == reach(chain) and -negated <= latest:
                with suppress(OSError, ValueError, EOFError):
                    columns = segments.columns_of(np.load(path, "r"))
                    if path.name == _name(sql, stem, after, -negated, columns):
                        chain.append(Segment(after, -negated, path.name, columns))
        return chain

    def _extended(
        self, chain: list[Segment], stem: str, model: str, latest: int
    ) -> list[Segment]:
        """Fills up the last segment, or else adds one."""
        after = last = reach(chain)
        parts, size = [], 0
        if chain and chain[-1].size < SEGMENT_ROWS:
            *chain, tail = chain
            after, size = tail.after, tail.size
            parts = [tail.columns] if size else []
        while last < latest and size < SEGMENT_ROWS:
            with self._database.transaction() as sql:
                until = min(latest, last + 4 * PAGE)
                if columns := _read(sql, model, last, until):
                    parts.append(columns)
                    size += len(columns["key"])
            last = until
        record = segments.joined(parts)
        columns = segments.columns_of(record)
        with self._database.transaction() as sql:
            name = _name(sql, stem, after, last, columns)
        draft = self._folder / f"{name}.{os.urandom(8).hex()}"
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            with draft.open("wb") as file:
                np.save(file, record)
                file.flush()
                os.fsync(file.fileno())
            columns = segments.columns_of(
                np.load(draft.replace(self._folder / name), "r")
            )
        return [*chain, Segment(after, last, name, columns)]

    def _remove(self, unwanted: Callable[[str], bool]) -> None:
        for path in self._folder.glob("*.npy*"):
            if unwanted(path.name):
                # Windows keeps a file that another process has mapped.
                with suppress(OSError):
                    path.unlink()


def reach(chain: list[Segment]) -> int:
    return chain[-1].last if chain else 0


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _stem(sql: Sql, model: str) -> str:
    return f"{changes.counter(sql, 'purge'):x}-{_digest(model)}-"


def _name(sql: Sql, stem: str, after: int, last: int, columns: segments.Columns) -> str:
    """It ends with a sign of its last passage, which a database that was put back from
    a copy and then written on would not share."""
    keys = columns["key"][-1:].tolist() if columns else []
    ids = column(sql, "SELECT id FROM passages WHERE key IN ?", keys)
    return f"{stem}{after}-{last}-{_digest(str(ids))}.npy"


def _read(sql: Sql, model: str, after: int, last: int) -> segments.Columns:
    rows = sql.rows(
        f"SELECT {', '.join(segments.COLUMNS)}, vector FROM passages "
        "CROSS JOIN descriptors ON passage = key AND model = ? "
        "WHERE change > ? AND change <= ? AND NOT dropped",
        model,
        after,
        last,
    )
    if not rows:
        return {}
    query = "SELECT passage, name, value FROM own_attributes WHERE passage IN ?"
    own = sql.rows(query, [row.key for row in rows])
    return segments.columns_from(rows, sql.unpacked([row.vector for row in rows]), own)
