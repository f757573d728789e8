"""The log of users' corrections. What they change is always rebuilt from the log."""

import json
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from sqlite3 import Connection

from roadsight.errors import StoreError
from roadsight.passages import Passage
from roadsight.store.passage_rows import index_again, insert_passage
from roadsight.store.protocol import Correction

STANDS_ON_RECORDING = (
    "EXISTS (SELECT 1 FROM corrections "
    "WHERE corrections.recording = recordings.id AND state = 'standing')"
)


def make(connection: Connection, correction: Correction, added: Passage | None) -> int:
    number: int = connection.execute(
        "SELECT coalesce(max(number), 0) + 1 FROM corrections"
    ).fetchone()[0]
    for recording_id, value in correction.values.items():
        connection.execute(
            "INSERT INTO corrections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'standing')",
            (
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
            ),
        )
        if added is not None:
            insert_passage(
                connection, _recording_key(connection, recording_id), added, None
            )
        _apply(connection, recording_id, correction.passage)
    return number


def undo(connection: Connection, number: int) -> None:
    undone = connection.execute(
        "UPDATE corrections SET state = 'undone' "
        "WHERE number = ? AND state = 'standing' RETURNING recording, passage",
        [number],
    ).fetchall()
    if not undone:
        raise StoreError(f"no correction {number} is standing")
    for recording_id, passage_id in undone:
        _apply(connection, recording_id, passage_id)


def mark_replaced(connection: Connection, recording_ids: Sequence[str]) -> None:
    connection.executemany(
        "UPDATE corrections SET state = 'replaced' "
        "WHERE recording = ? AND state = 'standing'",
        [(each,) for each in recording_ids],
    )


def read(connection: Connection) -> list[Correction]:
    log = connection.execute(
        "SELECT * FROM corrections ORDER BY number, state != 'standing'"
    )
    return [
        Correction(
            first["action"],
            first["camera"],
            {row["recording"]: json.loads(row["value"]) for row in (first, *others)},
            first["passage"],
            first["summary"],
            datetime.fromisoformat(first["made_at"]),
            first["author"],
            first["note"],
            number,
            first["state"],
        )
        for number, (first, *others) in groupby(log, lambda row: row["number"])
    ]


def _recording_key(connection: Connection, recording_id: str) -> int:
    query = "SELECT key FROM recordings WHERE id = ? AND shown"
    if (row := connection.execute(query, [recording_id]).fetchone()) is None:
        raise StoreError(f"the recording {recording_id} was replaced meanwhile")
    return int(row["key"])


def _apply(connection: Connection, recording_id: str, passage_id: str | None) -> None:
    """Rebuilds one passage, or with None the recording's clock."""
    recording_key = _recording_key(connection, recording_id)
    standing = connection.execute(
        "SELECT action, value FROM corrections "
        "WHERE recording = ? AND passage IS ? AND state = 'standing' ORDER BY number",
        (recording_id, passage_id),
    ).fetchall()
    actions = [row["action"] for row in standing]
    values = [json.loads(row["value"]) for row in standing if row["action"] != "drop"]
    if passage_id is None:
        query = "SELECT given_start FROM recordings WHERE key = ?"
        given = connection.execute(query, [recording_key]).fetchone()[0]
        shifts_s = (
            [datetime.fromisoformat(given).timestamp(), *values] if given else values
        )
        connection.execute(
            "UPDATE recordings SET start_epoch_s = ? WHERE key = ?",
            (sum(shifts_s) if shifts_s else None, recording_key),
        )
        connection.execute(
            "UPDATE passages SET revision = revision + final WHERE recording = ?",
            [recording_key],
        )
        return
    for (key,) in connection.execute(
        "UPDATE passages "
        "SET vehicle_class = coalesce(?, detected_class, vehicle_class), "
        "corrected = ?, dropped = ? OR (detected_class ISNULL AND NOT ?), "
        "revision = revision + 1 WHERE recording = ? AND id = ? RETURNING key",
        (
            values[-1] if values else None,
            bool(values),
            "drop" in actions,
            "add" in actions,
            recording_key,
            passage_id,
        ),
    ).fetchall():
        index_again(connection, key)
