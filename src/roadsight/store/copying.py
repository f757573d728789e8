"""Copies one store's recordings into another, with all that stands on them."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from roadsight.errors import StoreError, StoreUnavailableError
from roadsight.passages import Passage, Recording
from roadsight.store import corrections, event_rows, passage_rows
from roadsight.store.sql import Sql, column, pages
from roadsight.store.sql_store import SqlStore
from roadsight.store.writer import Writer

log = logging.getLogger(__name__)

_PAGE = 500


def copy(
    source: SqlStore, target: SqlStore, on_progress: Callable[[float, float], None]
) -> tuple[list[Recording], int]:
    """Returns the recordings that were copied, and the number of their passages. They
    show once all are there, so a copy that is cut short can simply be run again."""
    present = {each.id for each in target.recordings()}
    recordings = [each for each in source.recordings() if each.id not in present]
    _copy_tombstones(source, target)
    with source.database.transaction() as sql:
        keys = dict(sql.rows("SELECT id, key FROM recordings WHERE shown"))
        passages = [passage_rows.keys_in(sql, keys[each.id]) for each in recordings]
    done, total, writers = 0, sum(map(len, passages)), []
    for recording, own in zip(recordings, passages, strict=True):
        writer = target.begin(recording, [recording.id])
        writer.save(recording, [], _picture(source, recording.still))
        for page in pages(own, _PAGE):
            _copy_passages(source, target, recording, writer, list(page))
            on_progress(done := done + len(page), total)
        with source.database.transaction() as sql:
            unowned = event_rows.unowned(sql, keys[recording.id], own)
        with target.database.transaction(write=True) as sql:
            event_rows.adopt(sql, writer.key, unowned)
            sql.run(
                "UPDATE recordings SET given_start = ?, expired_to_s = ? WHERE key = ?",
                recording.given_start and recording.given_start.isoformat(),
                recording.expired_to_s,
                writer.key,
            )
        writers.append(writer)
    _copy_corrections(source, target, [each.id for each in recordings])
    for writer in writers:
        writer.commit()
    return recordings, total


def _picture(source: SqlStore, image: str | None) -> bytes | None:
    try:
        return source.picture(image) if image else None
    except StoreUnavailableError:
        raise
    except StoreError as error:
        log.warning("Not copied: %s", error)
        return None


def _with_jpegs(source: SqlStore, passage: Passage) -> Passage:
    shots = (
        replace(one, jpeg=_picture(source, one.image)) for one in passage.bestshots
    )
    return replace(passage, bestshots=tuple(shots))


def _copy_passages(
    source: SqlStore,
    target: SqlStore,
    recording: Recording,
    writer: Writer,
    keys: list[int],
) -> None:
    with source.database.transaction() as sql:
        passages = passage_rows.read(sql, keys).values()
        marked = sql.rows(
            "SELECT id, detected_class, corrected, dropped, made_at, author, note "
            "FROM passages LEFT JOIN holds ON passage = key "
            "WHERE key IN ? AND (corrected OR dropped OR passage NOTNULL)",
            keys,
        )
    writer.save(recording, [_with_jpegs(source, each) for each in passages], None)
    with target.database.transaction(write=True) as sql:
        for row in marked:
            _mark(sql, writer.key, row)


def _mark(sql: Sql, recording: int, row: Any) -> None:
    keys = column(
        sql,
        "UPDATE passages SET detected_class = ?, corrected = ?, dropped = ? "
        "WHERE recording = ? AND id = ? RETURNING key",
        row.detected_class,
        bool(row.corrected),
        bool(row.dropped),
        recording,
        row.id,
    )
    event_rows.index_again(sql, recording, keys)
    if row.made_at:
        holds = [(key, row.made_at, row.author, row.note) for key in keys]
        sql.many("INSERT INTO holds VALUES (?, ?, ?, ?)", holds)


def _copy_tombstones(source: SqlStore, target: SqlStore) -> None:
    known = {mark.passage for mark in target.tombstones()}
    for mark in source.tombstones():
        if mark.passage not in known:
            target.erase(mark)


def _copy_corrections(source: SqlStore, target: SqlStore, ids: list[str]) -> None:
    with source.database.transaction() as sql:
        rows = sql.rows("SELECT * FROM corrections WHERE recording IN ?", ids)
    with target.database.transaction(write=True) as sql:
        # What a copy that was cut short left.
        sql.run("DELETE FROM corrections WHERE recording IN ?", ids)
        shift = corrections.next_number(sql) - 1
        renumbered = [row._asdict() | {"number": row.number + shift} for row in rows]
        sql.insert("corrections", renumbered)
