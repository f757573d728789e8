"""The index that counting reads: events packed by recording, hour and series.

A month of one camera is then thousands of rows, not millions. An event lies in the hour
of its passage's first sight.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from roadsight.events import Events, Series, events_of
from roadsight.passages import Measures
from roadsight.records import Array
from roadsight.store.encoding import measures_from
from roadsight.store.sql import Sql, column, pages

_HOUR_S = 3600
_EVENT = np.dtype([("passage", "<i8"), ("time_ms", "<i8"), ("speed_tenths", "<i4")])
_UNKNOWN_SPEED = _NO_PASSAGE = -1


class Counted(NamedTuple):
    """A passage that moved."""

    key: int
    vehicle_class: str
    first_seen_s: float
    measures: Measures


def counted_from(row: Any) -> Counted:
    measures = measures_from(row.measures)
    return Counted(row.key, row.vehicle_class, row.first_seen_s, measures)


def update(
    sql: Sql, recording: int, gone: Mapping[int, float], counted: Iterable[Counted]
) -> None:
    """Removes the events of `gone`, which has first sights by key, and adds others."""
    _merge(sql, recording, gone, _packed(sql, counted))


def _merge(
    sql: Sql,
    recording: int,
    gone: Mapping[int, float],
    added: Mapping[tuple[int, int], Array],
) -> None:
    cleared = {int(time_s // _HOUR_S) for time_s in gone.values()}
    stored = {
        (row.hour, row.series): np.frombuffer(row.content, _EVENT)
        for row in sql.rows(
            "SELECT hour, series, content FROM events WHERE recording = ? "
            "AND hour IN ? AND (hour IN ? OR series IN ?)",
            recording,
            list(cleared | {hour for hour, _ in added}),
            list(cleared),
            list({series for _, series in added}),
        )
    }
    keys, none = np.array(list(gone), np.int64), np.zeros(0, _EVENT)
    changed = []
    for place in stored.keys() | added.keys():
        before = stored.get(place, none)
        kept = before[~np.isin(before["passage"], keys)]
        if place in added or len(kept) < len(before):
            content = kept.tobytes() + added.get(place, none).tobytes()
            changed.append((recording, *place, content))
    sql.many(
        "INSERT INTO events VALUES (?, ?, ?, ?) ON CONFLICT (recording, hour, series) "
        "DO UPDATE SET content = excluded.content",
        changed,
    )


def index_again(sql: Sql, recording: int, keys: list[int]) -> None:
    rows = sql.rows("SELECT * FROM passages WHERE key IN ?", keys)
    counted = [counted_from(row) for row in rows if row.moved and not row.dropped]
    update(sql, recording, {row.key: row.first_seen_s for row in rows}, counted)


def fill(sql: Sql) -> None:
    for recording in column(sql, "SELECT key FROM recordings"):
        query = "SELECT key FROM passages WHERE recording = ? ORDER BY first_seen_s"
        for page in pages(column(sql, query, recording)):
            index_again(sql, recording, list(page))


def read(
    sql: Sql, camera: str, kinds: Collection[str], speeds: bool
) -> dict[str, list[Events]]:
    wanted = {
        key: (Series(*names[:-1]), names[-1])
        for key, text in sql.rows("SELECT key, name FROM series")
        if (names := json.loads(text))[0] in kinds
    }
    contents = defaultdict(list)
    for recording_id, series, content in sql.rows(
        "SELECT id, series, content FROM recordings "
        "JOIN events ON recording = key WHERE shown AND camera = ? AND series IN ?",
        camera,
        list(wanted),
    ):
        contents[recording_id, series].append(content)
    found = defaultdict(list)
    for (recording_id, series), parts in contents.items():
        if len(events := np.frombuffer(b"".join(parts), _EVENT)):
            tenths = events["speed_tenths"]
            kmh = np.where(speeds & (tenths != _UNKNOWN_SPEED), tenths / 10, np.nan)
            times_s = events["time_ms"] / 1000
            found[recording_id].append(Events(*wanted[series], times_s, kmh))
    return found


def unowned(sql: Sql, recording: int, keys: list[int]) -> dict[tuple[int, str], Array]:
    """The events of passages other than these, by hour and name of series."""
    owners, found = np.array(keys, np.int64), {}
    for hour, name, content in sql.rows(
        "SELECT hour, name, content FROM events "
        "JOIN series ON series.key = events.series WHERE recording = ?",
        recording,
    ):
        events = np.frombuffer(content, _EVENT)
        if len(events := events[~np.isin(events["passage"], owners)]):
            events["passage"] = _NO_PASSAGE
            found[hour, name] = events
    return found


def adopt(sql: Sql, recording: int, events: Mapping[tuple[int, str], Array]) -> None:
    """What `unowned` gave in another store."""
    keys = _series_keys(sql, {name for _, name in events})
    added = {(hour, keys[name]): each for (hour, name), each in events.items()}
    _merge(sql, recording, {}, added)


def _series_keys(sql: Sql, names: Collection[str]) -> dict[str, int]:
    query = "SELECT name, key FROM series WHERE name IN ?"
    keys = dict(sql.rows(query, list(names)))
    for name in set(names) - keys.keys():
        query = "INSERT INTO series (name) VALUES (?) RETURNING key"
        [keys[name]] = column(sql, query, name)
    return keys


def _packed(sql: Sql, counted: Iterable[Counted]) -> dict[tuple[int, int], Array]:
    """By hour and series."""
    groups = defaultdict(list)
    for key, vehicle_class, first_seen_s, measures in counted:
        hour, speed_kmh = int(first_seen_s // _HOUR_S), measures.speed_kmh
        tenths = _UNKNOWN_SPEED if speed_kmh is None else round(speed_kmh * 10)
        for series, time_s in events_of(measures, first_seen_s):
            groups[hour, series, vehicle_class].append(
                (key, round(time_s * 1000), tenths)
            )
    names = {group: json.dumps([*group[1], group[2]]) for group in groups}
    keys = _series_keys(sql, set(names.values()))
    return {
        (group[0], keys[names[group]]): np.array(events, _EVENT)
        for group, events in groups.items()
    }
