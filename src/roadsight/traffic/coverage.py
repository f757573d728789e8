"""Keeps account of which stretches of a recording were really analysed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from roadsight.passages import GapReason, Span


@dataclass(slots=True)
class GapLog:
    gaps: list[Span] = field(default_factory=list)

    def add(self, start_s: float, end_s: float, reason: GapReason) -> None:
        """Joins a recent gap of the same reason that it touches."""
        if end_s <= start_s:
            return
        for index in range(max(0, len(self.gaps) - 3), len(self.gaps)):
            gap = self.gaps[index]
            if gap.gap == reason and start_s <= gap.end_s and end_s >= gap.start_s:
                self.gaps[index] = Span(
                    min(start_s, gap.start_s), max(end_s, gap.end_s), reason
                )
                return
        self.gaps.append(Span(start_s, end_s, reason))


def covered(gaps: Sequence[Span], end_s: float, needs_aim: bool) -> tuple[Span, ...]:
    """Spans from 0 to `end_s`, in order, with no hole or overlap. Where gaps overlap,
    the one that began first gives the reason."""
    harmless = ("thinned",) if needs_aim else ("thinned", "moved")
    gaps = [gap for gap in gaps if gap.gap not in harmless]
    edges = {0.0, end_s}
    edges.update(min(edge, end_s) for gap in gaps for edge in (gap.start_s, gap.end_s))
    waiting = sorted(gaps, key=lambda gap: gap.start_s, reverse=True)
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


def thinned_s(gaps: Iterable[Span], end_s: float) -> float:
    thinned = (gap for gap in gaps if gap.gap == "thinned")
    return sum(min(gap.end_s, end_s) - gap.start_s for gap in thinned)
