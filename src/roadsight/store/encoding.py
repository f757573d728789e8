"""Records as the values of the stores' rows, and back."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from roadsight.passages import (
    AxleEvidence,
    Axles,
    Bestshot,
    Change,
    Crossing,
    Measures,
    Part,
    Passage,
    Recording,
    Span,
    Turn,
    Wheel,
)
from roadsight.records import Array, Attribute

_PATH_ROW = np.dtype([("time_s", "<f8"), ("rest", "<f4", 5)])
_NO_AXLES, _NO_EVIDENCE = Axles(), AxleEvidence()


def recording_from(row: Any) -> Recording:
    return Recording(
        id=row.id,
        camera=row.camera,
        start=time_from(row.start_epoch_s),
        parts=tuple(Part(**part) for part in json.loads(row.parts)),
        settings=json.loads(row.settings),
        timing=json.loads(row.timing),
        timezone=row.timezone,
        drawing=json.loads(row.drawing),
        complete=bool(row.complete),
        coverage=tuple(Span(*span) for span in json.loads(row.coverage)),
        gaps=tuple(Span(*span) for span in json.loads(row.gaps)),
        still=row.still,
        losses=tuple(json.loads(row.losses)),
        size=(row.width, row.height),
        given_start=row.given_start and datetime.fromisoformat(row.given_start),
        corrected=bool(row.corrected),
        held=bool(row.held),
        expired_to_s=row.expired_to_s,
    )


def time_from(epoch_s: float | None) -> datetime | None:
    return None if epoch_s is None else datetime.fromtimestamp(epoch_s, UTC)


def spans_text(spans: Iterable[Span]) -> str:
    return json.dumps([[span.start_s, span.end_s, span.gap] for span in spans])


def end_s(spans: str) -> float:
    return float(max((end for _, end, _ in json.loads(spans)), default=0))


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
        tuple([Crossing(*each) for each in crossings]), way and Turn(*way), speed_kmh
    )


def path_bytes(path: Array) -> bytes:
    packed = np.empty(len(path), _PATH_ROW)
    packed["time_s"], packed["rest"] = path[:, 0], path[:, 1:]
    return packed.tobytes()


def paths_from(blobs: Sequence[bytes]) -> list[Array]:
    packed = np.frombuffer(b"".join(blobs), _PATH_ROW)
    rows = np.empty((len(packed), 6))
    rows[:, 0], rows[:, 1:] = packed["time_s"], packed["rest"]
    ends = [0, *accumulate(len(blob) // _PATH_ROW.itemsize for blob in blobs)]
    return [rows[start:stop] for start, stop in pairwise(ends)]


def attributes_text(attributes: Mapping[str, Attribute]) -> str:
    return json.dumps(_pairs(attributes))


def attributes_from(text: str) -> dict[str, Attribute]:
    return _attributes(json.loads(text))


def bestshots_text(bestshots: Iterable[Bestshot]) -> str:
    return json.dumps(
        [
            [shot.time_s, shot.xyxy, shot.quality, _pairs(shot.attributes), shot.image]
            + ([] if shot.evidence == _NO_EVIDENCE else [asdict(shot.evidence)])
            for shot in bestshots
        ]
    )


def bestshots_from(text: str) -> tuple[Bestshot, ...]:
    return tuple(
        Bestshot(
            time_s,
            tuple(xyxy),
            quality,
            _attributes(pairs),
            image,
            evidence=_evidence(*evidence) if evidence else _NO_EVIDENCE,
        )
        for time_s, xyxy, quality, pairs, image, *evidence in json.loads(text)
    )


def images_in(bestshots: str) -> set[str]:
    return {shot[4] for shot in json.loads(bestshots)} - {None}


def findings_text(passage: Passage) -> str | None:
    if passage.axles == _NO_AXLES and not passage.changes:
        return None
    changes = [asdict(change) for change in passage.changes]
    return json.dumps({"axles": asdict(passage.axles), "changes": changes})


def findings_from(text: str | None) -> tuple[Axles, tuple[Change, ...]]:
    if text is None:
        return _NO_AXLES, ()
    findings = json.loads(text)
    changes = tuple(Change(**change) for change in findings["changes"])
    return Axles(**_frozen(findings["axles"])), changes


def _evidence(fields: dict[str, Any]) -> AxleEvidence:
    nested: dict[str, Any] = {
        "axles": Axles(**_frozen(fields["axles"])),
        "wheels": tuple(Wheel(**_frozen(wheel)) for wheel in fields["wheels"]),
    }
    return AxleEvidence(**_frozen(fields) | nested)


def _frozen(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in fields.items()
    }


def _pairs(attributes: Mapping[str, Attribute]) -> dict[str, list[object]]:
    return {name: [each.value, each.confidence] for name, each in attributes.items()}


def _attributes(pairs: Mapping[str, Any]) -> dict[str, Attribute]:
    return {name: Attribute(*pair) for name, pair in pairs.items()}
