"""From the gates that a vehicle passed to the movement that it made."""

from collections.abc import Sequence
from typing import NamedTuple

from roadsight.passages import Turn
from roadsight.traffic.drawing import Movement


class Visit(NamedTuple):
    time_s: float
    gate: str
    inward: bool
    """Towards the middle of the junction."""


class Junction:
    def __init__(self, movements: Sequence[Movement]) -> None:
        self._names = {(each.origin, each.destination): each.name for each in movements}
        self.gates = {gate for ends in self._names for gate in ends}

    def turn(self, visits: Sequence[Visit]) -> Turn | None:
        """The longest movement that fits the visits, which are in order of time.

        Failing that, the turn is unassigned: it has no name, and an end that was never
        seen is None.
        """
        if not visits:
            return None
        for index, entry in enumerate(visits):
            for later in visits[:index:-1]:
                if name := self._names.get((entry.gate, later.gate)):
                    return Turn(name, entry.gate, later.gate, entry.time_s)
        first, last = visits[0], visits[-1]
        if len(visits) > 1:
            return Turn(None, first.gate, last.gate, first.time_s)
        if first.inward:
            return Turn(None, first.gate, None, first.time_s)
        return Turn(None, None, first.gate, first.time_s)
