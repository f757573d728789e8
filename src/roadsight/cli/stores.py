from functools import partial
from typing import Annotated

import typer
from typer import Argument, Option

import roadsight
from roadsight.cli.correct import Author, Note, PassageId
from roadsight.cli.progress import meter
from roadsight.cli.terminal import Json, Store, print_json, print_rows, print_table

app = typer.Typer(
    no_args_is_help=True,
    help="Make or import a store, and choose how long it keeps what.",
    rich_markup_mode=None,
)

Kept = Annotated[str | None, Option(metavar="LENGTH", help="Such as 30d, or forever.")]


@app.command()
def create(
    store: Store,
    pictures: Annotated[
        str | None,
        Option(metavar="PLACE", help="For Postgres: a folder, or s3://BUCKET/PREFIX."),
    ] = None,
) -> None:
    """Make an empty store, or tell one where its pictures now are."""
    with roadsight.open_store(store, create=True, pictures=pictures) as opened:
        print(f"{opened.name} is ready, with its pictures in {opened.pictures.place}")


@app.command("import")
def import_(
    source: Annotated[
        str, Argument(metavar="SOURCE", help="A store. It stays as it is.")
    ],
    store: Store,
    as_json: Json = False,
) -> None:
    """Copy another store's recordings, with their pictures, corrections and holds."""
    with meter("Importing") as show:
        counts = roadsight.import_store(source, store, partial(show, frames=None))
    print_rows([counts], as_json)


@app.command()
def retention(
    store: Store,
    pictures: Kept = None,
    descriptors: Kept = None,
    passages: Kept = None,
    as_json: Json = False,
) -> None:
    """Show or set how long each part is kept. Only `expire` deletes."""
    days = roadsight.Keeping(store).retention(
        pictures=pictures, descriptors=descriptors, passages=passages
    )
    if as_json:
        print_json({f"{part}_days": each for part, each in days.items()})
    else:
        kept = [f"{each:g}d" if each else "forever" for each in days.values()]
        print_table(list(days), [kept])


@app.command()
def expire(
    store: Store,
    dry_run: Annotated[bool, Option("--dry-run", help="Only count.")] = False,
    as_json: Json = False,
) -> None:
    """Delete what is past its retention and not held. Counts stay."""
    lost = roadsight.Keeping(store).expire(dry_run)
    if as_json:
        print_json(lost)
        return
    print(
        f"{'Would delete' if dry_run else 'Deleted'} {lost['passages']} passages, the "
        f"descriptors of {lost['descriptors']} and the pictures of {lost['pictures']}"
    )


@app.command()
def hold(
    passage: PassageId, store: Store, note: Note = None, author: Author = None
) -> None:
    """Keep a passage, with its pictures and descriptors, past their retention."""
    print(f"{roadsight.Keeping(store, author, note).hold(passage)} is held")


@app.command()
def release(passage: PassageId, store: Store) -> None:
    """End a hold."""
    print(f"{roadsight.Keeping(store).release(passage)} is released")


@app.command()
def erase(
    passage: Annotated[str, Argument(metavar="PASSAGE", help="Its whole id.")],
    store: Store,
    note: Note = None,
    author: Author = None,
) -> None:
    """Delete a passage for good, with its pictures, descriptors and links."""
    print(f"{roadsight.Keeping(store, author, note).erase(passage)} is erased")


@app.command()
def holds(store: Store, as_json: Json = False) -> None:
    """List the passages that are held."""
    print_rows(roadsight.Keeping(store).holds(), as_json)


@app.command()
def tombstones(store: Store, as_json: Json = False) -> None:
    """List the passages that were erased."""
    print_rows(roadsight.Keeping(store).tombstones(), as_json)


@app.command()
def index(store: Store) -> None:
    """Make searches quick: index a Postgres store's past days, or a folder's cache."""
    with roadsight.open_store(store) as opened:
        opened.index()
