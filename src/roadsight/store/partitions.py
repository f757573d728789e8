"""The daily partitions of a Postgres store's details and descriptors.

A passage's key begins with its day, so that whatever names a key reads one partition.
"""

import hashlib
from collections.abc import Sequence
from datetime import date, timedelta

from roadsight.store.sql import Sql, column

DAY_S = 86_400
DAY_SHIFT = 40
MIN_INDEXED = 5000
"""A day with fewer descriptors of a model is scanned about as quickly."""
MAX_INDEXED_SIZE = 512
"""Longer descriptors are those compared with words, which HNSW serves badly."""
_TABLES = ("details", "descriptors")
_INDEXERS_LOCK = int.from_bytes(b"hnsw")
_FILTER_INDEXES = (
    "vehicle_class, body_type, colour",
    "body_type",
    "colour",
    "make, vehicle_model",
    "service",
    "axle_count",
    "recording",
    "first_epoch_s",
)
"""Rows are put in the order of the first, so that those of one kind lie together."""


def table_of(day: int, table: str = "descriptors") -> str:
    return f"{table}_{date(1970, 1, 1) + timedelta(day):%Y%m%d}"


def new_keys(sql: Sql, changes: range, epochs_s: Sequence[float]) -> list[int]:
    days = [max(0, int(each // DAY_S)) for each in epochs_s]
    known = column(sql, "SELECT day FROM days WHERE day IN ?", list(set(days)))
    for day in set(days).difference(known):
        _add(sql, day)
    return [(day << DAY_SHIFT) + each for day, each in zip(days, changes, strict=True)]


def drop_empty(sql: Sql) -> None:
    """In a writer's transaction. Unlike deleting rows, it gives the disk back."""
    # It gives way before a reader would be taken for deadlocked.
    sql.run("SET LOCAL lock_timeout = '300ms'")
    for day in column(
        sql,
        "SELECT day FROM days WHERE NOT EXISTS (SELECT 1 FROM passages "
        f"WHERE key >= day::bigint << {DAY_SHIFT} "
        f"AND key < (day::bigint + 1) << {DAY_SHIFT})",
    ):
        sql.run(f"DROP TABLE {', '.join(table_of(day, each) for each in _TABLES)}")
        sql.run("DELETE FROM days WHERE day = ?", day)


def index_closed(sql: Sql, now_epoch_s: float) -> None:
    """Outside of any transaction. Writing under HNSW is thirty times slower, so a day
    gets its indexes once it is over."""
    if not column(sql, "SELECT pg_try_advisory_lock(?)", _INDEXERS_LOCK)[0]:
        return
    sql.run("SET maintenance_work_mem = '1GB'")
    for day in column(
        sql,
        "SELECT day FROM days WHERE day < ? AND EXISTS (SELECT model "
        "FROM descriptor_counts GROUP BY model HAVING sum(passages) >= ? "
        "EXCEPT SELECT model FROM indexed_days WHERE indexed_days.day = days.day) "
        "ORDER BY day DESC",
        int(now_epoch_s // DAY_S),
        MIN_INDEXED,
    ):
        _index_day(sql, day)


def _add(sql: Sql, day: int) -> None:
    """Attaching holds up no reader, as making it a partition at once would."""
    for table in _TABLES:
        name = table_of(day, table)
        sql.run(f"CREATE TABLE {name} (LIKE {table} INCLUDING STORAGE)")
        sql.run(
            f"ALTER TABLE {table} ATTACH PARTITION {name} "
            f"FOR VALUES FROM ({day << DAY_SHIFT}) TO ({day + 1 << DAY_SHIFT})"
        )
    sql.run("INSERT INTO days VALUES (?, ?, ?)", day, day * DAY_S, (day + 1) * DAY_S)


def _index_day(sql: Sql, day: int) -> None:
    table = table_of(day)
    done = column(sql, "SELECT model FROM indexed_days WHERE day = ?", day)
    for model, literal, size in sql.rows(
        "SELECT model, quote_literal(model), min(vector_dims(vector)) "
        f"FROM {table} WHERE NOT model IN ? GROUP BY model HAVING count(*) >= ?",
        done,
        MIN_INDEXED,
    ):
        if not done:
            for number, columns in enumerate(_FILTER_INDEXES):
                _build(sql, table, f"{number}", f"({columns})")
                if number == 0:
                    sql.run(f"CLUSTER {table} USING {table}_0")
            sql.run(f"VACUUM ANALYZE {table}")
        if size <= MAX_INDEXED_SIZE:
            _build(
                sql,
                table,
                hashlib.sha256(model.encode()).hexdigest()[:12],
                f"USING hnsw ((vector::halfvec({size})) halfvec_ip_ops) "
                f"WHERE model = {literal}",
            )
        sql.run("INSERT INTO indexed_days VALUES (?, ?)", day, model)
        done.append(model)


def _build(sql: Sql, table: str, suffix: str, definition: str) -> None:
    # A build that was cut short leaves an index that is never used.
    sql.run(f"DROP INDEX CONCURRENTLY IF EXISTS {table}_{suffix}")
    sql.run(f"CREATE INDEX CONCURRENTLY {table}_{suffix} ON {table} {definition}")
