"""Holds, erasure and expiry. Counts outlive all three: they tell of no one vehicle."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from roadsight.errors import StoreError
from roadsight.store import (
    changes,
    descriptor_rows,
    doomed,
    encoding,
    passage_rows,
    stills,
)
from roadsight.store.sql import Database, Sql, column, pages, set_setting, setting

DAY_S = 86_400
REMOVALS_KEPT_DAYS = 30
"""A reader of changes that stays away for longer is told only of erasures."""
HELD_IN_RECORDING = (
    "recordings.key IN (SELECT recording FROM holds CROSS JOIN passages "
    "WHERE passages.key = passage)"
)
_NOT_HELD = "NOT EXISTS (SELECT 1 FROM holds WHERE holds.passage = passages.key)"
_HAS = {
    "passages": "TRUE",
    "descriptors": "EXISTS (SELECT 1 FROM descriptors WHERE passage = key)",
    "pictures": "pictured",
}


@dataclass(frozen=True, slots=True)
class Retention:
    """Days from a passage's last sight. None keeps for ever."""

    pictures: float | None = None
    descriptors: float | None = None
    passages: float | None = None


@dataclass(frozen=True, slots=True)
class Mark:
    """A hold, or the tombstone of an erasure."""

    passage: str
    made_at: datetime
    author: str
    note: str | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"made_at": self.made_at.isoformat(timespec="seconds")}


def read(sql: Sql) -> Retention:
    return Retention(**json.loads(setting(sql, "retention") or "{}"))


def write(sql: Sql, retention: Retention) -> None:
    set_setting(sql, "retention", json.dumps(asdict(retention)))


def hold(sql: Sql, mark: Mark) -> None:
    sql.many(
        "INSERT INTO holds VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        [(key, *_signed(mark)) for key in _keys_of(sql, mark.passage)],
    )


def release(sql: Sql, passage_id: str) -> None:
    if not sql.run("DELETE FROM holds WHERE passage IN ?", _keys_of(sql, passage_id)):
        raise StoreError(f"{passage_id} is not held")


def holds(sql: Sql) -> list[Mark]:
    return _marks(sql, "holds CROSS JOIN passages WHERE key = passage")


def tombstones(sql: Sql) -> list[Mark]:
    return _marks(sql, "tombstones")


def is_erased(sql: Sql, passage_id: str) -> bool:
    return bool(sql.rows("SELECT 1 FROM tombstones WHERE id = ?", passage_id))


def erase(sql: Sql, mark: Mark) -> list[str]:
    """It need not have arrived yet. Returns the cameras that have had it, so that doing
    it again finishes an erasure that was cut short."""
    keys = column(sql, "SELECT key FROM passages WHERE id = ?", mark.passage)
    if sql.rows("SELECT 1 FROM holds WHERE passage IN ?", keys):
        raise StoreError(f"{mark.passage} is held; release it first")
    sql.run(
        "INSERT INTO tombstones VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        mark.passage,
        *_signed(mark),
    )
    if keys:
        stills.remove_showing(sql, keys)
        _delete_passages(sql, keys)
    return column(
        sql,
        "SELECT DISTINCT camera FROM removals "
        "JOIN recordings ON key = recording WHERE removals.id = ? ORDER BY 1",
        mark.passage,
    )


def expire(database: Database, now: datetime, dry_run: bool) -> dict[str, int]:
    """Page by page, so that writers go on meanwhile."""
    with database.transaction() as sql:
        retention = read(sql)
    lost = Counter(dict.fromkeys(_HAS, 0))
    gone: set[int] = set()
    for part, has in _HAS.items():
        if (days := getattr(retention, part)) is None:
            continue
        before_s = now.timestamp() - days * DAY_S
        due = (
            "SELECT key FROM passages WHERE first_epoch_s < ? AND last_epoch_s < ? "
            f"AND {has} AND {_NOT_HELD}"
        )
        with database.transaction() as sql:
            keys = sorted(set(column(sql, due, before_s, before_s)) - gone)
        if part == "passages":
            gone = set(keys)
        if dry_run:
            lost[part] = len(keys)
            continue
        for page in pages(keys):
            with database.transaction(write=True) as sql:
                # A hold may have been placed since.
                query = f"{due} AND key IN ?"
                still_due = column(sql, query, before_s, before_s, list(page))
                _EXPIRERS[part](sql, still_due)
            lost[part] += len(still_due)
        if part != "descriptors":
            with database.transaction(write=True) as sql:
                stills.expire(sql, before_s, HELD_IN_RECORDING)
    if not dry_run:
        with database.transaction(write=True) as sql:
            before_s = now.timestamp() - REMOVALS_KEPT_DAYS * DAY_S
            sql.run(
                "DELETE FROM removals WHERE removed_epoch_s < ? AND NOT EXISTS "
                "(SELECT 1 FROM tombstones WHERE tombstones.id = removals.id)",
                before_s,
            )
    return dict(lost)


def _signed(mark: Mark) -> tuple[object, ...]:
    return mark.as_json()["made_at"], mark.author, mark.note


def _marks(sql: Sql, source: str) -> list[Mark]:
    query = f"SELECT DISTINCT id, made_at, author, note FROM {source} ORDER BY 2, 1"
    return [
        Mark(row.id, datetime.fromisoformat(row.made_at), row.author, row.note)
        for row in sql.rows(query)
    ]


def _keys_of(sql: Sql, passage_id: str) -> list[int]:
    """An analysis that is not shown yet may have it too."""
    if keys := column(sql, "SELECT key FROM passages WHERE id = ?", passage_id):
        return keys
    raise StoreError(f"the store has no passage {passage_id!r}")


def _delete_passages(sql: Sql, keys: list[int]) -> None:
    doomed.add(sql, passage_rows.images(sql, keys))
    changes.note_removal(sql, keys)
    passage_rows.delete(sql, keys)
    changes.taken(sql, 1, "purge")


def _expire_passages(sql: Sql, keys: list[int]) -> None:
    query = "SELECT max(last_seen_s), recording FROM passages WHERE key IN ? GROUP BY 2"
    sql.many(
        "UPDATE recordings SET expired_to_s = ? "
        "WHERE key = ? AND coalesce(expired_to_s, -1) < ?",
        [(end_s, key, end_s) for end_s, key in sql.rows(query, keys)],
    )
    _delete_passages(sql, keys)


def _expire_descriptors(sql: Sql, keys: list[int]) -> None:
    descriptor_rows.delete(sql, keys)
    changes.taken(sql, 1, "purge")


def _expire_pictures(sql: Sql, keys: list[int]) -> None:
    doomed.add(sql, passage_rows.images(sql, keys))
    query, blanked = "SELECT passage, bestshots FROM details WHERE passage IN ?", []
    for key, text in sql.rows(query, keys):
        shots = [replace(each, image=None) for each in encoding.bestshots_from(text)]
        blanked.append((encoding.bestshots_text(shots), key))
    sql.many("UPDATE details SET bestshots = ? WHERE passage = ?", blanked)
    sql.run("UPDATE passages SET pictured = FALSE WHERE key IN ?", keys)


_EXPIRERS = {
    "passages": _expire_passages,
    "descriptors": _expire_descriptors,
    "pictures": _expire_pictures,
}
