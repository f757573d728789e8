from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from roadsight.cli.train import Out, training_extra

app = typer.Typer()


@app.command()
def wheels(
    labels: Annotated[
        list[Path],
        Argument(
            metavar="LABELS...", help="YOLO, COCO or VOC sets of wheels; or one recipe."
        ),
    ],
    out: Out,
    validation: Annotated[
        list[Path] | None, Option(metavar="LABELS", help="A set to count axles on.")
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="[default: 1500]")] = None,
    start_from: Annotated[
        str | None,
        Option(metavar="WEIGHTS", help="bundled (the default), imagenet, or a file."),
    ] = None,
) -> None:
    """Train the wheel detector that counts axles, and export it."""
    with training_extra():
        from roadsight.training.wheels.recipe import recipe_for
        from roadsight.training.wheels.train import train_wheels

        recipe = recipe_for(labels, validation or [], steps, start_from)
        print(train_wheels(recipe, out))
