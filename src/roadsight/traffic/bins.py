"""Bins of time for one camera, each with the share of it that was analysed."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Any

import numpy as np

from roadsight.errors import UsageError
from roadsight.passages import Recording
from roadsight.records import Array

HOUR_S, DAY_S = 3600, 86_400
MAX_BINS = 200_000
_UNITS_S = {"s": 1, "m": 60, "h": HOUR_S, "d": DAY_S}
_UNIT = r"\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?)\s*"
_AMOUNT = re.compile(rf"(\d{{1,9}}(?:\.\d+)?){_UNIT}")


def parse_duration_s(text: str) -> float:
    """Such as 15m, 1h30m, 90s or -2h."""
    sign, rest = re.fullmatch(r"\s*([+-]?)(.*)", text.lower(), re.DOTALL).groups()  # type: ignore[union-attr]
    if not rest or _AMOUNT.sub("", rest):
        raise UsageError(f"{text!r} is no length of time; write it as 15m, 1h or 90s")
    total_s = sum(
        float(amount) * _UNITS_S[unit[0]] for amount, unit in _AMOUNT.findall(rest)
    )
    return -total_s if sign == "-" else total_s


@dataclass(frozen=True, slots=True)
class Bins:
    edges_s: Array
    """(N + 1,) seconds since 1970; or since the footage began, where it is undated."""
    coverage: Array
    """(N,) from 0 to 1. A count in a bin of no coverage is unknown, not zero."""
    zone: tzinfo | None
    """None where undated."""

    def __len__(self) -> int:
        return len(self.coverage)

    def index_of(self, times_s: Array) -> Array:
        """-1 before the first bin, and N after the last."""
        return np.searchsorted(self.edges_s, times_s, "right") - 1

    def times(self) -> list[datetime | None]:
        """Of each edge, on the site's clock."""
        zone = self.zone
        return [
            datetime.fromtimestamp(edge, zone) if zone else None
            for edge in self.edges_s.tolist()
        ]

    def stamps(self) -> Iterator[tuple[dict[str, Any], float]]:
        """Each bin's time as rows give it, and its coverage."""
        edges_s, times = self.edges_s.tolist(), self.times()
        for index, share in enumerate(self.coverage.tolist()):
            start = times[index]
            when = {
                "start": start and start.isoformat(),
                "start_s": None if start else edges_s[index],
                "length_s": round(edges_s[index + 1] - edges_s[index], 3),
            }
            yield when, round(share, 4) or float(f"{share:.1g}")


class Timeline:
    """Recordings of one camera on one axis: all dated, or undated and end to end."""

    def __init__(self, recordings: Sequence[Recording]) -> None:
        self.recordings = recordings
        self.zone = recordings[-1].zone if recordings[-1].start else None
        self.origins_s: dict[str, float] = {}
        end_s = 0.0
        for each in recordings:
            self.origins_s[each.id] = each.start.timestamp() if each.start else end_s
            end_s = self.origins_s[each.id] + each.duration_s
        self.first_s = min(self.origins_s.values())
        self.last_s = max(
            self.origins_s[each.id] + each.duration_s for each in recordings
        )

    def bins(
        self, length_s: float, from_s: float = -math.inf, to_s: float = math.inf
    ) -> Bins:
        """The bins that reach into the footage between the two times."""
        first_s, last_s = max(self.first_s, from_s), min(self.last_s, to_s)
        if not 1 <= length_s <= 1000 * DAY_S:
            raise UsageError(f"a bin lasts from 1 s to 1,000 days, not {length_s:g} s")
        if (last_s - first_s) / length_s > MAX_BINS:
            raise UsageError(
                f"over {MAX_BINS:,} bins: take longer ones, or a shorter time"
            )
        if last_s <= first_s:
            return self.between(np.array([self.first_s]))
        if self.zone is None:
            edges = length_s * np.arange(first_s // length_s, last_s // length_s + 2)
        else:
            edges = np.unique(
                np.hstack(list(_edges(first_s, last_s, length_s, self.zone)))
            )
        stop = np.searchsorted(edges, max(last_s - 1e-3, first_s + 1e-3))
        return self.between(
            edges[np.searchsorted(edges, first_s, "right") - 1 : stop + 1]
        )

    def between(self, edges_s: Array) -> Bins:
        spans = sorted(
            (
                self.origins_s[each.id] + span.start_s,
                self.origins_s[each.id] + span.end_s,
            )
            for each in self.recordings
            for span in each.coverage
            if span.gap is None
        )
        # Seconds analysed up to each moment; spans that overlap count once.
        moments, analysed = [self.first_s], [0.0]
        for start_s, end_s in spans:
            start_s = max(start_s, moments[-1])
            if end_s > start_s:
                moments += [start_s, end_s]
                analysed += [analysed[-1], analysed[-1] + end_s - start_s]
        covered = np.diff(np.interp(edges_s, moments, analysed)) / np.diff(edges_s)
        return Bins(edges_s, covered.clip(0, 1), self.zone)

    def gap_rows(self) -> Iterator[dict[str, Any]]:
        """The stretches that were not analysed, between recordings too."""
        ended_s = self.first_s
        for recording in self.recordings:
            origin_s = self.origins_s[recording.id]
            gaps = [(ended_s, origin_s, "no footage")] * (origin_s - ended_s > 1)
            gaps += [
                (origin_s + span.start_s, origin_s + span.end_s, span.gap)
                for span in recording.coverage
                if span.gap
            ]
            ended_s = max(ended_s, origin_s + recording.duration_s)
            for from_s, to_s, reason in gaps:
                edges = np.array([from_s, to_s]).round(3)
                [(when, _)] = Bins(edges, np.zeros(1), self.zone).stamps()
                yield when | {"reason": reason}


def timelines(recordings: Sequence[Recording]) -> list[Timeline]:
    """One camera's dated recordings, then its undated ones: the two never compare."""
    seen = [each for each in recordings if each.duration_s]
    parts = (
        [each for each in seen if bool(each.start) == dated] for dated in (True, False)
    )
    return [Timeline(part) for part in parts if part]


def _edges(
    first_s: float, last_s: float, length_s: float, zone: tzinfo
) -> Iterator[Array]:
    """Bins start afresh at each midnight, unless they are longer than a day.

    Up to an hour they keep their true length, so the day on which the clocks change has
    more or fewer of them. Longer ones keep to the wall clock.
    """
    midnight = datetime.combine(
        datetime.fromtimestamp(first_s, zone).date(), time(), zone
    )
    period = timedelta(seconds=max(length_s, DAY_S))
    while midnight.timestamp() <= last_s:
        following = midnight + period
        if length_s <= HOUR_S:
            yield np.arange(
                midnight.timestamp(), following.timestamp() - 1e-3, length_s
            )
        else:
            steps = np.arange(0, period.total_seconds(), length_s).tolist()
            yield np.array(
                [(midnight + timedelta(seconds=each)).timestamp() for each in steps]
            )
        midnight = following
    yield np.array([midnight.astimezone(UTC).timestamp()])
