from pathlib import Path

import typer

from roadsight.cli.train import Out, training_extra

app = typer.Typer()


@app.command()
def attributes(recipe: Path, out: Out) -> None:
    """Train the crop net: descriptor, body type and colour."""
    with training_extra():
        from roadsight.training.crops import train_crop_net

    print(train_crop_net(recipe, out))
