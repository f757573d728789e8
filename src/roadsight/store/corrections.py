"""The log of users' corrections. What they change is always rebuilt from the log."""

import json
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from roadsight.errors import StoreError
from roadsight.passages import Passage
from roadsight.store import changes, event_rows, passage_rows
from roadsight.store.protocol import Correction
from roadsight.store.sql import Sql, column, pages

STANDS_ON_RECORDING = (
    "EXISTS (SELECT 1 FROM corrections "
    "WHERE corrections.recording = recordings.id AND state = 'standing')"
)


def next_number(sql: Sql) -> int:
    return int(column(sql, "SELECT coalesce(max(number), 0) + 1 FROM corrections")[0])


def make(sql: Sql, correction: Correction, added: Passage | None) -> int:
    number = next_number(sql)
    for recording_id, value in correction.values.items():
        sql.run(
            "INSERT INTO corrections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'standing')",
            number,
            recording_id,
            correction.made_at.isoformat(timespec="seconds"),
            correction.author,
            correction.note,
            correction.camera,
            correction.action,
            correction.passage,
            json.dumps(value),
            correction.summary,
        )
        if added is not None:
            passage_rows.write(sql, _recording(sql, recording_id).key, [added], {})
        _apply(sql, recording_id, correction.passage)
    return number


def undo(sql: Sql, number: int) -> None:
    undone = sql.rows(
        "UPDATE corrections SET state = 'undone' "
        "WHERE number = ? AND state = 'standing' RETURNING recording, passage",
        number,
    )
    if not undone:
        raise StoreError(f"no correction {number} is standing")
    for recording_id, passage_id in undone:
        _apply(sql, recording_id, passage_id)


def mark_replaced(sql: Sql, recording_ids: Sequence[str]) -> None:
    sql.run(
        "UPDATE corrections SET state = 'replaced' "
        "WHERE recording IN ? AND state = 'standing'",
        list(recording_ids),
    )


def read(sql: Sql) -> list[Correction]:
    log = sql.rows("SELECT * FROM corrections ORDER BY number, state != 'standing'")
    return [
        Correction(
            first.action,
            first.camera,
            {row.recording: json.loads(row.value) for row in (first, *others)},
            first.passage,
            first.summary,
            datetime.fromisoformat(first.made_at),
            first.author,
            first.note,
            number,
            first.state,
        )
        for number, (first, *others) in groupby(log, lambda row: row.number)
    ]


def _recording(sql: Sql, recording_id: str) -> Any:
    query = "SELECT key, given_start FROM recordings WHERE id = ? AND shown"
    if not (found := sql.rows(query, recording_id)):
        raise StoreError(f"the recording {recording_id} was replaced meanwhile")
    return found[0]


def _apply(sql: Sql, recording_id: str, passage_id: str | None) -> None:
    """Rebuilds one passage, or with None the recording's clock."""
    recording = _recording(sql, recording_id)
    standing = sql.rows(
        "SELECT action, value FROM corrections WHERE recording = ? "
        "AND coalesce(passage, '') = ? AND state = 'standing' ORDER BY number",
        recording_id,
        passage_id or "",
    )
    actions = [row.action for row in standing]
    values = [json.loads(row.value) for row in standing if row.action != "drop"]
    if passage_id is None:
        if recording.given_start:
            values.insert(0, datetime.fromisoformat(recording.given_start).timestamp())
        _set_start(sql, recording.key, sum(values) if values else None)
        return
    keys = column(
        sql,
        "UPDATE passages "
        "SET vehicle_class = coalesce(?, detected_class, vehicle_class), "
        "corrected = ?, dropped = ? OR (detected_class ISNULL AND NOT ?), "
        "revision = revision + 1 WHERE recording = ? AND id = ? RETURNING key",
        values[-1] if values else None,
        bool(values),
        "drop" in actions,
        "add" in actions,
        recording.key,
        passage_id,
    )
    changes.touch(sql, keys)
    event_rows.index_again(sql, recording.key, keys)


def _set_start(sql: Sql, recording: int, start_s: float | None) -> None:
    sql.run("UPDATE recordings SET start_epoch_s = ? WHERE key = ?", start_s, recording)
    for keys in pages(passage_rows.keys_in(sql, recording)):
        changes.unlink_minutes(sql, keys)
        sql.run(
            "UPDATE passages SET revision = revision + CAST(final AS INTEGER), "
            "first_epoch_s = first_seen_s + ?, last_epoch_s = last_seen_s + ? "
            "WHERE key IN ?",
            start_s,
            start_s,
            list(keys),
        )
        changes.touch(sql, keys)
