"""Numbers every change to a passage, so that a reader can go on from where it was.

Writers take turns, so the numbers rise in the order in which they are committed.
"""

import time
from collections.abc import Sequence

from roadsight.reid.links import MINUTE_S
from roadsight.store.sql import Sql, column


def counter(sql: Sql, name: str) -> int:
    return int(column(sql, "SELECT value FROM counters WHERE name = ?", name)[0])


def taken(sql: Sql, count: int, name: str = "change") -> range:
    """The counter's next numbers."""
    query = "UPDATE counters SET value = value + ? WHERE name = ? RETURNING value"
    [last] = column(sql, query, count, name)
    return range(last - count + 1, last + 1)


def touch(sql: Sql, keys: Sequence[int]) -> None:
    """Call it after a change to these passages."""
    numbered = zip(taken(sql, len(keys)), keys, strict=True)
    sql.many("UPDATE passages SET change = ? WHERE key = ?", numbered)
    unlink_minutes(sql, keys)


def unlink_minutes(sql: Sql, keys: Sequence[int]) -> None:
    """Marks the minutes in which these passages now lie as due for linking."""
    sql.run(
        "INSERT INTO minutes (minute, version) "
        f"SELECT DISTINCT floor(first_epoch_s / {MINUTE_S}), 1 FROM passages "
        "WHERE key IN ? AND first_epoch_s NOTNULL "
        "ON CONFLICT (minute) DO UPDATE SET version = minutes.version + 1",
        list(keys),
    )


def note_removal(sql: Sql, keys: Sequence[int]) -> None:
    """Call it before these passages are deleted. Their links go at once."""
    unlink_minutes(sql, keys)
    rows = sql.rows("SELECT id, recording FROM passages WHERE key IN ?", list(keys))
    ids, now_s = [row.id for row in rows], time.time()
    sql.run("DELETE FROM links WHERE earlier IN ? OR later IN ?", ids, ids)
    sql.many(
        "INSERT INTO removals VALUES (?, ?, ?, ?)",
        [
            (change, *row, now_s)
            for change, row in zip(taken(sql, len(rows)), rows, strict=True)
        ],
    )


def since(sql: Sql, cursor: int, limit: int) -> tuple[list[int], list[str], int]:
    """The keys of changed passages, the ids of removed ones, and the next cursor."""
    changed = sql.rows(
        "SELECT change, passages.key, passages.id, dropped FROM passages "
        "WHERE change > ? AND recording NOT IN "
        "(SELECT key FROM recordings WHERE NOT shown) ORDER BY change LIMIT ?",
        cursor,
        limit,
    )
    removed = sql.rows(
        "SELECT change, NULL AS key, id, TRUE AS dropped FROM removals "
        "WHERE change > ? ORDER BY change LIMIT ?",
        cursor,
        limit,
    )
    batch = sorted(changed + removed)[:limit]
    latest = {row.id: row for row in batch}
    return (
        [row.key for row in batch if not latest[row.id].dropped and not row.dropped],
        [row.id for row in latest.values() if row.dropped],
        batch[-1].change if batch else cursor,
    )
