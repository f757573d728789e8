"""Pages of passages in order of time. Each goes on from the last row of the one before,
so that passages which arrive or leave meanwhile make it repeat or skip no other."""

from typing import Any, NamedTuple

from roadsight.passages import Passage
from roadsight.store import passage_rows
from roadsight.store.filters import Filters, selection_of
from roadsight.store.sql import Sql


class Place(NamedTuple):
    """In the order of passages: the dated by time, and then the undated."""

    recording: int | None
    """Its key, for an undated passage."""
    time_s: float
    """From 1970; or, where undated, into the recording."""
    id: str


def page(
    sql: Sql, filters: Filters, after: Place | None, limit: int, newest_first: bool
) -> tuple[list[Passage], Place | None]:
    """With the place to go on from, unless these are the last."""
    where, parameters = selection_of(sql, filters).where()
    beyond, direction = ("<", "DESC") if newest_first else (">", "ASC")

    def following(among: str, order: list[str], start: tuple[Any, ...]) -> list[Any]:
        if start:
            # The first test is implied, but it is the one that an index can answer.
            among += (
                f" AND {order[0]} {beyond}= ?"
                f" AND ({', '.join(order)}) {beyond} ({', '.join('?' * len(order))})"
            )
        return sql.rows(
            "SELECT key, id, recording, first_epoch_s, first_seen_s FROM passages "
            f"WHERE {where} AND {among} "
            f"ORDER BY {', '.join(f'{each} {direction}' for each in order)} LIMIT ?",
            *parameters,
            *start[:1],
            *start,
            limit + 1,
        )

    past_dated = after is not None and after.recording is not None
    rows = []
    if not past_dated:
        start = after[1:] if after else ()
        rows = following("first_epoch_s NOTNULL", ["first_epoch_s", "id"], start)
    if len(rows) <= limit:
        order = ["recording", "first_seen_s", "id"]
        rows += following(
            "first_epoch_s ISNULL", order, after if after and past_dated else ()
        )
    found = passage_rows.read(sql, [row.key for row in rows[:limit]])
    return list(found.values()), _place(rows[limit - 1]) if rows[limit:] else None


def _place(row: Any) -> Place:
    if row.first_epoch_s is None:
        return Place(row.recording, row.first_seen_s, row.id)
    return Place(None, row.first_epoch_s, row.id)
