"""Passages into their rows, and out of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from roadsight.passages import Passage
from roadsight.records import Array
from roadsight.store import changes, descriptor_rows, encoding, event_rows
from roadsight.store.event_rows import Counted
from roadsight.store.filters import ATTRIBUTE_COLUMNS
from roadsight.store.sql import Sql, column


def write(
    sql: Sql, recording: int, passages: Sequence[Passage], before: Mapping[str, Any]
) -> list[int]:
    """Returns their keys. `before` has the rows of earlier revisions, by id."""
    if not passages:
        return []
    query = "SELECT start_epoch_s FROM recordings WHERE key = ?"
    [(start_s,)] = sql.rows(query, recording)
    numbers = changes.taken(sql, len(passages))
    epochs_s = [(start_s or 0) + each.first_seen_s for each in passages]
    keyed = {
        before[each.id].key if each.id in before else key: each
        for key, each in zip(sql.new_keys(numbers, epochs_s), passages, strict=True)
    }
    revised = {
        key: before[each.id].first_seen_s
        for key, each in keyed.items()
        if each.id in before
    }
    holds = []
    if revised:
        holds = sql.rows("SELECT * FROM holds WHERE passage IN ?", list(revised))
        changes.unlink_minutes(sql, list(revised))
        delete(sql, list(revised))
    rows = [
        {"key": key, "recording": recording, "change": change} | _columns(each, start_s)
        for change, (key, each) in zip(numbers, keyed.items(), strict=True)
    ]
    sql.insert("passages", rows)
    sql.insert("holds", [hold._asdict() for hold in holds])
    _insert_dependants(sql, keyed)
    counted = [
        Counted(key, each.vehicle_class, each.first_seen_s, each.measures)
        for key, each in keyed.items()
        if each.moved
    ]
    event_rows.update(sql, recording, revised, counted)
    changes.unlink_minutes(sql, list(keyed))
    return list(keyed)


def delete(sql: Sql, keys: list[int]) -> None:
    """Their events stay."""
    descriptor_rows.delete(sql, keys)
    sql.run("DELETE FROM passages WHERE key IN ?", keys)


def keys_in(sql: Sql, recording: int) -> list[int]:
    query = "SELECT key FROM passages WHERE recording = ? ORDER BY first_seen_s"
    return column(sql, query, recording)


def images(sql: Sql, keys: list[int]) -> set[str]:
    query = "SELECT bestshots FROM details WHERE passage IN ?"
    texts = column(sql, query, keys) if keys else []
    return {image for text in texts for image in encoding.images_in(text)}


def read(sql: Sql, keys: Sequence[int]) -> dict[int, Passage]:
    """In the order of the keys, but for those that are gone."""
    rows = sql.rows(
        "SELECT passages.key, passages.id, revision, final, camera, "
        "recordings.id AS recording, start_epoch_s, first_seen_s, last_seen_s, "
        "vehicle_class, moved, corrected, measures, attributes, bestshots, findings, "
        "path FROM passages JOIN recordings ON recordings.key = recording "
        "JOIN details ON passage = passages.key "
        "WHERE passages.key IN ? AND passage IN ?",
        list(keys),
        list(keys),
    )
    main: dict[int, tuple[str, Array]] = {}
    others: dict[int, dict[str, Array]] = defaultdict(dict)
    for key, model, is_main, vector in descriptor_rows.read(sql, list(keys)):
        if is_main:
            main[key] = model, vector
        else:
            others[key][model] = vector
    paths = encoding.paths_from([row.path for row in rows])
    found = {
        row.key: _passage(row, path, main.get(row.key), others[row.key])
        for row, path in zip(rows, paths, strict=True)
    }
    return {key: found[key] for key in keys if key in found}


def _passage(
    row: Any,
    path: Array,
    main: tuple[str, Array] | None,
    others: dict[str, Array],
) -> Passage:
    model, descriptor = main or (None, None)
    axles, cross_checks = encoding.findings_from(row.findings)
    return Passage(
        id=row.id,
        revision=row.revision,
        final=bool(row.final),
        camera=row.camera,
        recording=row.recording,
        recording_start=encoding.time_from(row.start_epoch_s),
        first_seen_s=row.first_seen_s,
        last_seen_s=row.last_seen_s,
        vehicle_class=row.vehicle_class,
        moved=bool(row.moved),
        attributes=encoding.attributes_from(row.attributes),
        measures=encoding.measures_from(row.measures),
        bestshots=encoding.bestshots_from(row.bestshots),
        path=path,
        descriptor=descriptor,
        descriptor_model=model,
        corrected=bool(row.corrected),
        axles=axles,
        changes=cross_checks,
        other_descriptors=others,
    )


def _values(passage: Passage) -> dict[str, str]:
    """As filters compare them."""
    attributes = passage.attributes.items()
    return {name: each.value.casefold() for name, each in attributes if each.value}


def _columns(passage: Passage, start_s: float | None) -> dict[str, Any]:
    named = ("id", "revision", "final", "first_seen_s", "last_seen_s", "vehicle_class")
    values = _values(passage)
    return {
        **{name: getattr(passage, name) for name in named},
        **{each: values.get(name) for name, each in ATTRIBUTE_COLUMNS.items()},
        "first_epoch_s": None if start_s is None else start_s + passage.first_seen_s,
        "last_epoch_s": None if start_s is None else start_s + passage.last_seen_s,
        "moved": bool(passage.moved),
        "axle_count": passage.axles.count,
        "pictured": any(shot.image for shot in passage.bestshots),
        "detected_class": passage.vehicle_class if len(passage.path) else None,
        "measures": encoding.measures_text(passage.measures),
    }


def _insert_dependants(sql: Sql, passages: Mapping[int, Passage]) -> None:
    details, own, described = [], [], []
    for key, passage in passages.items():
        details.append(
            {
                "passage": key,
                "attributes": encoding.attributes_text(passage.attributes),
                "bestshots": encoding.bestshots_text(passage.bestshots),
                "findings": encoding.findings_text(passage),
                "path": encoding.path_bytes(passage.path),
            }
        )
        own += [
            {"passage": key, "name": name, "value": value}
            for name, value in _values(passage).items()
            if name not in ATTRIBUTE_COLUMNS
        ]
        described += descriptor_rows.of_passage(key, passage)
    sql.insert("details", details)
    sql.insert("own_attributes", own)
    descriptor_rows.insert(sql, described)
