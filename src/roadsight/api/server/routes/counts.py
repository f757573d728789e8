"""Counts: as rows, as the arrays that charts take, and the vehicles behind one bin."""

from collections.abc import Collection
from http import HTTPStatus
from itertools import islice
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Query
from pydantic import Field

from roadsight.api.arguments import one_camera
from roadsight.api.checking import bin_at
from roadsight.api.counting import KINDS_OF, What, rows_of, seconds_of, studies
from roadsight.api.server import replies
from roadsight.api.server.asking import MOST_IN_A_PAGE, Asked, Period, Text, Time
from roadsight.api.server.backend import Backend
from roadsight.api.server.guard import Caller
from roadsight.api.server.refusals import RefusedError
from roadsight.api.server.routing import TheBackend, TheCaller, router
from roadsight.errors import UsageError
from roadsight.events import KINDS, VEHICLES, Series, events_of
from roadsight.records import VEHICLE_CLASSES
from roadsight.report.sheets import passages_of
from roadsight.traffic.counts import Study, speed_summary

counts, viewer = routers = router("counts", "Counts"), router("viewer", "Counts")

MOST_ROWS = 100_000
MOST_CHARTED_BINS = 3000
_SPEED_STEP_KMH = 5

BinLength = Annotated[Text, Field(description="Such as 15m, 1h or 1d.")]


class Binned(Period):
    bin: BinLength = "15m"


class Counted(Binned):
    what: What = "lines"


class OneBin(Asked):
    camera: Text
    start: Time = Field(description="A time in the bin.")
    bin: BinLength = "15m"


class Row(replies.Reply):
    camera: str
    start: replies.Time | None
    start_s: float | None = Field(description="Where the footage is undated.")


class BinRow(Row):
    length_s: float
    coverage: float = Field(description="The share of the bin that was analysed.")


class CountRow(BinRow):
    vehicle_class: str
    count: int | None = Field(description="Null where nothing was analysed.")


class LineRow(CountRow):
    line: str
    direction: Literal["forward", "backward"]


class MovementRow(CountRow):
    movement: str | None = Field(description="Null for those that are unassigned.")
    origin: str | None = Field(alias="from")
    to: str | None


class Speeds(replies.Reply):
    mean_kmh: float | None
    median_kmh: float | None
    p85_kmh: float | None


class SpeedRow(BinRow, Speeds):
    line: str | None
    direction: str | None
    vehicles: int | None


class PeakRow(Row):
    line: str | None = Field(description="Null for the junction as a whole.")
    volume: int
    peak_hour_factor: float


class Counts(replies.Reply):
    counts: list[
        Annotated[
            LineRow | MovementRow | SpeedRow | PeakRow,
            Field(union_mode="left_to_right"),
        ]
    ]


class CoveredBin(replies.Bin):
    coverage: float


class Named(replies.Reply):
    kind: Literal["vehicle", "line", "turn"]
    name: str | None
    origin: str | None = Field(description="For a line, the direction.")
    destination: str | None
    label: str


class CountedSeries(Named):
    counts: list[list[int]] = Field(description="By bin, then by class.")


class Histogram(Speeds):
    step_kmh: int
    counts: list[int]


class Chart(replies.Reply):
    camera: str
    bins: list[CoveredBin]
    series: list[CountedSeries]
    peaks: list[PeakRow]
    speeds: Histogram | None


class Charts(replies.Reply):
    classes: list[str]
    charts: list[Chart] = Field(description="Undated footage has one of its own.")


class Event(Named, replies.Timed):
    pass


class CountedPassage(replies.Passage):
    events: list[Event] = Field(description="What it counts for in this bin.")


class BinContents(replies.Reply):
    passages: list[CountedPassage]
    complete: bool = Field(description="False where there are over 1,000.")


@counts.get("/counts", response_model=Counts)
def get_counts(
    backend: TheBackend, caller: TheCaller, asked: Annotated[Counted, Query()]
) -> dict[str, Any]:
    """A row for each bin, line, direction and class; or of movements, speeds or peak
    hours. An outage is never a zero."""
    what = asked.what
    found = studies_for(backend, caller, asked, KINDS_OF[what], what == "speeds")
    every = (row for study in found for row in rows_of(study, what))
    rows = list(islice(every, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise UsageError(
            f"over {MOST_ROWS:,} rows: take longer bins, a shorter time, or /v1/export"
        )
    return {"counts": rows}


@counts.get("/counts/charts", response_model=Charts)
def chart_counts(
    backend: TheBackend, caller: TheCaller, asked: Annotated[Binned, Query()]
) -> dict[str, Any]:
    """The same counts as arrays, with all moving vehicles as one more series."""
    found = studies_for(backend, caller, asked, KINDS, True)
    if sum(len(study.bins) for study in found) > MOST_CHARTED_BINS:
        raise UsageError(
            f"over {MOST_CHARTED_BINS:,} bins: take longer ones, or a shorter time"
        )
    return {"classes": VEHICLE_CLASSES, "charts": [_chart(each) for each in found]}


@viewer.get("/counts/bin", response_model=BinContents)
def get_bin(
    backend: TheBackend, caller: TheCaller, asked: Annotated[OneBin, Query()]
) -> dict[str, Any]:
    """The vehicles that were counted in one bin, to check it."""
    study = one_bin(backend, asked)
    every = (
        passage.as_json() | {"events": events}
        for passage, (from_s, to_s) in passages_of(backend.store, study)
        if passage.moved
        and (
            events := [
                _named(series) | {"time": time and time.isoformat(), "time_s": time_s}
                for series, time_s in events_of(passage.measures, passage.first_seen_s)
                if from_s <= time_s < to_s
                for time in [passage.time_at(time_s)]
            ]
        )
    )
    passages = list(islice(every, MOST_IN_A_PAGE))
    shown = [str(each["id"]) for each in passages]
    backend.guard.record(caller, "bin", asked.for_the_log(), shown)
    return {"passages": passages, "complete": next(every, None) is None}


def studies_for(
    backend: Backend,
    caller: Caller,
    asked: Binned,
    kinds: Collection[str],
    speeds: bool,
) -> list[Study]:
    check_bin(caller, asked.bin)
    return studies(
        backend.store, kinds, speeds, asked.camera, asked.bin, asked.since, asked.until
    )


def check_bin(caller: Caller, length: str) -> None:
    """Bins of seconds would tell when each vehicle passed, and how fast."""
    if seconds_of(length) % 60 and not caller.key.may("viewer"):
        raise RefusedError(
            HTTPStatus.FORBIDDEN, "the role counts takes bins of whole minutes"
        )


def one_bin(backend: Backend, asked: OneBin) -> Study:
    recordings = one_camera(backend.store, asked.camera)
    timeline, edges_s = bin_at(recordings, asked.start or 0, asked.bin)
    return Study(timeline, {}, timeline.between(np.array(edges_s)))


def _named(series: Series) -> dict[str, Any]:
    return series._asdict() | {"label": series.label}


def _chart(study: Study) -> dict[str, Any]:
    speeds_kmh = np.concatenate([np.zeros(0), *study.speeds_kmh(VEHICLES)])
    histogram = np.bincount((speeds_kmh // _SPEED_STEP_KMH).astype(int)).tolist()
    speeds = {"step_kmh": _SPEED_STEP_KMH, "counts": histogram}
    return {
        "camera": study.camera,
        "bins": [when | {"coverage": share} for when, share in study.bins.stamps()],
        "series": [
            _named(series) | {"counts": study.counts(series).tolist()}
            for kind in KINDS
            for series in study.series(kind)
        ],
        "peaks": list(study.peak_rows()),
        "speeds": speeds | speed_summary(speeds_kmh) if histogram else None,
    }
