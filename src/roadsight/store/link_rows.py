"""Links between passages, and the minutes that are due for linking."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from roadsight.reid.links import Link
from roadsight.store.sql import Sql, column

_FAR = 2**40
"""In minutes from 1970: beyond any date."""
_ENDS = "FROM passages WHERE id IN (earlier, later)"
_OUTLIVING = (
    f"NOT EXISTS (SELECT 1 {_ENDS} AND dropped) AND EXISTS (SELECT 1 {_ENDS} AND "
    "NOT EXISTS (SELECT 1 FROM descriptors WHERE passage = passages.key))"
)


def minutes(
    sql: Sql, first: int | None, last: int | None, unlinked: bool
) -> dict[int, int]:
    due = "AND version > linked" if unlinked else ""
    query = (
        "SELECT minute, version FROM minutes "
        f"WHERE minute BETWEEN ? AND ? {due} ORDER BY minute"
    )
    return dict(sql.rows(query, *_bounds(first, last)))


def mark_linked(sql: Sql, versions: Mapping[int, int]) -> None:
    sql.many(
        "UPDATE minutes SET linked = ? WHERE minute = ? AND linked < ?",
        [(version, minute, version) for minute, version in versions.items()],
    )


def replace(sql: Sql, first: int, last: int, links: Sequence[Link]) -> None:
    """Links whose descriptors have expired stay, since nothing can make them again."""
    sql.run(
        f"DELETE FROM links WHERE minute BETWEEN ? AND ? AND NOT ({_OUTLIVING})",
        first,
        last,
    )
    # A passage may have been erased while the linker was at work.
    ids = [each for link in links for each in (link.earlier, link.later)]
    erased = set(column(sql, "SELECT id FROM tombstones WHERE id IN ?", ids))
    kept = [link for link in links if erased.isdisjoint((link.earlier, link.later))]
    sql.insert("links", [asdict(link) for link in kept])


def read(sql: Sql, first: int | None, last: int | None) -> list[Link]:
    query = (
        "SELECT * FROM links WHERE minute BETWEEN ? AND ? "
        "ORDER BY minute, later, earlier"
    )
    return [Link(*row) for row in sql.rows(query, *_bounds(first, last))]


def count(sql: Sql, first: int | None, last: int | None, most: int) -> int:
    """It stops at `most`."""
    query = (
        "SELECT count(*) FROM "
        "(SELECT 1 FROM links WHERE minute BETWEEN ? AND ? LIMIT ?) AS some_links"
    )
    return int(column(sql, query, *_bounds(first, last), most)[0])


def first_minute(sql: Sql, first: int | None) -> int | None:
    """That has a link, from `first` on."""
    query = "SELECT min(minute) FROM links WHERE minute BETWEEN ? AND ?"
    minute: int | None = column(sql, query, *_bounds(first, None))[0]
    return minute


def naming(sql: Sql, passage_ids: list[str]) -> list[Link]:
    query = "SELECT * FROM links WHERE earlier IN ? OR later IN ? ORDER BY minute"
    return [Link(*row) for row in sql.rows(query, passage_ids, passage_ids)]


def _bounds(first: int | None, last: int | None) -> tuple[int, int]:
    return -_FAR if first is None else first, _FAR if last is None else last
