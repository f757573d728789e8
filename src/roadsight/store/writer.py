"""Writes one analysis into a store.

A picture is written before the row that names it and removed after it, so a crash
never leaves a missing one. Pictures travel outside of transactions, so that slow
storage holds up no other writer.
"""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from typing import Any

from roadsight.errors import StoreError
from roadsight.passages import Passage, Recording
from roadsight.store import changes, corrections, doomed, encoding, passage_rows
from roadsight.store.pictures import Pictures, prefix_of
from roadsight.store.sql import Database, Sql, column, pages

_SUBFOLDER_S = 3600
_ROW = "key, id, camera, shown, drawing"


def begin(
    database: Database,
    pictures: Pictures,
    recording: Recording,
    replaces: Collection[str],
) -> Writer:
    with database.transaction(write=True) as sql:
        row, spare = _insert(sql, recording, not replaces, run=0)
    doomed.remove(database, pictures, _folders(spare))
    return Writer(database, pictures, row, replaces, resumed=False)


def resume(
    database: Database,
    pictures: Pictures,
    recording: Recording,
    replaces: Collection[str],
    run: int,
) -> Writer | None:
    query = f"SELECT {_ROW} FROM recordings WHERE id = ? AND run = ? ORDER BY key"
    with database.transaction() as sql:
        rows = sql.rows(query, recording.id, run)
    spare: list[Any] = []
    if not rows:
        with database.transaction(write=True) as sql:
            if _is_superseded(sql, recording.id, run):
                return None
            if not (rows := sql.rows(query, recording.id, run)):
                row, spare = _insert(sql, recording, not replaces, run)
                rows = [row]
    doomed.remove(database, pictures, _folders(spare))
    return Writer(database, pictures, rows[-1], replaces, resumed=True)


class Writer:
    def __init__(
        self,
        database: Database,
        pictures: Pictures,
        row: Any,
        replaces: Collection[str],
        resumed: bool,
    ) -> None:
        """`row` is the recording's, with the columns of _ROW."""
        self._database = database
        self._pictures = pictures
        self._replaces = list(replaces)
        self._camera = row.camera
        self._resumed = resumed
        self._prefix = prefix_of(row.id, row.key)
        self.key: int = row.key
        self.shown = bool(row.shown)
        self.drawing: dict[str, Any] = json.loads(row.drawing)

    def save(
        self, recording: Recording, passages: Sequence[Passage], still: bytes | None
    ) -> None:
        rising = sorted(passages, key=lambda each: each.revision)
        latest = {each.id: each for each in passages} | {one.id: one for one in rising}
        with self._database.transaction() as sql:
            due, _ = self._due(sql, list(latest.values()))
        jpegs: dict[str, bytes] = {}
        named = [self._named(each, jpegs) for each in due]
        still_image = still and f"{self._prefix}/still.jpg"
        self._pictures.put(jpegs | ({f"{still_image}": still} if still else {}))
        with self._database.transaction(write=True) as sql:
            if is_ours := self._update(sql, recording, still_image):
                spare = self._write(sql, named, set(jpegs))
                doomed.strike_off(sql, [f"{still_image}"] if still else [])
            else:
                spare = {f"{self._prefix}/"}
            doomed.add(sql, spare)
        doomed.remove(self._database, self._pictures, spare)
        if not is_ours:
            raise _taken_over(self._camera)

    def commit(self) -> None:
        with self._database.transaction(write=True) as sql:
            query = "SELECT shown FROM recordings WHERE key = ?"
            if not (shown := column(sql, query, self.key)):
                raise _taken_over(self._camera)
            if shown[0]:
                return
            removed = _remove(sql, "shown AND id IN ?", self._replaces)
            corrections.mark_replaced(sql, [each.id for each in removed])
            sql.run("UPDATE recordings SET shown = TRUE WHERE key = ?", self.key)
            for keys in pages(passage_rows.keys_in(sql, self.key)):
                changes.touch(sql, keys)
        self.shown = True
        doomed.remove(self._database, self._pictures, _folders(removed))

    def discard(self) -> None:
        with self._database.transaction(write=True) as sql:
            removed = _remove(sql, "key = ?", self.key)
        doomed.remove(self._database, self._pictures, _folders(removed))

    def _write(self, sql: Sql, passages: Sequence[Passage], put: set[str]) -> set[str]:
        """Returns the pictures, earlier or just `put`, that none of them now names."""
        due, before = self._due(sql, passages)
        keys = [row.key for row in before.values()]
        earlier = passage_rows.images(sql, keys)
        keys += passage_rows.write(sql, self.key, due, before)
        if not earlier and len(due) == len(passages):
            return set()
        named = passage_rows.images(sql, keys)
        # A later revision may take back a picture that an outage left listed.
        doomed.strike_off(sql, named)
        return (earlier | put) - named

    def _update(self, sql: Sql, recording: Recording, still: object) -> bool:
        """False where another run has removed this one."""
        query = "SELECT complete, coverage FROM recordings WHERE key = ?"
        if not (found := sql.rows(query, self.key)):
            return False
        if self._resumed:
            [(complete, coverage)] = found
            end_s = encoding.end_s(coverage)
            if complete or (recording.duration_s < end_s and not recording.complete):
                return True  # A replay states again what the store is already past.
        sql.run(
            "UPDATE recordings SET complete = ?, coverage = ?, gaps = ?, losses = ?, "
            "width = ?, height = ?, still = coalesce(?, still) WHERE key = ?",
            recording.complete,
            encoding.spans_text(recording.coverage),
            encoding.spans_text(recording.gaps),
            json.dumps(recording.losses),
            *recording.size,
            still or None,
            self.key,
        )
        return True

    def _due(
        self, sql: Sql, passages: Sequence[Passage]
    ) -> tuple[list[Passage], dict[str, Any]]:
        """Those that are to be written, and by id the rows that any of them have."""
        if not (ids := [each.id for each in passages]):
            return [], {}
        found = sql.rows(
            "SELECT id, key, revision, first_seen_s, recording "
            "FROM passages WHERE id IN ?",
            ids,
        )
        before = {row.id: row for row in found if row.recording == self.key}
        query = (
            "SELECT id FROM tombstones WHERE id IN ? "
            "UNION SELECT id FROM removals WHERE id IN ? AND recording = ?"
        )
        gone = set(column(sql, query, ids, ids, self.key))
        return [
            each
            for each in passages
            if each.id not in gone
            and (each.id not in before or before[each.id].revision < each.revision)
        ], before

    def _named(self, passage: Passage, jpegs: dict[str, bytes]) -> Passage:
        """Gives each bestshot its place in the store, and adds it to `jpegs`."""
        stem = f"{self._prefix}/{int(passage.first_seen_s // _SUBFOLDER_S):03}"
        bestshots = []
        for shot in passage.bestshots:
            image = None
            if shot.jpeg:
                image = f"{stem}/{passage.id}-{round(shot.time_s * 1000)}.jpg"
                jpegs[image] = shot.jpeg
            bestshots.append(replace(shot, image=image))
        return replace(passage, bestshots=tuple(bestshots))


def _folders(recordings: Sequence[Any]) -> list[str]:
    return [f"{prefix_of(each.id, each.key)}/" for each in recordings]


def _taken_over(camera: str) -> StoreError:
    return StoreError(f"{camera}: another run is analysing the same footage")


def _is_superseded(sql: Sql, recording_id: str, run: int) -> bool:
    query = (
        "SELECT 1 FROM recordings WHERE id = ? AND run > ? "
        "UNION SELECT 1 FROM removed_runs WHERE recording = ? AND run >= ?"
    )
    return bool(sql.rows(query, recording_id, run, recording_id, run))


def _insert(
    sql: Sql, recording: Recording, shown: bool, run: int
) -> tuple[Any, list[Any]]:
    """Returns its row, and those of a crashed replacement, which it has removed."""
    spare, start = _remove(sql, "NOT shown AND id = ?", recording.id), recording.start
    rows = sql.rows(
        "INSERT INTO recordings (id, shown, run, camera, given_start, start_epoch_s, "
        "parts, settings, timing, timezone, drawing) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
        f"ON CONFLICT DO NOTHING RETURNING {_ROW}",
        recording.id,
        shown,
        run,
        recording.camera,
        start and start.isoformat(),
        start and start.timestamp(),
        json.dumps([asdict(part) for part in recording.parts]),
        json.dumps(recording.settings),
        json.dumps(recording.timing),
        recording.timezone,
        json.dumps(recording.drawing),
    )
    if not rows:
        raise _taken_over(recording.camera)
    return rows[0], spare


def _remove(sql: Sql, where: str, parameter: object) -> list[Any]:
    found = sql.rows(f"SELECT {_ROW}, run FROM recordings WHERE {where}", parameter)
    for recording in found:
        if recording.run:
            query = "INSERT INTO removed_runs VALUES (?, ?) ON CONFLICT DO NOTHING"
            sql.run(query, recording.id, recording.run)
        for keys in pages(
            passage_rows.keys_in(sql, recording.key) if recording.shown else []
        ):
            changes.note_removal(sql, keys)
        sql.run("DELETE FROM recordings WHERE key = ?", recording.key)
        changes.taken(sql, 1, "purge")
    doomed.add(sql, _folders(found))
    return found
