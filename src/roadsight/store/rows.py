"""Records as the folder store's rows, and back."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import accumulate, pairwise
from sqlite3 import Row
from typing import Any

import numpy as np

from roadsight.passages import (
    Bestshot,
    Crossing,
    Measures,
    Part,
    Passage,
    Recording,
    Span,
    Turn,
)
from roadsight.records import Array, Attribute
from roadsight.store.protocol import Filters

VECTOR = np.dtype("<f2")
_PATH_ROW = np.dtype([("time_s", "<f8"), ("rest", "<f4", 5)])


def recording_from(row: Row) -> Recording:
    return Recording(
        id=row["id"],
        camera=row["camera"],
        start=_start(row),
        parts=tuple(Part(**part) for part in json.loads(row["parts"])),
        settings=json.loads(row["settings"]),
        timing=json.loads(row["timing"]),
        timezone=row["timezone"],
        drawing=json.loads(row["drawing"]),
        complete=bool(row["complete"]),
        coverage=tuple(Span(*span) for span in json.loads(row["coverage"])),
        gaps=tuple(Span(*span) for span in json.loads(row["gaps"])),
        still=row["still"],
        losses=tuple(json.loads(row["losses"])),
        size=(row["width"], row["height"]),
        given_start=row["given_start"] and datetime.fromisoformat(row["given_start"]),
        corrected=bool(row["corrected"]),
    )


def spans_text(spans: Iterable[Span]) -> str:
    return json.dumps([[span.start_s, span.end_s, span.gap] for span in spans])


def measures_text(measures: Measures) -> str:
    crossings = [
        [each.line, each.direction, each.time_s] for each in measures.crossings
    ]
    turn = measures.turn
    way = turn and [turn.movement, turn.origin, turn.destination, turn.time_s]
    return json.dumps([crossings, way, measures.speed_kmh])


def measures_from(text: str) -> Measures:
    crossings, way, speed_kmh = json.loads(text)
    return Measures(
        tuple(Crossing(*each) for each in crossings), way and Turn(*way), speed_kmh
    )


def paths_from(blobs: Sequence[bytes]) -> list[Array]:
    packed = np.frombuffer(b"".join(blobs), _PATH_ROW)
    rows = np.empty((len(packed), 6))
    rows[:, 0], rows[:, 1:] = packed["time_s"], packed["rest"]
    ends = [0, *accumulate(len(blob) // _PATH_ROW.itemsize for blob in blobs)]
    return [rows[start:stop] for start, stop in pairwise(ends)]


def passage_columns(passage: Passage) -> dict[str, Any]:
    named = ("id", "revision", "final", "first_seen_s", "last_seen_s", "vehicle_class")
    path = np.empty(len(passage.path), _PATH_ROW)
    path["time_s"], path["rest"] = passage.path[:, 0], passage.path[:, 1:]
    bestshots = [
        [shot.time_s, shot.xyxy, shot.quality, _pairs(shot.attributes), shot.image]
        for shot in passage.bestshots
    ]
    return {name: getattr(passage, name) for name in named} | {
        "moved": passage.moved,
        "body_type": passage.attributes.get("body_type", Attribute()).value,
        "colour": passage.attributes.get("colour", Attribute()).value,
        "detected_class": passage.vehicle_class if len(path) else None,
        "measures": measures_text(passage.measures),
        "attributes": json.dumps(_pairs(passage.attributes)),
        "bestshots": json.dumps(bestshots),
        "path": path.tobytes(),
    }


def passage_from(row: Row) -> Passage:
    return Passage(
        id=row["id"],
        revision=row["revision"],
        final=bool(row["final"]),
        camera=row["camera"],
        recording=row["recording_id"],
        recording_start=_start(row),
        first_seen_s=row["first_seen_s"],
        last_seen_s=row["last_seen_s"],
        vehicle_class=row["vehicle_class"],
        moved=bool(row["moved"]),
        attributes=_attributes(json.loads(row["attributes"])),
        measures=measures_from(row["measures"]),
        bestshots=bestshots_from(row["bestshots"]),
        path=paths_from([row["path"]])[0],
        descriptor=row["vector"] and vectors_from(row["vector"]),
        descriptor_model=row["model"],
        corrected=bool(row["corrected"]),
    )


def bestshots_from(text: str) -> tuple[Bestshot, ...]:
    return tuple(
        Bestshot(time_s, tuple(xyxy), quality, _attributes(pairs), image)
        for time_s, xyxy, quality, pairs, image in json.loads(text)
    )


def vectors_from(content: bytes) -> Array:
    return np.frombuffer(content, VECTOR).astype(np.float32)


def conditions(filters: Filters) -> tuple[str, list[object]]:
    """SQL on `passages` and `recordings`, and its parameters."""
    clauses, parameters = ["shown AND NOT dropped"], list[object]()
    for column, values in (
        ("camera", filters.cameras),
        ("recordings.id", filters.recordings),
        ("vehicle_class", filters.vehicle_classes),
        ("body_type", filters.body_types),
        ("colour", filters.colours),
    ):
        if values:
            clauses.append(f"{column} IN ({', '.join('?' * len(values))})")
            parameters += values
    for clause, bound in (
        ("last_seen_s >= ?", filters.since),
        ("first_seen_s <= ?", filters.until),
    ):
        if isinstance(bound, datetime):
            clauses.append(f"{clause} - start_epoch_s")
            parameters.append(bound.timestamp())
        elif bound is not None:
            clauses.append(clause)
            parameters.append(bound)
    return " AND ".join(clauses), parameters


def _start(row: Row) -> datetime | None:
    epoch_s = row["start_epoch_s"]
    return None if epoch_s is None else datetime.fromtimestamp(epoch_s, UTC)


def _pairs(attributes: Mapping[str, Attribute]) -> dict[str, list[object]]:
    return {name: [each.value, each.confidence] for name, each in attributes.items()}


def _attributes(pairs: Mapping[str, Any]) -> dict[str, Attribute]:
    return {name: Attribute(*pair) for name, pair in pairs.items()}
