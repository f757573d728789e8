"""What a search asks of a passage, and the same in terms of the stores' rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from roadsight.store.sql import Sql, column

ATTRIBUTE_COLUMNS = {
    "body_type": "body_type",
    "colour": "colour",
    "make": "make",
    "model": "vehicle_model",
    "service": "service",
    "viewpoint": "viewpoint",
}
"""Users' own attributes have a table instead."""


@dataclass(frozen=True, slots=True)
class Filters:
    """A passage must pass every field that is set, by any one of its values.
    Attributes are compared without regard to case."""

    cameras: Sequence[str] = ()
    recordings: Sequence[str] = ()
    vehicle_classes: Sequence[str] = ()
    body_types: Sequence[str] = ()
    colours: Sequence[str] = ()
    since: datetime | float | None = None
    """A time, which no undated passage passes; or seconds into each recording."""
    until: datetime | float | None = None
    makes: Sequence[str] = ()
    models: Sequence[str] = ()
    services: Sequence[str] = ()
    viewpoints: Sequence[str] = ()
    axle_counts: Sequence[int] = ()
    attributes: Mapping[str, Sequence[str]] = field(default_factory=dict, hash=False)
    """By name: any attribute, users' own too."""


class Selection(NamedTuple):
    """Filters by the columns that passages have."""

    hidden: list[int]
    """Recordings that are not shown yet."""
    among: list[tuple[str, list[Any]]]
    """Columns with the values that pass."""
    own: list[tuple[str, list[str]]]
    """Users' attributes likewise."""
    at_least: dict[str, float]
    at_most: dict[str, float]

    def where(self, key: str = "passages.key") -> tuple[str, list[object]]:
        """A condition, and its parameters."""
        tests: list[tuple[str, object]] = [
            *((f"{name} IN ?", values) for name, values in self.among),
            *((f"{name} >= ?", bound) for name, bound in self.at_least.items()),
            *((f"{name} <= ?", bound) for name, bound in self.at_most.items()),
        ]
        if self.hidden:
            tests.append(("NOT recording IN ?", self.hidden))
        has_own = (
            f"EXISTS (SELECT 1 FROM own_attributes AS own WHERE own.passage = {key} "
            "AND own.name = ? AND own.value IN ?)"
        )
        clauses = ["NOT dropped", *(test for test, _ in tests)]
        return " AND ".join(clauses + [has_own] * len(self.own)), [
            *(parameter for _, parameter in tests),
            *(parameter for pair in self.own for parameter in pair),
        ]


def selection_of(sql: Sql, filters: Filters) -> Selection:
    among: list[tuple[str, list[Any]]] = [
        (name, list(values))
        for name, values in (
            ("vehicle_class", filters.vehicle_classes),
            ("axle_count", filters.axle_counts),
        )
        if values
    ]
    for name, wanted in (("camera", filters.cameras), ("id", filters.recordings)):
        if wanted:
            query = f"SELECT key FROM recordings WHERE {name} IN ?"
            among.append(("recording", column(sql, query, list(wanted))))
    own = []
    for name, wanted in (
        ("body_type", filters.body_types),
        ("colour", filters.colours),
        ("make", filters.makes),
        ("model", filters.models),
        ("service", filters.services),
        ("viewpoint", filters.viewpoints),
        *filters.attributes.items(),
    ):
        values = [value.casefold() for value in wanted]
        if values and name in ATTRIBUTE_COLUMNS:
            among.append((ATTRIBUTE_COLUMNS[name], values))
        elif values:
            own.append((name, values))
    hidden = column(sql, "SELECT key FROM recordings WHERE NOT shown")
    bounds = _bound("last", filters.since), _bound("first", filters.until)
    return Selection(hidden, among, own, *bounds)


def _bound(end: str, time: datetime | float | None) -> dict[str, float]:
    if isinstance(time, datetime):
        return {f"{end}_epoch_s": time.timestamp()}
    return {} if time is None else {f"{end}_seen_s": float(time)}
