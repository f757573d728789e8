from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from roadsight.errors import UsageError

app = typer.Typer(no_args_is_help=True, help="Train a model.", rich_markup_mode=None)

Out = Annotated[Path, Option(metavar="DIR", help="Gets the model; a run resumes here.")]


@contextmanager
def training_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(
            f'training needs {error.name}: in a clone, pip install ".[training]"'
        ) from error


@app.command()
def detector(
    labels: Annotated[
        list[Path],
        Argument(metavar="LABELS...", help="YOLO, COCO or VOC sets; or one recipe."),
    ],
    out: Out,
    validation: Annotated[
        list[Path] | None, Option(metavar="LABELS", help="A set to score on.")
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="[default: 2000]")] = None,
    start_from: Annotated[
        str | None,
        Option(metavar="WEIGHTS", help="bundled (the default), imagenet, or a file."),
    ] = None,
    teacher: Annotated[
        str | None, Option(help="A preset or an ONNX file, to complete the labels.")
    ] = None,
) -> None:
    """Train a vehicle detector, and export it for --detector."""
    with training_extra():
        from roadsight.training.detector.recipe import recipe_for
        from roadsight.training.detector.train import train_detector

    recipe = recipe_for(labels, validation or [], steps, start_from, teacher)
    print(train_detector(recipe, out))
