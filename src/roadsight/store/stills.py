"""A recording's still shows the vehicles of one moment, and goes when they must."""

import json
from typing import Any

from roadsight.store import doomed, encoding
from roadsight.store.sql import Sql

TAKEN_AT_S = 2.0
"""By then a fade-in is over and the exposure has settled."""
RENEWED_EVERY_S = 300.0
"""A stream's; a file's is never."""
_MARGIN_S = 1.0
"""A vehicle is in view a little before and after its track."""
_COLUMNS = "recordings.key, still, start_epoch_s, coverage, parts = '[]' AS live"


def remove_showing(sql: Sql, passages: list[int]) -> None:
    rows = sql.rows(
        f"SELECT {_COLUMNS}, first_seen_s, last_seen_s FROM passages JOIN recordings "
        "ON recordings.key = recording WHERE passages.key IN ? AND still NOTNULL",
        passages,
    )
    _remove(sql, [row for row in rows if _may_show(row)])


def expire(sql: Sql, before_s: float, spared: str) -> None:
    """`spared` is a condition on recordings."""
    rows = sql.rows(
        f"SELECT {_COLUMNS} FROM recordings "
        f"WHERE still NOTNULL AND start_epoch_s < ? AND NOT {spared}",
        before_s,
    )
    _remove(sql, [row for row in rows if row.start_epoch_s + _due_s(row) < before_s])


def _due_s(row: Any) -> float:
    """When the latest was to be taken."""
    since_s = encoding.end_s(row.coverage) - TAKEN_AT_S
    if since_s < 0:
        return 0
    return TAKEN_AT_S + (since_s - since_s % RENEWED_EVERY_S if row.live else 0)


def _may_show(row: Any) -> bool:
    """One that was due in a gap may have been taken as late as its end."""
    due_s = latest_s = _due_s(row)
    for start_s, end_s, gap in json.loads(row.coverage):
        if gap and start_s <= latest_s <= end_s:
            latest_s = end_s
    return bool(
        row.first_seen_s - _MARGIN_S <= latest_s
        and due_s <= row.last_seen_s + _MARGIN_S
    )


def _remove(sql: Sql, rows: list[Any]) -> None:
    doomed.add(sql, [row.still for row in rows])
    keys = [row.key for row in rows]
    sql.run("UPDATE recordings SET still = NULL WHERE key IN ?", keys)
