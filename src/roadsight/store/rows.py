"""Records as the folder store's rows, and back."""

import json
from collections.abc import Mapping
from datetime import datetime
from sqlite3 import Row
from typing import Any

import numpy as np

from roadsight.passages import Bestshot, Crossing, Part, Passage, Recording, Span
from roadsight.records import Array, Attribute
from roadsight.store.protocol import Filters

VECTOR = np.dtype("<f2")
_PATH_ROW = np.dtype([("time_s", "<f8"), ("rest", "<f4", 5)])


def recording_from(row: Row) -> Recording:
    return Recording(
        row["id"],
        row["camera"],
        _start(row),
        tuple(Part(**part) for part in json.loads(row["parts"])),
        json.loads(row["settings"]),
        bool(row["complete"]),
        tuple(Span(**span) for span in json.loads(row["coverage"])),
        row["still"],
        tuple(json.loads(row["losses"])),
        (row["width"], row["height"]),
    )


def passage_columns(passage: Passage) -> dict[str, Any]:
    named = ("id", "revision", "final", "first_seen_s", "last_seen_s", "vehicle_class")
    path = np.empty(len(passage.path), _PATH_ROW)
    path["time_s"], path["rest"] = passage.path[:, 0], passage.path[:, 1:]
    crossings = [[each.line, each.direction, each.time_s] for each in passage.crossings]
    bestshots = [
        [shot.time_s, shot.xyxy, shot.quality, _pairs(shot.attributes), shot.image]
        for shot in passage.bestshots
    ]
    return {name: getattr(passage, name) for name in named} | {
        "moved": passage.moved,
        "body_type": passage.attributes.get("body_type", Attribute()).value,
        "colour": passage.attributes.get("colour", Attribute()).value,
        "attributes": json.dumps(_pairs(passage.attributes)),
        "crossings": json.dumps(crossings),
        "bestshots": json.dumps(bestshots),
        "path": path.tobytes(),
    }


def passage_from(row: Row) -> Passage:
    path = np.frombuffer(row["path"], _PATH_ROW)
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
        crossings=tuple(Crossing(*each) for each in json.loads(row["crossings"])),
        bestshots=bestshots_from(row["bestshots"]),
        path=np.column_stack([path["time_s"], path["rest"]]),
        descriptor=row["vector"] and vectors_from(row["vector"]),
        descriptor_model=row["model"],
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
    clauses, parameters = ["shown"], list[object]()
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
    return datetime.fromisoformat(row["start"]) if row["start"] else None


def _pairs(attributes: Mapping[str, Attribute]) -> dict[str, list[object]]:
    return {name: [each.value, each.confidence] for name, each in attributes.items()}


def _attributes(pairs: Mapping[str, Any]) -> dict[str, Attribute]:
    return {name: Attribute(*pair) for name, pair in pairs.items()}
