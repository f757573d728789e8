import sys
from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

import roadsight
from roadsight.cli.progress import meter
from roadsight.cli.terminal import (
    Json,
    Since,
    Store,
    Until,
    print_rows,
    print_table,
    printable,
    say,
)
from roadsight.errors import UsageError

if TYPE_CHECKING:
    from roadsight.api.counting import What
    from roadsight.traffic.counts import Study

Config = Annotated[
    Path | None, Option(help="Recount the stored paths by this site.yaml, and keep it.")
]
Cameras = Annotated[list[str] | None, Option("--camera", metavar="ID")]
Bin = Annotated[
    str, Option("--bin", metavar="LENGTH", help="Such as 90s, 15m, 1h or 1d.")
]


def counts(
    store: Store,
    config: Config = None,
    camera: Cameras = None,
    length: Bin = "15m",
    since: Since = None,
    until: Until = None,
    movements: Annotated[bool, Option("--movements", help="Turning counts.")] = False,
    speeds: Annotated[
        bool, Option("--speeds", help="Mean, median and 85th percentile.")
    ] = False,
    peaks: Annotated[bool, Option("--peaks", help="Each day's peak hour.")] = False,
    propose: Annotated[
        bool, Option("--propose", help="Print a site.yaml with the movements seen.")
    ] = False,
    compare: Annotated[
        Path | None, Option(metavar="FILE", help="Set a manual count beside ours.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Count vehicles by line, direction and class, in bins of time."""
    from roadsight.api.counting import KINDS_OF, recounted, studies

    if movements + speeds + peaks + propose + (compare is not None) > 1:
        raise UsageError(
            "give one of --movements, --speeds, --peaks, --propose and --compare"
        )
    chosen: dict[What, bool] = {
        "movements": movements,
        "speeds": speeds,
        "peaks": peaks,
    }
    what: What = next((name for name, given in chosen.items() if given), "lines")
    if (propose or compare) and len(camera or ()) > 1:
        raise UsageError("--propose and --compare take one camera")
    one = camera[0] if camera else None
    with recounted(store, config) as opened:
        if compare:
            rows = roadsight.compare(store, compare, camera=one, bin=length)
            _print_comparison(rows, as_json)
        elif propose:
            print(roadsight.propose(store, one), end="")
        else:
            whole = what == "lines" and not as_json
            kinds = ("line", "turn") if whole else KINDS_OF[what]
            found = studies(opened, kinds, speeds, camera or (), length, since, until)
            _print_studies(found, what, kinds, as_json)
        sys.stdout.flush()


def _print_studies(
    found: Sequence[Study], what: What, kinds: Sequence[str], as_json: bool
) -> None:
    from roadsight.api.counting import rows_of

    _explain_absences(found, what)
    if as_json or what in ("speeds", "peaks"):
        print_rows((row for study in found for row in rows_of(study, what)), as_json)
        return
    for study in found:
        for kind in kinds:
            if study.series(kind):
                _print_counts(study, kind)


def _explain_absences(found: Sequence[Study], what: str) -> None:
    say("People on foot are not counted.")
    if not any(len(study.bins) for study in found):
        say("The store has no footage of that time.")
    needed = {"speeds": "ground", "peaks": "lines"}.get(what, what)
    for study in found:
        if not study.drawing[needed] and not (
            needed == "lines" and study.drawing["movements"]
        ):
            say(f"{study.camera} has no `{needed}`: give a site.yaml with --config.")
        elif what == "peaks" and not any(study.peak_rows()):
            say(f"{study.camera} has no peak hour: no whole hour is covered.")


def _print_counts(study: Study, kind: str) -> None:
    from roadsight.records import VEHICLE_CLASSES

    series = study.series(kind)
    counts = [study.counts(each) for each in series]
    rows: list[list[object]] = []
    for index, (when, coverage) in enumerate(study.bins.stamps()):
        for each, table in zip(series, counts, strict=True):
            cells = [*table[index].tolist(), table[index].sum()]
            known = cells if coverage or any(cells) else [None] * len(cells)
            rows.append([_start(when), each.label, *known, _percent(coverage)])
    for each, table in zip(series, counts, strict=True):
        rows.append(["total", each.label, *table.sum(axis=0).tolist(), table.sum(), ""])
    print(printable(f"{study.camera} ({study.bins.zone or 'undated'})"))
    name = "line" if kind == "line" else "movement"
    print_table(["start", name, *VEHICLE_CLASSES, "all", "coverage"], rows)
    groups = {"junction": study.entering()}
    if kind == "line":
        groups = {
            str(line): list(both)
            for line, both in groupby(series, lambda each: each.name)
        }
    for name, group in groups.items():
        for peak in study.peaks(group):
            print(printable(f"{name}: {peak.description}"))
    print()


def _start(when: dict[str, Any]) -> str:
    if when["start"] is None:
        return f"+{timedelta(seconds=when['start_s'])}"
    return str(when["start"]).replace("T", " ")


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _print_comparison(rows: list[dict[str, Any]], as_json: bool) -> None:
    judged = [row["within_tolerance"] for row in rows if row["count"] is not None]
    say(f"{sum(judged)} of {len(judged)} counts agree within 5 vehicles or 5%.")
    if as_json:
        print_rows(rows, as_json)
        return
    print_table(
        (
            "camera",
            "start",
            "name",
            "class",
            "manual",
            "ours",
            "difference",
            "coverage",
            "",
        ),
        (
            (
                row["camera"],
                _start(row),
                row["name"],
                row["vehicle_class"] or "all",
                *(row[name] for name in ("manual", "count", "difference")),
                _percent(row["coverage"]),
                "check" if row["within_tolerance"] is False else "",
            )
            for row in rows
        ),
    )


def clip(
    store: Store,
    start: Annotated[
        str, Option(metavar="TIME", help="A time in the bin, or seconds.")
    ],
    out: Annotated[Path, Option(metavar="FILE.mp4")],
    camera: Annotated[str | None, Option(metavar="ID")] = None,
    length: Bin = "15m",
    line: Annotated[str | None, Option(help="Count on this line alone.")] = None,
    movement: Annotated[str | None, Option(help="Count this movement alone.")] = None,
    footage: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where the videos are now, if they moved."),
    ] = None,
) -> None:
    """Write an annotated clip of what one bin counted."""
    with meter("Writing") as show:
        roadsight.clip(
            store,
            start,
            out,
            camera=camera,
            bin=length,
            line=line,
            movement=movement,
            footage=footage,
            on_progress=lambda done_s, total_s: show(done_s, total_s, None),
        )
    print(printable(out))


def export(
    store: Store,
    out: Annotated[Path, Option(help="A .xlsx, .csv or .parquet file, or a folder.")],
    file_format: Annotated[
        Literal["csv", "parquet", "xlsx"] | None,
        Option("--format", help="For a folder.  [default: csv]"),
    ] = None,
    table: Annotated[
        list[str] | None,
        Option(
            help="passages, crossings, counts, movements, speeds, journeys, gaps "
            "or corrections."
        ),
    ] = None,
    config: Config = None,
    camera: Cameras = None,
    length: Bin = "15m",
    since: Since = None,
    until: Until = None,
    evidence: Annotated[
        bool,
        Option("--evidence", help="Also draw each passage's wheels and outputs."),
    ] = False,
    passage: Annotated[
        list[str] | None, Option(metavar="ID", help="Write only its evidence.")
    ] = None,
) -> None:
    """Export passages, crossings, counts and journeys to Excel, CSV or Parquet."""
    for path in roadsight.export(
        store,
        out,
        format=file_format,
        table=table or (),
        config=config,
        camera=camera or (),
        bin=length,
        since=since,
        until=until,
        evidence=evidence,
        passage=passage or (),
    ):
        print(printable(path))
