from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from roadsight.cli.analyze import STOPPED
from roadsight.cli.progress import meter
from roadsight.cli.terminal import (
    Json,
    Preset,
    Runtime,
    Store,
    print_rows,
    say,
    stop_on_signal,
)

app = typer.Typer(rich_markup_mode=None)

_BUNDLED = {"vehicles": "detector", "attributes": "crops"}


@app.callback(invoke_without_command=True)
def models(
    context: typer.Context, preset: Preset = None, as_json: Json = False
) -> None:
    """List a preset's models and their cards, fetching any that are missing."""
    if context.invoked_subcommand is not None:
        # `models --preset accurate reindex` means what it says.
        context.default_map = {"reindex": {"preset": preset, "as_json": as_json}}
        return
    from roadsight.inference import bundled

    files = [(job, bundled(f"{name}.onnx"), name) for job, name in _BUNDLED.items()]
    if preset == "accurate":
        from roadsight.attributes.siglip import PICTURES, WORDS
        from roadsight.detection.detr import DETR

        files += [
            ("vehicles", DETR.fetch(), "detr"),
            ("make and model", PICTURES.fetch(), "siglip"),
            ("words", WORDS.fetch(), "siglip"),
        ]
    rows = (
        {"job": job, "file": str(file), "card": str(bundled(f"{card}.md"))}
        for job, file, card in files
    )
    print_rows(rows, as_json)


@app.command()
def reindex(
    store: Store,
    descriptor: Annotated[
        str | None,
        typer.Option(metavar="ONNX", help="From reid train.  [default: the bundled]"),
    ] = None,
    config: Annotated[
        Path | None, typer.Option(help="A site.yaml, for its models.")
    ] = None,
    preset: Preset = None,
    runtime: Runtime = None,
    as_json: Json = False,
) -> None:
    """Make a store's descriptors again from its bestshots, for other models.

    With --preset accurate, also add what search --text needs. It can be stopped at any
    time, and a second run does what is left.
    """
    from roadsight.api import reindexing

    with stop_on_signal() as stop, meter("Reindexing") as show:
        results = reindexing.reindex(
            store,
            config=config,
            preset=preset,
            descriptor=descriptor,
            runtime=runtime,
            progress=lambda done, total: show(done, total, None),
            stop=stop,
        )
    print_rows(map(asdict, results), as_json)
    if stop.is_set():
        say("Stopped. What was done is saved: run the same command to go on.")
        raise typer.Exit(STOPPED)
    raise typer.Exit(int(any(each.unreadable for each in results)))
