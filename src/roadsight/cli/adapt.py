from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from roadsight.cli.progress import meter
from roadsight.cli.terminal import EitherPreset, Json, print_rows, say
from roadsight.cli.train import Out, training_extra

app = typer.Typer()


@app.command()
def adapt(
    out: Out,
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE]...", help="Videos or folders; else the site's."),
    ] = None,
    config: Annotated[
        Path | None, Option(help="The site's cameras and models.")
    ] = None,
    camera: Annotated[
        str | None, Option(metavar="ID", help="All the sources are this camera.")
    ] = None,
    labels: Annotated[
        Path | None,
        Option(help="Your own labelled pictures, to judge the detector on."),
    ] = None,
    pictures: Annotated[int, Option(min=10, help="How many the teachers label.")] = 200,
    steps: Annotated[int, Option(min=1, help="Of training, for each model.")] = 400,
    preset: EitherPreset = None,
    as_json: Json = False,
) -> None:
    """Tune the detector and the descriptor to your own footage, with no labels."""
    with training_extra():
        from roadsight.training.adapt import run

    with meter("Analysing") as show:
        verdicts = run.adapt(
            sources or [],
            out=out,
            config=config,
            camera=camera,
            labels=labels,
            pictures=pictures,
            steps=steps,
            on_progress=lambda now: show(now.done_s, now.total_s, now.frames),
        )
    rows = (asdict(each) | {"file": each.file and str(each.file)} for each in verdicts)
    print_rows(rows, as_json)
    say(f"The detector's errors, before and after: {out / run.SHEET_FILE}")
    for each in verdicts:
        if each.file:
            say(f"Set in site.yaml: models.{each.model}: {each.file.absolute()}")
        else:
            say(f"The {each.model} stays as it is.")
