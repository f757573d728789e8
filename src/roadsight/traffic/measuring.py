"""All that is derived from paths and a drawing: crossings, turn and speed."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from roadsight.passages import Crossing, Measures, Span
from roadsight.records import Array
from roadsight.traffic import lines, zones
from roadsight.traffic.drawing import Drawing, Line
from roadsight.traffic.ground import Ground
from roadsight.traffic.speed import speeds_kmh
from roadsight.traffic.trails import Trails
from roadsight.traffic.turns import Junction, Visit


class Measurer:
    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._junction = Junction(drawing.movements)
        self._ground = None
        if points := drawing.ground:
            self._ground = Ground(
                [each.point for each in points], [each.metres for each in points]
            )
        arms = [gate for gate in drawing.gates if gate.name in self._junction.gates]
        middles = [np.mean(gate.points, axis=0) for gate in arms]
        self._middle = np.mean(middles, axis=0) if middles else np.full(2, 0.5)

    def __call__(
        self, paths: Sequence[Array], ended: Sequence[bool], gaps: Sequence[Span]
    ) -> list[Measures]:
        """`paths` are of vehicles that moved. Nothing is measured in those `gaps` in
        which the camera had moved, since the drawing did not fit its picture."""
        if not paths or not (self._drawing.gates or self._ground):
            return [Measures()] * len(paths)
        askew = [gap for gap in gaps if gap.gap == "moved" and self._drawing.needs_aim]

        def trusted(from_s: Array, to_s: Array) -> Array:
            sound = np.ones(len(from_s), bool)
            for gap in askew:
                sound &= (to_s < gap.start_s) | (from_s > gap.end_s)
            return sound

        trails = Trails(paths, ended)
        crossings: list[list[Crossing]] = [[] for _ in paths]
        visits: list[list[Visit]] = [[] for _ in paths]
        for owner, crossing, visit in self._passes(trails, trusted):
            if crossing:
                crossings[owner].append(crossing)
            if visit.gate in self._junction.gates:
                visits[owner].append(visit)
        speeds = np.full(len(paths), np.nan)
        if self._ground:
            sound = trusted(trails.times_s[trails.firsts], trails.times_s[trails.lasts])
            speeds[sound] = speeds_kmh(trails, self._ground)[sound]
        return [
            Measures(
                tuple(sorted(crossed, key=lambda each: each.time_s)),
                self._junction.turn(sorted(visited)),
                None if math.isnan(speed) else speed,
            )
            for crossed, visited, speed in zip(
                crossings, visits, speeds.tolist(), strict=True
            )
        ]

    def _passes(
        self, trails: Trails, trusted: Callable[[Array, Array], Array]
    ) -> Iterator[tuple[int, Crossing | None, Visit]]:
        for gate in self._drawing.gates:
            forward_is_inward = True
            if isinstance(gate, Line):
                passes = lines.crossings(trails, gate)
                to_middle = self._middle - np.mean(gate.points, axis=0)
                forward_is_inward = bool(lines.forward_of(gate) @ to_middle >= 0)
            elif gate.name in self._junction.gates:
                passes = zones.entries(trails, gate, self._middle)
            else:
                continue
            sound = trusted(passes.times_s, passes.times_s)
            columns = (passes.owners, passes.times_s, passes.inward)
            for owner, time_s, forward in zip(
                *(each[sound].tolist() for each in columns), strict=True
            ):
                crossing = None
                if isinstance(gate, Line):
                    crossing = Crossing(
                        gate.name, "forward" if forward else "backward", time_s
                    )
                yield (
                    owner,
                    crossing,
                    Visit(time_s, gate.name, forward == forward_is_inward),
                )
