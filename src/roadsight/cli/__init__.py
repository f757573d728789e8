"""The `roadsight` command: results on standard output, all else on standard error.

Each command imports its libraries when it runs, so that `--help` and errors are quick.
"""

import os
import sys
from typing import Annotated

import typer

from roadsight.cli import (
    adapt,
    analyze,
    correct,
    counts,
    demo,
    inspecting,
    journeys,
    keypoints,
    models,
    pictures,
    reid,
    robustness,
    search,
    serving,
    stores,
    tracks,
    train,
    train_attributes,
    train_wheels,
)
from roadsight.cli.terminal import complain, set_up_terminal
from roadsight.errors import RoadsightError, UsageError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    analyze.analyze,
    search.search,
    counts.counts,
    counts.clip,
    counts.export,
    correct.cameras,
    pictures.detect,
    tracks.track,
    pictures.evaluate,
    demo.demo,
    demo.simulate,
):
    app.command()(command)
for commands in (adapt, inspecting, journeys, robustness, serving):
    app.add_typer(commands.app)
for commands in (train_attributes, train_wheels):
    train.app.add_typer(commands.app)
app.add_typer(correct.app, name="correct")
app.add_typer(models.app, name="models")
app.add_typer(stores.app, name="store")
app.add_typer(reid.app, name="reid")
app.add_typer(keypoints.app, name="keypoints")
app.add_typer(train.app, name="train")


@app.callback(invoke_without_command=True)
def _root(
    show_version: Annotated[
        bool, typer.Option("--version", help="Print the version.")
    ] = False,
) -> None:
    """Turns road cameras into searchable records of vehicles."""
    if show_version:
        from importlib.metadata import version

        print(f"roadsight {version('roadsight')}")
        raise typer.Exit


def main() -> None:
    run_app(app, "roadsight")


def run_app(commands: typer.Typer, name: str) -> None:
    set_up_terminal()
    try:
        status = commands(prog_name=name, standalone_mode=False)
        sys.stdout.flush()
    except RoadsightError as error:
        complain(str(error))
        status = 2 if isinstance(error, UsageError) else 1
    except typer.Abort:
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except OSError as error:
        complain(
            f"{error.filename}: {error.strerror}" if error.filename else str(error)
        )
        status = 1
    except typer.TyperException as error:
        complain(error.format_message())
        status = 2
    sys.exit(status)
