"""Measures a recording's stored paths anew."""

import json

from roadsight.passages import Recording
from roadsight.store import changes, encoding, event_rows, passage_rows
from roadsight.store.event_rows import Counted
from roadsight.store.protocol import Measure
from roadsight.store.sql import Sql, pages

_PAGE = 1000
"""Paths measured at once: their arrays then stay in the processor's cache."""


def remeasure(sql: Sql, recording: Recording, measure: Measure) -> None:
    query = "SELECT key, drawing FROM recordings WHERE id = ? AND shown"
    for key, drawing in sql.rows(query, recording.id):
        sql.run(
            "UPDATE recordings SET timezone = ?, drawing = ?, coverage = ? "
            "WHERE key = ?",
            recording.timezone,
            json.dumps(recording.drawing),
            encoding.spans_text(recording.coverage),
            key,
        )
        moved = json.loads(drawing).get("location") != recording.drawing.get("location")
        for page in pages(passage_rows.keys_in(sql, key), _PAGE):
            _remeasure_page(sql, key, list(page), recording, measure)
            if moved:
                changes.unlink_minutes(sql, page)


def _remeasure_page(
    sql: Sql,
    recording_key: int,
    keys: list[int],
    recording: Recording,
    measure: Measure,
) -> None:
    page = sql.rows(
        "SELECT key, vehicle_class, first_seen_s, final, dropped, measures, path "
        "FROM passages JOIN details ON passage = key "
        "WHERE key IN ? AND passage IN ? AND moved AND detected_class NOTNULL",
        keys,
        keys,
    )
    if not page:
        return
    paths = encoding.paths_from([row.path for row in page])
    fresh = measure(paths, [row.final for row in page], recording.gaps)
    changed = [
        (row, measures, text)
        for row, measures in zip(page, fresh, strict=True)
        if (text := encoding.measures_text(measures)) != row.measures
    ]
    numbered = zip(changes.taken(sql, len(changed)), changed, strict=True)
    # An open passage's revisions are its analysis's to give.
    sql.many(
        "UPDATE passages SET measures = ?, change = ?, "
        "revision = revision + CAST(final AS INTEGER) WHERE key = ?",
        [(text, change, row.key) for change, (row, _, text) in numbered],
    )
    counted = [
        Counted(row.key, row.vehicle_class, row.first_seen_s, measures)
        for row, measures, _ in changed
        if not row.dropped
    ]
    gone = {row.key: row.first_seen_s for row, *_ in changed}
    event_rows.update(sql, recording_key, gone, counted)
