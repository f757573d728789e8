from typing import Annotated, Literal

import typer
from typer import Argument, Option

import roadsight
from roadsight.cli.terminal import Json, Store, print_rows, print_table, say
from roadsight.errors import UsageError

app = typer.Typer(
    no_args_is_help=True, help="Mend what was counted.", rich_markup_mode=None
)

PassageId = Annotated[
    str, Argument(metavar="PASSAGE", help="Its id, or its beginning.")
]
Camera = Annotated[str | None, Option(metavar="ID", help="Needed among several.")]
Note = Annotated[str | None, Option(help="Why, for the log.")]
Author = Annotated[str | None, Option(help="For the log.  [default: your login]")]


def _made(number: int) -> None:
    print(f"Correction {number}")


@app.command("class")
def set_class(
    passage: PassageId,
    vehicle_class: Annotated[str, Argument(metavar="CLASS")],
    store: Store,
    note: Note = None,
    author: Author = None,
) -> None:
    """Give a passage another class."""
    _made(roadsight.Corrections(store, author, note).set_class(passage, vehicle_class))


@app.command()
def drop(
    passage: PassageId, store: Store, note: Note = None, author: Author = None
) -> None:
    """Take a false passage out of every count."""
    _made(roadsight.Corrections(store, author, note).drop(passage))


@app.command()
def add(
    store: Store,
    time: Annotated[
        str, Option("--time", metavar="TIME", help="Or seconds into the footage.")
    ],
    vehicle_class: Annotated[str, Option("--class", metavar="CLASS")] = "car",
    camera: Camera = None,
    line: str | None = None,
    direction: Literal["forward", "backward"] | None = None,
    movement: str | None = None,
    note: Note = None,
    author: Author = None,
) -> None:
    """Add a missed vehicle to a line's count, or a movement's."""
    corrections = roadsight.Corrections(store, author, note)
    _made(
        corrections.add(
            time,
            vehicle_class,
            camera=camera,
            line=line,
            direction=direction,
            movement=movement,
        )
    )


@app.command()
def undo(number: int, store: Store) -> None:
    """Take a correction back. It stays in the log."""
    roadsight.Corrections(store).undo(number)
    print(f"Correction {number} is undone")


@app.command()
def log(store: Store, as_json: Json = False) -> None:
    """List every correction."""
    print_rows(roadsight.Corrections(store).log(), as_json)


def cameras(
    store: Store,
    camera: Camera = None,
    shift: Annotated[
        str | None, Option(metavar="LENGTH", help="Add this to its times: 90s, -1h.")
    ] = None,
    start: Annotated[
        str | None, Option(metavar="TIME", help="When its footage really began.")
    ] = None,
    note: Note = None,
    author: Author = None,
    as_json: Json = False,
) -> None:
    """List cameras with their coverage, or correct one's clock."""
    if shift is not None and start is not None:
        raise UsageError("give --shift or --start, not both")
    corrections = roadsight.Corrections(store, author, note)
    if shift is not None:
        say(f"Correction {corrections.shift_clock(shift, camera)}")
    if start is not None:
        say(f"Correction {corrections.set_start(start, camera)}")
    rows = roadsight.cameras(store, camera or ())
    if as_json:
        print_rows(rows, as_json)
        return
    names = ("camera", "start", "end", "analysed_s")
    print_table(
        (*names, "coverage", "gaps"),
        (
            [*(row[name] for name in names), f"{row['coverage']:.1%}", len(row["gaps"])]
            for row in rows
        ),
    )
