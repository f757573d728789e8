from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from roadsight.cli.train import Out, training_extra
from roadsight.errors import InputError, UsageError

app = typer.Typer()


@app.command()
def attributes(
    pictures: Annotated[
        Path,
        Argument(
            metavar="PICTURES",
            help="A folder with a folder of crops for each value; or a recipe, to "
            "train the crop net itself.",
        ),
    ],
    out: Out,
    name: Annotated[
        str | None,
        Option(help="A new attribute, or one of ours.  [default: the folder's name]"),
    ] = None,
    validation: Annotated[
        Path | None,
        Option(metavar="DIR", help="Folders to score on.  [default: a fifth of each]"),
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, help="[default: 200 to 5000, by the pictures]")
    ] = None,
    start_from: Annotated[
        Literal["bundled", "imagenet"] | None, Option(help="[default: bundled]")
    ] = None,
    no_mirror: Annotated[
        bool, Option("--no-mirror", help="Where left and right matter.")
    ] = False,
) -> None:
    """Learn a new or better attribute from folders of pictures."""
    if not pictures.exists():
        raise InputError(f"{pictures}: no such folder or recipe")
    if not pictures.is_dir():
        if name or validation or steps or start_from or no_mirror:
            raise UsageError(f"{pictures}: a recipe takes no option but --out")
        with training_extra():
            from roadsight.training.crops import train_crop_net

        print(train_crop_net(pictures, out))
        return

    from roadsight.api.options import overridden
    from roadsight.evaluation.attributes import attribute_named_by

    with training_extra():
        from roadsight.training.attribute import Plan, train_attribute

    plan = overridden(
        Plan(name="unnamed", pictures=pictures),
        name=name or attribute_named_by(pictures),
        validation=validation,
        steps=steps,
        start_from=start_from,
        mirror=not no_mirror,
    )
    print(train_attribute(plan, out))
