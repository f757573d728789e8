"""`counts` and `cameras`: what a store has counted, and when it was looking."""

import math
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, Literal

from roadsight.api.arguments import Moment, PathLike, Values, listed, moment, of_cameras
from roadsight.errors import UsageError
from roadsight.passages import Recording, by_camera, iso_time
from roadsight.store import Store, open_store
from roadsight.traffic.bins import Timeline, parse_duration_s, timelines
from roadsight.traffic.counts import Study
from roadsight.traffic.coverage import analysed_s, thinned_s

if TYPE_CHECKING:
    from roadsight.pipeline.site import Site

What = Literal["lines", "movements", "speeds", "peaks"]
Length = str | float | timedelta
KINDS_OF = {
    "lines": ("line",),
    "movements": ("turn",),
    "speeds": ("vehicle", "line"),
    "peaks": ("line", "turn"),
}


def counts(
    store: PathLike,
    what: What = "lines",
    *,
    config: PathLike | Site | None = None,
    camera: Values = (),
    bin: Length = "15m",
    since: Moment | None = None,
    until: Moment | None = None,
) -> list[dict[str, Any]]:
    """Rows as `counts --json` prints them. `bin` is such as "15m", or seconds.

    With `config`, the stored paths are first recounted by its lines, zones, movements
    and ground points, and the store keeps those.
    """
    with recounted(store, config) as opened:
        found = studies(
            opened, KINDS_OF[what], what == "speeds", camera, bin, since, until
        )
        return [row for study in found for row in rows_of(study, what)]


@contextmanager
def recounted(store: PathLike, config: PathLike | Site | None) -> Iterator[Store]:
    """The report is rewritten last: that takes thrice as long as the recount."""
    with open_store(store) as opened, ExitStack() as afterwards:
        if config is not None:
            # A site's settings bring in the models' libraries, which are slow.
            from roadsight.api.redrawing import apply_site
            from roadsight.report.folder import write_overview

            if apply_site(opened, config):
                afterwards.callback(write_overview, opened)
        yield opened


def studies(
    store: Store,
    kinds: Collection[str],
    speeds: bool,
    camera: Values = (),
    length: Length = "15m",
    since: Moment | None = None,
    until: Moment | None = None,
) -> list[Study]:
    length_s = seconds_of(length)
    found = []
    wanted = of_cameras(store.recordings(), listed(camera))
    for name, recordings in by_camera(wanted).items():
        zones = {recordings[-1].timezone}
        first, last = (
            moment(since, zones, "00:00"),
            moment(until, zones, "23:59:59.999"),
        )
        events = store.events(name, kinds, speeds)
        for timeline in timelines(recordings):
            if timeline.zone or datetime not in (type(first), type(last)):
                from_s, to_s = (
                    _on(timeline, first, -math.inf),
                    _on(timeline, last, math.inf),
                )
                if from_s > to_s:
                    raise UsageError(f"{since} is after {until}")
                found.append(
                    Study(timeline, events, timeline.bins(length_s, from_s, to_s))
                )
    return found


def rows_of(study: Study, what: What) -> Iterator[dict[str, Any]]:
    if what == "speeds":
        return study.speed_rows()
    if what == "peaks":
        return study.peak_rows()
    return study.count_rows(KINDS_OF[what][0])


def seconds_of(length: Length) -> float:
    if isinstance(length, str):
        return parse_duration_s(length)
    return length.total_seconds() if isinstance(length, timedelta) else length


def cameras(store: PathLike, camera: Values = ()) -> list[dict[str, Any]]:
    """Each camera with its span of footage, the share of it analysed, and its gaps."""
    with open_store(store) as opened:
        recordings = of_cameras(opened.recordings(), listed(camera))
    return [summary_of(name, each) for name, each in by_camera(recordings).items()]


def summary_of(camera: str, recordings: list[Recording]) -> dict[str, Any]:
    axes = timelines(recordings)
    span_s = sum(each.last_s - each.first_s for each in axes)
    seen_s = sum(analysed_s(each.coverage) for each in recordings)
    dated = axes[0] if axes and axes[0].zone else None
    shifts_s = {
        round((each.start - each.given_start).total_seconds(), 3)
        for each in recordings
        if each.start and each.given_start
    }
    return {
        "camera": camera,
        "recordings": len(recordings),
        "start": dated and iso_time(datetime.fromtimestamp(dated.first_s, dated.zone)),
        "end": dated and iso_time(datetime.fromtimestamp(dated.last_s, dated.zone)),
        "analysed_s": round(seen_s, 1),
        "thinned_s": round(
            sum(thinned_s(each.gaps, each.duration_s) for each in recordings), 1
        ),
        "coverage": round(min(1, seen_s / span_s), 4) if span_s else 0,
        "clock_shifts_s": sorted(shifts_s - {0}),
        "gaps": [row for each in axes for row in each.gap_rows()],
    }


def _on(timeline: Timeline, time: datetime | float | None, default_s: float) -> float:
    if time is None:
        return default_s
    return time.timestamp() if isinstance(time, datetime) else timeline.first_s + time
