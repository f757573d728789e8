from pathlib import Path
from typing import Annotated

from typer import Option

import roadsight
from roadsight.cli.terminal import (
    Json,
    Preset,
    Since,
    Store,
    Until,
    print_json,
    print_table,
    say,
)
from roadsight.errors import UsageError

_MOST_VEHICLES_LISTED = 8


def search(
    store: Store,
    image: Annotated[Path | None, Option(help="One vehicle, or a whole scene.")] = None,
    passage: Annotated[
        list[str] | None,
        Option(metavar="ID", help="An id, or its beginning. Repeat for one vehicle."),
    ] = None,
    text: Annotated[
        str | None,
        Option(metavar="WORDS", help="Needs a store of the accurate preset."),
    ] = None,
    vehicle: Annotated[int, Option(help="Which vehicle of a scene to take.")] = 1,
    camera: Annotated[list[str] | None, Option(metavar="ID")] = None,
    vehicle_class: Annotated[
        list[str] | None, Option("--class", "--vehicle-class", metavar="CLASS")
    ] = None,
    body_type: Annotated[list[str] | None, Option(metavar="TYPE")] = None,
    colour: Annotated[
        list[str] | None, Option("--colour", "--color", metavar="COLOUR")
    ] = None,
    make: Annotated[list[str] | None, Option(metavar="NAME")] = None,
    model: Annotated[list[str] | None, Option(metavar="NAME")] = None,
    service: Annotated[list[str] | None, Option(metavar="KIND")] = None,
    viewpoint: Annotated[list[str] | None, Option(metavar="SIDE")] = None,
    axles: Annotated[
        list[str] | None, Option(metavar="COUNT", help="Such as 5, 3-4 or 5+.")
    ] = None,
    attribute: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="One of your own.")
    ] = None,
    since: Since = None,
    until: Until = None,
    limit: int = 10,
    preset: Preset = None,
    descriptor: Annotated[
        str | None, Option(metavar="ONNX", help="Your own, if it described the store.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Rank stored passages by likeness to a picture, passages or words.

    With none, it lists those that pass the filters. A filter may be repeated.
    """
    result = roadsight.search(
        store,
        image=image,
        passage=passage,
        text=text,
        vehicle=vehicle,
        camera=camera or (),
        vehicle_class=vehicle_class or (),
        body_type=body_type or (),
        colour=colour or (),
        make=make or (),
        model=model or (),
        service=service or (),
        viewpoint=viewpoint or (),
        axles=axles or (),
        attributes=_by_name(attribute or []),
        since=since,
        until=until,
        limit=limit,
        preset=preset,
        descriptor=descriptor,
    )
    _say_which(result)
    if as_json:
        for match in result.matches:
            print_json(match.as_json())
    else:
        print_matches(result, store)


def _by_name(pairs: list[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, _, value = pair.partition("=")
        if not value.strip():
            raise UsageError(f"--attribute takes NAME=VALUE, not {pair!r}")
        values.setdefault(name.strip(), []).append(value)
    return values


def print_matches(result: roadsight.SearchResult, store: str | Path) -> None:
    from roadsight.store import is_postgres

    # A Postgres address may hold a password.
    folder = Path("" if is_postgres(store) else store)
    if not result.matches:
        say("No passage was found.")
        return
    rows = []
    for match in result.matches:
        passage, chance = match.passage, match.match_probability
        time = passage.time_at(passage.first_seen_s)
        shots = [folder / shot.image for shot in passage.bestshots if shot.image]
        rows.append(
            (
                None if match.similarity is None else f"{match.similarity:.3f}",
                None if chance is None else f"{chance:.3f}",
                passage.id,
                passage.camera,
                f"{time.astimezone(result.zones[passage.camera]):%Y-%m-%d %H:%M:%S %Z}"
                if time
                else f"+{passage.first_seen_s:.1f} s",
                passage.description,
                shots[0] if shots else None,
            )
        )
    header = "similarity,probability,passage,camera,first seen,vehicle,bestshot"
    print_table(header.split(","), rows)


def _say_which(result: roadsight.SearchResult) -> None:
    from roadsight.records import VEHICLE_CLASSES

    if result.taken is None:
        return
    if result.taken.class_id is None:
        say("Took the whole picture as the vehicle.")
        return
    places = [
        f"{VEHICLE_CLASSES[each.class_id or 0]} at {list(map(round, each.xyxy))}"
        for each in result.vehicles
    ]
    taken = next(
        index for index, each in enumerate(result.vehicles) if each is result.taken
    )
    say(f"Took vehicle {taken + 1} of {len(places)} found: the {places[taken]}.")
    for index, place in enumerate(places[:_MOST_VEHICLES_LISTED]):
        if index != taken:
            say(f"  --vehicle {index + 1} takes the {place}")
