from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from roadsight.cli.reid_training import ImageRoot
from roadsight.cli.terminal import (
    EitherPreset,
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
    from roadsight.api.journeys import Journeys

app = typer.Typer()

_ROUTES_IN_SUMMARY = 10
_TIME = "%Y-%m-%d %H:%M:%S %Z"


@app.command()
def journeys(
    store: Store,
    each: Annotated[
        bool, Option("--list", help="Each journey. --json alone does the same.")
    ] = False,
    routes: Annotated[bool, Option("--routes", help="Vehicles by route.")] = False,
    travel_times: Annotated[
        bool, Option("--travel-times", help="From each camera to the next.")
    ] = False,
    ends: Annotated[
        bool, Option("--origin-destination", "--od", help="By first and last camera.")
    ] = False,
    passage: Annotated[
        list[str] | None, Option(metavar="ID", help="The journey that holds it.")
    ] = None,
    camera: Annotated[
        list[str] | None, Option(metavar="ID", help="Journeys that passed it.")
    ] = None,
    vehicle_class: Annotated[
        list[str] | None, Option("--class", "--vehicle-class", metavar="CLASS")
    ] = None,
    since: Since = None,
    until: Until = None,
    min_probability: Annotated[
        float, Option(help="Of each link, from 0.5. Higher gives fewer, surer links.")
    ] = 0.6,
    limit: Annotated[int | None, Option(min=1, help="The most rows to print.")] = None,
    relink: Annotated[
        bool, Option("--relink", help="Link all anew, as after `reid calibrate`.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Follow vehicles between cameras: routes, travel times, origins, destinations."""
    from roadsight.api import journeys as api

    if each + routes + travel_times + ends > 1:
        raise UsageError("give one of --list, --routes, --travel-times and --od")
    found = api.journeys(
        store,
        passage=passage or (),
        camera=camera or (),
        vehicle_class=vehicle_class or (),
        since=since,
        until=until,
        min_probability=min_probability,
        relink=relink,
    )
    if not found.journeys:
        say("No journey was found.")
    elif routes:
        _print_routes(found, limit, as_json)
    elif travel_times:
        print_rows(found.travel_times()[:limit], as_json)
    elif ends and as_json:
        print_rows(found.origin_destination()[:limit], as_json)
    elif ends:
        _print_matrix(found)
    elif as_json:
        print_rows((one.as_json() for one in found.journeys[:limit]), as_json)
    elif each or passage:
        _print_stops(found, limit)
    else:
        print_summary(found, limit or _ROUTES_IN_SUMMARY)


def calibrate(
    lists: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[LIST...]", help="Of identity,path: one picture for each camera."
        ),
    ] = None,
    descriptor: Annotated[
        str | None, Option(metavar="ONNX", help="[default: the bundled descriptor]")
    ] = None,
    image_root: ImageRoot = None,
    every: Annotated[
        int, Option(metavar="N", help="Only identities whose number N divides.")
    ] = 1,
    simulated: Annotated[
        bool, Option("--simulated", help="Add simulated vehicles.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="[default: where searches look]")
    ] = None,
    preset: EitherPreset = None,
) -> None:
    """Fit match probabilities to vehicles that the descriptor never trained on."""
    from roadsight.api import calibrating

    written = calibrating.calibrate(
        lists or (),
        descriptor=descriptor,
        image_root=image_root,
        every=every,
        simulated=simulated,
        out=out,
    )
    print(printable(written))


def print_summary(found: Journeys, most_routes: int = _ROUTES_IN_SUMMARY) -> None:
    print(f"Journeys: {len(found.journeys)}\n\nTravel times")
    print_rows(found.travel_times(), as_json=False)
    print("\nCommonest routes")
    _print_routes(found, most_routes, as_json=False)
    print("\nOrigins and destinations")
    _print_matrix(found)


def _print_routes(found: Journeys, limit: int | None, as_json: bool) -> None:
    rows = found.routes()[:limit]
    if not as_json:
        rows = [row | {"route": " > ".join(row["route"])} for row in rows]
    print_rows(rows, as_json)


def _print_matrix(found: Journeys) -> None:
    cells = {
        (row["origin"], row["destination"]): row["vehicles"]
        for row in found.origin_destination()
    }
    cameras = sorted({camera for ends in cells for camera in ends})
    rows = [[cells.get((origin, end), 0) for end in cameras] for origin in cameras]
    rows.append([sum(column) for column in zip(*rows, strict=True)])
    print_table(
        ["from \\ to", *cameras, "all"],
        (
            [name, *row, sum(row)]
            for name, row in zip([*cameras, "all"], rows, strict=True)
        ),
    )


def _print_stops(found: Journeys, limit: int | None) -> None:
    print_table(
        ("journey", "class", "camera", "time", "passage", "travel_s", "probability"),
        (
            (
                journey.id,
                journey.vehicle_class,
                stop.camera,
                stop.time.astimezone(found.zones.get(stop.camera)).strftime(_TIME),
                stop.passage,
                link and f"{link.travel_s:.1f}",
                # Rounded up to 1, a likeness would read as proof.
                link and f"{min(link.probability, 0.99):.2f}",
            )
            for journey in found.journeys[:limit]
            for stop, link in zip(journey.stops, (None, *journey.links), strict=True)
        ),
    )
