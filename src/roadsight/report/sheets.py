"""A store as flat tables, and those as CSV or Parquet."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from roadsight.drafts import replacing
from roadsight.passages import ATTRIBUTE_NAMES, Passage
from roadsight.report import journeys
from roadsight.report.wording import change_in_words
from roadsight.store import Filters, Store
from roadsight.traffic.counts import Study

Row = Mapping[str, Any]
_WHEN = "start:time start_s:float length_s:float"
_COUNTED = f"vehicle_class {_WHEN} count:int coverage:float"
_COLUMNS = {
    "passages": "id camera first_seen:time last_seen:time first_seen_s:float "
    "last_seen_s:float vehicle_class moved:bool corrected:bool speed_kmh:float "
    "body_type body_type_confidence:float colour colour_confidence:float "
    "movement from to bestshot axles:int axles_confidence:float axles_raised:int "
    "axles_reason fhwa_classes changes",
    "crossings": "passage camera line direction time:time time_s:float vehicle_class "
    "speed_kmh:float",
    "counts": f"camera line direction {_COUNTED}",
    "movements": f"camera movement from to {_COUNTED}",
    "speeds": f"camera line direction {_WHEN} vehicles:int mean_kmh:float "
    "median_kmh:float p85_kmh:float coverage:float",
    "journeys": journeys.COLUMNS,
    "gaps": f"camera {_WHEN} reason",
    "corrections": "number:int state made_at:time author camera action "
    "passage summary note",
}
TABLES = tuple(_COLUMNS)
_FIXED_COLUMNS = {each.partition(":")[0] for each in _COLUMNS["passages"].split()}
_OWN_JOB = "attributes."
_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")
_ROW_GROUP = 50_000


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: dict[str, str]
    """The kind of each: text, time, float, int or bool. Times are ISO 8601."""
    rows: Iterable[Row]


def table(name: str, store: Store, studies: Sequence[Study]) -> Table:
    """Of the cameras and times that the studies' bins cover."""
    specs = (each.partition(":") for each in _COLUMNS[name].split())
    columns = {column: kind or "text" for column, _, kind in specs}
    if name == "journeys":
        return Table(name, columns, journeys.export_rows(store, studies))
    if name == "corrections":
        cameras = {study.camera for study in studies}
        log = (each.as_json() for each in store.corrections() if each.camera in cameras)
        return Table(name, columns, log)
    rows = (row for study in studies for row in _rows(name, store, study))
    if name == "passages":
        for attribute in _attribute_names(store):
            column = _column_of(attribute)
            columns |= {column: "text", f"{column}_confidence": "float"}
        rows = (dict.fromkeys(columns) | dict(row) for row in rows)
    return Table(name, columns, rows)


def passages_of(store: Store, study: Study) -> Iterator[tuple[Passage, list[float]]]:
    """Each with the start and end of the study, in seconds of its recording."""
    for recording_id, origin_s in study.timeline.origins_s.items():
        span_s = (study.bins.edges_s[[0, -1]] - origin_s).tolist()
        filters = Filters(recordings=[recording_id], since=span_s[0], until=span_s[1])
        yield from ((passage, span_s) for passage in store.passages(filters))


def _attribute_names(store: Store) -> list[str]:
    """With those that users' own models give."""
    own = {
        job.removeprefix(_OWN_JOB)
        for recording in store.recordings()
        for job in recording.settings
        if job.startswith(_OWN_JOB)
    }
    return list(dict.fromkeys([*ATTRIBUTE_NAMES, *sorted(own)]))


def _column_of(attribute: str) -> str:
    taken = attribute in _FIXED_COLUMNS and attribute not in ATTRIBUTE_NAMES
    return f"attribute_{attribute}" if taken else attribute


def _rows(name: str, store: Store, study: Study) -> Iterator[Row]:
    if name in ("counts", "movements"):
        yield from study.count_rows("line" if name == "counts" else "turn")
    elif name == "speeds":
        yield from study.speed_rows() if study.drawing["ground"] else ()
    elif name == "gaps":
        yield from ({"camera": study.camera} | row for row in study.timeline.gap_rows())
    else:
        for passage, span_s in passages_of(store, study):
            if name == "passages":
                yield _passage_row(passage, study)
            else:
                yield from _crossing_rows(passage, study, *span_s)


def _local(passage: Passage, time_s: float, study: Study) -> str | None:
    time = passage.time_at(time_s)
    return (
        time.astimezone(study.bins.zone).isoformat(timespec="milliseconds")
        if time
        else None
    )


def _passage_row(passage: Passage, study: Study) -> Row:
    turn = passage.measures.turn
    row = {
        name: getattr(passage, name)
        for name in ("id", "camera", "vehicle_class", "moved", "corrected")
    }
    for name, time_s in (
        ("first_seen", passage.first_seen_s),
        ("last_seen", passage.last_seen_s),
    ):
        row |= {name: _local(passage, time_s, study), f"{name}_s": round(time_s, 3)}
    for name, attribute in passage.attributes.items():
        column = _column_of(name)
        row |= {column: attribute.value, f"{column}_confidence": attribute.confidence}
    axles = passage.axles
    return row | {
        "axles": axles.count,
        "axles_confidence": axles.confidence,
        "axles_raised": axles.count and axles.raised,
        "axles_reason": axles.reason,
        "fhwa_classes": " or ".join(map(str, axles.fhwa_classes)) or None,
        "changes": "; ".join(map(change_in_words, passage.changes)) or None,
        "speed_kmh": passage.measures.speed_kmh,
        "movement": turn and turn.movement,
        "from": turn and turn.origin,
        "to": turn and turn.destination,
        "bestshot": passage.bestshots[0].image if passage.bestshots else None,
    }


def _crossing_rows(
    passage: Passage, study: Study, from_s: float, to_s: float
) -> Iterator[Row]:
    for crossing in passage.crossings:
        if from_s <= crossing.time_s < to_s:
            yield {
                "passage": passage.id,
                "camera": passage.camera,
                "line": crossing.line,
                "direction": crossing.direction,
                "time": _local(passage, crossing.time_s, study),
                "time_s": crossing.time_s,
                "vehicle_class": passage.vehicle_class,
                "speed_kmh": passage.measures.speed_kmh,
            }


def write_csv(path: Path, content: Table) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. The
    byte order mark is what makes Excel read it as UTF-8."""

    def cell(value: object) -> object:
        return (
            f"'{value}"
            if isinstance(value, str) and value.startswith(_FORMULA_MARKS)
            else value
        )

    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(content.columns)
        writer.writerows(
            [cell(row[name]) for name in content.columns] for row in content.rows
        )


def write_parquet(path: Path, content: Table) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {
        "text": pa.string(),
        "time": pa.timestamp("ms", "UTC"),
        "float": pa.float64(),
        "int": pa.int64(),
        "bool": pa.bool_(),
    }
    schema = pa.schema([(name, types[kind]) for name, kind in content.columns.items()])
    rows = iter(content.rows)
    with replacing(path) as draft, pq.ParquetWriter(draft, schema) as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            columns = {
                name: [
                    datetime.fromisoformat(row[name])
                    if kind == "time" and row[name]
                    else row[name]
                    for row in group
                ]
                for name, kind in content.columns.items()
            }
            writer.write_table(pa.table(columns, schema=schema))
