"""What is counted of a passage: the vehicle itself, each crossing, and its turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from roadsight.passages import Measures, Turn
from roadsight.records import Array


class Series(NamedTuple):
    kind: str
    """`vehicle`, `line` or `turn`."""
    name: str | None = None
    """A line's, or a movement's. An unassigned turn has none."""
    origin: str | None = None
    """For a line, the direction."""
    destination: str | None = None

    @property
    def label(self) -> str:
        if self.kind == "line":
            return f"{self.name}, {self.origin}"
        if self.kind == "turn":
            ends = f"{self.origin or '?'} to {self.destination or '?'}"
            return self.name or f"unassigned: {ends}"
        return "moving vehicles"

    def as_json(self) -> dict[str, str | None]:
        if self.kind == "line":
            return {"line": self.name, "direction": self.origin}
        return {"movement": self.name, "from": self.origin, "to": self.destination}


KINDS = ("vehicle", "line", "turn")
VEHICLES = Series("vehicle")


@dataclass(frozen=True, slots=True)
class Events:
    """Those of one recording, series and class."""

    series: Series
    vehicle_class: str
    times_s: Array
    speeds_kmh: Array
    """NaN where unknown."""


def series_of(turn: Turn) -> Series:
    return Series("turn", turn.movement, turn.origin, turn.destination)


def events_of(
    measures: Measures, first_seen_s: float
) -> Iterator[tuple[Series, float]]:
    """Of a vehicle that moved; each with its time."""
    yield VEHICLES, first_seen_s
    for crossing in measures.crossings:
        yield Series("line", crossing.line, crossing.direction), crossing.time_s
    if turn := measures.turn:
        yield series_of(turn), turn.time_s
