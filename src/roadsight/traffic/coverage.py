"""Keeps account of which stretches of a recording were really analysed."""

from collections.abc import Iterable
from itertools import pairwise

from roadsight.passages import GapReason, Span


class CoverageLog:
    def __init__(self) -> None:
        self._gaps: list[Span] = []

    def add_gap(self, start_s: float, end_s: float, reason: GapReason) -> None:
        """Gaps may overlap, and the one that began first gives the reason."""
        if end_s <= start_s:
            return
        for index in range(max(0, len(self._gaps) - 3), len(self._gaps)):
            gap = self._gaps[index]
            if gap.gap == reason and start_s <= gap.end_s and end_s >= gap.start_s:
                self._gaps[index] = Span(
                    min(start_s, gap.start_s), max(end_s, gap.end_s), reason
                )
                return
        self._gaps.append(Span(start_s, end_s, reason))

    def untrusted(self, time_s: float) -> bool:
        """Whether the lines did not fit the picture then."""
        return any(
            gap.gap == "moved" and gap.start_s <= time_s <= gap.end_s
            for gap in self._gaps
        )

    def spans(self, end_s: float) -> tuple[Span, ...]:
        """From 0 to `end_s`, in order, with no hole or overlap."""
        edges = {0.0, end_s}
        edges.update(
            min(edge, end_s) for gap in self._gaps for edge in (gap.start_s, gap.end_s)
        )
        waiting = sorted(self._gaps, key=lambda gap: gap.start_s, reverse=True)
        active: list[Span] = []
        spans: list[Span] = []
        for start_s, stop_s in pairwise(sorted(edges)):
            while waiting and waiting[-1].start_s <= start_s:
                active.append(waiting.pop())
            active = [gap for gap in active if gap.end_s > start_s]
            reason = active[0].gap if active else None
            if spans and spans[-1].gap == reason:
                start_s = spans.pop().start_s
            spans.append(Span(round(start_s, 3), round(stop_s, 3), reason))
        return tuple(spans)


def analysed_s(spans: Iterable[Span]) -> float:
    return sum(span.end_s - span.start_s for span in spans if span.gap is None)
