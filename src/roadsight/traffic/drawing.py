"""What a user draws on a camera's picture. None of it changes what is detected."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from roadsight.settings import Name, Point, Settings
from roadsight.traffic.ground import Ground

Polygon = Annotated[list[Point], Field(min_length=3, max_length=200)]


class Location(Settings):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)


class Line(Settings):
    """Drawn from left to right, it is crossed `forward` by going down the picture."""

    name: Name
    points: Annotated[list[Point], Field(min_length=2, max_length=2)]

    @field_validator("points")
    @classmethod
    def _have_length(cls, points: list[Point]) -> list[Point]:
        if points[0] == points[1]:
            raise ValueError("the two points are the same")
        return points


class Zone(Settings):
    name: Name
    points: Polygon


class Movement(Settings):
    name: Name
    origin: Name = Field(alias="from")
    destination: Name = Field(alias="to")


class GroundPoint(Settings):
    point: Point
    metres: tuple[float, float]


class Drawing(Settings):
    location: Location | None = None
    lines: list[Line] = []
    zones: list[Zone] = []
    movements: list[Movement] = []
    ground: list[GroundPoint] = Field([], max_length=30)
    fixed: bool = Field(True, description="False never takes a moved view for a fault.")

    @property
    def gates(self) -> list[Line | Zone]:
        return [*self.lines, *self.zones]

    @property
    def needs_aim(self) -> bool:
        """A moved view matters only where something was drawn on it."""
        return self.fixed and bool(self.gates or self.ground)

    def drawn(self) -> dict[str, Any]:
        """As it is stored."""
        return self.model_dump(
            mode="json", by_alias=True, include=set(Drawing.model_fields)
        )

    @field_validator("ground")
    @classmethod
    def _map_the_road(cls, points: list[GroundPoint]) -> list[GroundPoint]:
        if points:
            Ground([each.point for each in points], [each.metres for each in points])
        return points

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        names = [gate.name for gate in self.gates]
        refuse_repeats(names, "lines or zones are named")
        refuse_repeats((each.name for each in self.movements), "movements are named")
        ways = (f"{each.origin} to {each.destination}" for each in self.movements)
        refuse_repeats(ways, "movements go from")
        for movement in self.movements:
            for name in (movement.origin, movement.destination):
                if name not in names:
                    raise ValueError(f"{movement.name}: {name!r} is no line or zone")
        return self


def refuse_repeats(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"{count} {what} {name!r}")
