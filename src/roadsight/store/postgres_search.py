"""The nearest descriptors in Postgres: by HNSW where that is safe, else by a scan.

HNSW under a filter returns too few rows, or the wrong ones. So each indexed day is
asked for its nearest rows whether they pass or not. The farthest of them tells how far
the day was searched; where the answer reaches beyond that, it is scanned after all.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

from roadsight.records import Array
from roadsight.store.filters import Selection
from roadsight.store.partitions import MAX_INDEXED_SIZE, table_of
from roadsight.store.sql import Sql, column

MAX_SCANNED = 60_000
"""Where no more rows are expected to pass, scanning them is as quick, and exact."""
_MIN_BREADTH, _MAX_BREADTH = 40, 1000
"""Rows asked of one day's index. The upper limit is pgvector's."""
_SURPLUS = 4
"""How many times the limit are expected to pass, of the rows that are asked for."""


@dataclass(frozen=True, slots=True)
class _Search:
    sql: Sql
    descriptor: Array
    model: str
    selection: Selection
    limit: int

    def scanned(self, days: list[int]) -> dict[int, float]:
        if not days:
            return {}
        rows, parameters = self._passing(days)
        query = (
            f"SELECT passage, vector <#> ? AS distance FROM {rows} "
            "ORDER BY distance LIMIT ?"
        )
        vector = self.sql.packed(self.descriptor)
        return dict(self.sql.rows(query, vector, *parameters, self.limit))

    def expected(self, days: list[int]) -> tuple[int, int]:
        """The planner's estimates of the rows that pass, and of all."""
        rows, parameters = self._passing(days)
        query = f"EXPLAIN (FORMAT JSON) SELECT 1 FROM {rows}"
        self.sql.run("SET LOCAL max_parallel_workers_per_gather = 0")
        [[plan]] = column(self.sql, query, *parameters)
        self.sql.run("SET LOCAL max_parallel_workers_per_gather = DEFAULT")
        query = "SELECT sum(reltuples) FROM pg_class WHERE oid = ANY(?::regclass[])"
        [total] = column(self.sql, query, [table_of(day) for day in days])
        return plan["Plan"]["Plan Rows"], int(total)

    def probed(
        self, days: list[int], breadth: int
    ) -> tuple[dict[int, float], dict[int, float]]:
        """Distances by key, and by day the distance to which it was searched."""
        where, parameters = self.selection.where("descriptors.passage")
        nearness = f"vector::halfvec({len(self.descriptor)}) <#> (SELECT * FROM query)"
        probes = " UNION ALL ".join(
            f"(SELECT {day} AS day, passage, {nearness} AS distance, {where} AS passes "
            f"FROM {table_of(day)} AS descriptors WHERE model = ? "
            f"ORDER BY distance LIMIT {breadth})"
            for day in days
        )
        self.sql.run(f"SET LOCAL hnsw.ef_search = {breadth}")
        found = {}
        reach = defaultdict[int, float](lambda: -math.inf)
        for day, key, distance, passes in self.sql.rows(
            f"WITH query AS MATERIALIZED (SELECT ?::halfvec) {probes}",
            self.sql.packed(self.descriptor),
            *[*parameters, self.model] * len(days),
        ):
            reach[day] = max(reach[day], distance)
            if passes:
                found[key] = distance
        return found, reach

    def _passing(self, days: list[int]) -> tuple[str, list[object]]:
        where, parameters = self.selection.where("descriptors.passage")
        tables = " UNION ALL ".join(f"TABLE {table_of(day)}" for day in days)
        rows = f"({tables}) AS descriptors WHERE model = ? AND {where}"
        return rows, [self.model, *parameters]


def nearest(
    sql: Sql,
    descriptor: Array,
    model: str,
    selection: Selection,
    limit: int,
    exact: bool,
) -> dict[int, float]:
    search = _Search(sql, descriptor, model, selection, limit)
    since = selection.at_least.get("last_epoch_s", -math.inf)
    until = selection.at_most.get("first_epoch_s", math.inf)
    days = sql.rows(
        "SELECT day, day IN (SELECT day FROM indexed_days WHERE model = ?) AS indexed "
        "FROM days WHERE to_epoch_s >= ? AND from_epoch_s <= ?",
        model,
        since,
        until,
    )
    indexed = [day for day, has_index in days if has_index]
    breadth = 0
    if indexed and not exact and len(descriptor) <= MAX_INDEXED_SIZE:
        passing, total = search.expected(indexed)
        if passing > MAX_SCANNED:
            wanted = _SURPLUS * limit * total / passing / len(indexed)
            breadth = max(_MIN_BREADTH, math.ceil(wanted))
    if not 0 < breadth <= _MAX_BREADTH:
        indexed = []
    distances = search.scanned([day for day, _ in days if day not in indexed])
    if indexed:
        found, reach = search.probed(indexed, breadth)
        distances |= found
        enough = len(distances) >= limit
        needed = sorted(distances.values())[limit - 1] if enough else math.inf
        distances |= search.scanned([day for day in indexed if reach[day] <= needed])
    best = sorted(distances, key=lambda key: (distances[key], key))[:limit]
    return {key: -distances[key] for key in best}
