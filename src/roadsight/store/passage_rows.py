"""Writes passages' rows, and keeps the index of their events in step."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from sqlite3 import Connection

import numpy as np

from roadsight.events import Events, Series, events_of
from roadsight.passages import Measures, Passage, Recording
from roadsight.store import rows
from roadsight.store.protocol import Measure

_PAGE = 1000
"""Paths measured at once: their arrays then stay in the processor's cache."""

Counted = tuple[int | None, str, float, Measures]
"""A moving passage's key, class, first sight and measures."""


def insert_passage(
    connection: Connection, recording_key: int, passage: Passage, key: int | None
) -> None:
    """In place of the row `key`, if there is one."""
    columns = rows.passage_columns(passage) | {"key": key, "recording": recording_key}
    connection.execute("DELETE FROM passages WHERE key = :key", columns)
    columns["key"] = connection.execute(
        "INSERT INTO passages VALUES (:key, :recording, :id, :revision, :final, "
        ":first_seen_s, :last_seen_s, :vehicle_class, :moved, :body_type, :colour, "
        ":detected_class, 0, 0, :measures)",
        columns,
    ).lastrowid
    connection.execute(
        "INSERT INTO details VALUES (:key, :attributes, :bestshots, :path)", columns
    )
    if passage.descriptor is not None:
        vector = passage.descriptor.astype(rows.VECTOR).tobytes()
        connection.execute(
            "INSERT INTO descriptors VALUES (?, ?, ?)",
            (columns["key"], passage.descriptor_model, vector),
        )
    if passage.moved:
        counted = (
            columns["key"],
            passage.vehicle_class,
            passage.first_seen_s,
            passage.measures,
        )
        _insert_events(connection, recording_key, [counted])


def index_again(connection: Connection, key: int) -> None:
    connection.execute("DELETE FROM events WHERE passage = ?", [key])
    query = "SELECT * FROM passages WHERE key = ? AND moved AND NOT dropped"
    for row in connection.execute(query, [key]).fetchall():
        measures = rows.measures_from(row["measures"])
        counted = (key, row["vehicle_class"], row["first_seen_s"], measures)
        _insert_events(connection, row["recording"], [counted])


def remeasure(connection: Connection, recording: Recording, measure: Measure) -> None:
    updated = connection.execute(
        "UPDATE recordings SET timezone = ?, drawing = ?, coverage = ? "
        "WHERE id = ? AND shown RETURNING key",
        (
            recording.timezone,
            json.dumps(recording.drawing),
            rows.spans_text(recording.coverage),
            recording.id,
        ),
    ).fetchall()
    for (recording_key,) in updated:
        query = (
            "SELECT key FROM passages "
            "WHERE recording = ? AND moved AND detected_class NOTNULL"
        )
        keys = [key for (key,) in connection.execute(query, [recording_key])]
        for start in range(0, len(keys), _PAGE):
            page = keys[start : start + _PAGE]
            _remeasure_page(connection, recording_key, page, recording, measure)


def _remeasure_page(
    connection: Connection,
    recording_key: int,
    keys: list[int],
    recording: Recording,
    measure: Measure,
) -> None:
    page = connection.execute(
        "SELECT key, vehicle_class, first_seen_s, final, dropped, measures, path "
        "FROM passages JOIN details ON passage = key "
        "WHERE key IN (SELECT value FROM json_each(?))",
        [json.dumps(keys)],
    ).fetchall()
    paths = rows.paths_from([row["path"] for row in page])
    fresh = measure(paths, [row["final"] for row in page], recording.gaps)
    changed = [
        (row, measures, text)
        for row, measures in zip(page, fresh, strict=True)
        if (text := rows.measures_text(measures)) != row["measures"]
    ]
    # An open passage's revisions are its analysis's to give.
    connection.executemany(
        "UPDATE passages SET measures = ?, revision = revision + final WHERE key = ?",
        [(text, row["key"]) for row, _, text in changed],
    )
    connection.executemany(
        "DELETE FROM events WHERE passage = ?", [(row["key"],) for row, *_ in changed]
    )
    counted = [
        (row["key"], row["vehicle_class"], row["first_seen_s"], measures)
        for row, measures, _ in changed
        if not row["dropped"]
    ]
    _insert_events(connection, recording_key, counted)


def _insert_events(
    connection: Connection, recording_key: int, passages: Iterable[Counted]
) -> None:
    @cache
    def series_key(series: Series, vehicle_class: str) -> object:
        name = [json.dumps([*series, vehicle_class])]
        connection.execute("INSERT OR IGNORE INTO series (name) VALUES (?)", name)
        return connection.execute(
            "SELECT key FROM series WHERE name = ?", name
        ).fetchone()[0]

    events = [
        (
            recording_key,
            series_key(series, vehicle_class),
            round(time_s * 1000),
            key,
            -1 if measures.speed_kmh is None else round(measures.speed_kmh * 10),
        )
        for key, vehicle_class, first_seen_s, measures in passages
        for series, time_s in events_of(measures, first_seen_s)
    ]
    connection.executemany(
        "INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?)", events
    )


def read_events(
    connection: Connection, camera: str, kinds: Collection[str], speeds: bool
) -> dict[str, list[Events]]:
    """SQLite joins each column into one text: a Python object for each of a month's
    million rows would take ten times as long."""
    wanted = {
        key: (Series(*names[:-1]), names[-1])
        for key, text in connection.execute("SELECT key, name FROM series")
        if (names := json.loads(text))[0] in kinds
    }
    found = defaultdict(list)
    query = "SELECT key, id FROM recordings WHERE shown AND camera = ?"
    for recording_key, recording_id in connection.execute(query, [camera]).fetchall():
        for key, times, tenths in connection.execute(
            "SELECT series, group_concat(time_ms), "
            f"{'group_concat(speed_tenths)' if speeds else 'NULL'} FROM events "
            "WHERE recording = ? AND series IN (SELECT value FROM json_each(?)) "
            "GROUP BY series",
            [recording_key, json.dumps(list(wanted))],
        ):
            times_s = np.fromstring(times, np.int64, sep=",") / 1000
            kmh = (
                np.fromstring(tenths, np.int64, sep=",") / 10
                if speeds
                else -np.ones(len(times_s))
            )
            kmh[kmh < 0] = np.nan
            found[recording_id].append(Events(*wanted[key], times_s, kmh))
    return found
