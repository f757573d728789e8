"""The audit log: who searched for, saw, exported, changed or erased what."""

import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from roadsight.passages import iso_time
from roadsight.store.sql import Sql

_LAST = 2**62


@dataclass(frozen=True, slots=True)
class Actor:
    name: str
    key_id: str | None = None
    """None for the user of a command."""
    address: str | None = None


def add(
    sql: Sql,
    actor: Actor,
    action: str,
    details: Mapping[str, object],
    passage_ids: Iterable[str] = (),
) -> None:
    given = {name: each for name, each in details.items() if each not in (None, [], {})}
    sql.run(
        "INSERT INTO audit (epoch_s, name, key_id, address, action, details, passages) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(time.time(), actor.name, actor.key_id, actor.address, action),
        json.dumps(given),
        f" {' '.join(dict.fromkeys(passage_ids))} ",
    )


def read(
    sql: Sql,
    limit: int,
    *,
    before: int | None = None,
    name: str | None = None,
    action: str | None = None,
    without: str | None = None,
    passage: str | None = None,
) -> list[dict[str, Any]]:
    """The latest first, from below the number `before`."""
    tests = {
        "number < ?": before or _LAST,
        "name = ?": name,
        "action = ?": action,
        "action != ?": without,
        "replace(passages, ?, '') != passages": passage and f" {passage} ",
    }
    asked = {test: value for test, value in tests.items() if value}
    rows = sql.rows(
        f"SELECT * FROM audit WHERE {' AND '.join(asked)} ORDER BY number DESC LIMIT ?",
        *asked.values(),
        min(limit, _LAST),
    )
    return [
        {
            "number": row.number,
            "time": iso_time(datetime.fromtimestamp(row.epoch_s, UTC)),
            "name": row.name,
            "key_id": row.key_id,
            "address": row.address,
            "action": row.action,
            "details": json.loads(row.details),
            "passages": row.passages.split(),
        }
        for row in rows
    ]
