"""Descriptors by passage and model, and how many of them each recording has."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from roadsight.passages import Passage
from roadsight.records import Array
from roadsight.store import changes
from roadsight.store.sql import Sql

Described = tuple[int, str, bool, Array]
"""A passage's key, a model, whether it is the passage's main one, and its vector."""


def of_passage(key: int, passage: Passage) -> list[Described]:
    by_model = dict(passage.other_descriptors)
    if passage.descriptor is not None and passage.descriptor_model:
        by_model[passage.descriptor_model] = passage.descriptor
    return [
        (key, model, model == passage.descriptor_model, vector)
        for model, vector in by_model.items()
    ]


def insert(sql: Sql, described: Sequence[Described]) -> None:
    """For passages that have none."""
    _write(sql, described)
    _count(sql, list({key for key, *_ in described}), 1)


def delete(sql: Sql, keys: list[int]) -> None:
    _count(sql, keys, -1)
    sql.run("DELETE FROM descriptors WHERE passage IN ?", keys)


def add(
    sql: Sql, model: str, described: Sequence[tuple[Passage, Array]], main: bool
) -> None:
    vectors = {(each.id, each.recording, each.revision): new for each, new in described}
    found = {
        key: vectors[tuple(identity)]
        for key, *identity in sql.rows(
            "SELECT passages.key, passages.id, recordings.id AS recording, revision "
            "FROM passages JOIN recordings ON recordings.key = recording "
            "WHERE shown AND pictured AND passages.id IN ?",
            [passage.id for passage, _ in described],
        )
        if tuple(identity) in vectors
    }
    keys = list(found)
    _count(sql, keys, -1)
    query = (
        "DELETE FROM descriptors WHERE model = ? AND passage IN ? "
        "RETURNING passage, main"
    )
    was_main = {key for key, is_main in sql.rows(query, model, keys) if is_main}
    if main:
        sql.run("UPDATE descriptors SET main = FALSE WHERE main AND passage IN ?", keys)
    _write(sql, [(key, model, main or key in was_main, found[key]) for key in keys])
    _count(sql, keys, 1)
    changes.touch(sql, keys)


def read(sql: Sql, keys: list[int]) -> Iterable[Described]:
    by_model = defaultdict(list)
    query = "SELECT passage, model, main, vector FROM descriptors WHERE passage IN ?"
    for row in sql.rows(query, keys):
        by_model[row.model].append(row)
    for model, rows in by_model.items():
        vectors = sql.unpacked([row.vector for row in rows])
        for row, vector in zip(rows, vectors, strict=True):
            yield row.passage, model, row.main, vector


def counts(sql: Sql, main_only: bool) -> dict[tuple[str, str], int]:
    return {
        (camera, model): int(count)
        for camera, model, count in sql.rows(
            "SELECT camera, model, sum(passages) FROM descriptor_counts "
            "JOIN recordings ON key = recording WHERE shown AND (main OR NOT ?) "
            "GROUP BY camera, model",
            main_only,
        )
        if count
    }


def _write(sql: Sql, described: Sequence[Described]) -> None:
    rows = [
        {"passage": key, "model": model, "main": main, "vector": sql.packed(vector)}
        for key, model, main, vector in described
    ]
    sql.insert("descriptors", rows)


def _count(sql: Sql, keys: list[int], sign: int) -> None:
    sql.run(
        "INSERT INTO descriptor_counts "
        f"SELECT passages.recording, model, main, {sign} * count(*) "
        "FROM passages JOIN descriptors ON passage = key "
        "WHERE key IN ? AND passage IN ? GROUP BY passages.recording, model, main "
        "ON CONFLICT (recording, model, main) "
        "DO UPDATE SET passages = descriptor_counts.passages + excluded.passages",
        keys,
        keys,
    )
