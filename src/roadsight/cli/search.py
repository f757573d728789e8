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

_MOST_VEHICLES_LISTED = 8


def search(
    store: Store,
    image: Annotated[Path | None, Option(help="One vehicle, or a whole scene.")] = None,
    passage: Annotated[
        str | None, Option(metavar="ID", help="A passage's id, or its beginning.")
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
    since: Since = None,
    until: Until = None,
    limit: int = 10,
    preset: Preset = None,
    as_json: Json = False,
) -> None:
    """Rank stored passages by likeness to a picture or a passage.

    With neither, it lists those that pass the filters. A filter may be repeated.
    """
    result = roadsight.search(
        store,
        image=image,
        passage=passage,
        vehicle=vehicle,
        camera=camera or (),
        vehicle_class=vehicle_class or (),
        body_type=body_type or (),
        colour=colour or (),
        since=since,
        until=until,
        limit=limit,
        preset=preset,
    )
    _say_which(result)
    if as_json:
        for match in result.matches:
            print_json(match.as_json())
    else:
        print_matches(result, Path(store))


def print_matches(result: "roadsight.SearchResult", store: Path) -> None:
    if not result.matches:
        say("No passage was found.")
        return
    rows = []
    for match in result.matches:
        passage = match.passage
        time = passage.time_at(passage.first_seen_s)
        shots = [store / shot.image for shot in passage.bestshots if shot.image]
        rows.append(
            (
                None if match.similarity is None else f"{match.similarity:.3f}",
                passage.id,
                passage.camera,
                f"{time.astimezone(result.zones[passage.camera]):%Y-%m-%d %H:%M:%S %Z}"
                if time
                else f"+{passage.first_seen_s:.1f} s",
                passage.description,
                shots[0] if shots else None,
            )
        )
    print_table(
        ("similarity", "passage", "camera", "first seen", "vehicle", "bestshot"), rows
    )


def _say_which(result: "roadsight.SearchResult") -> None:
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
