"""`triton-repository`: writes the models as Triton loads them."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from roadsight.cli.terminal import Preset, say


def repository(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    device: Annotated[
        Literal["gpu", "cpu"], typer.Option(help="What runs the models.")
    ] = "gpu",
    backend: Annotated[
        Literal["onnxruntime", "python"],
        typer.Option(
            help="python runs OpenVINO on the CPU, in a Triton that has no other."
        ),
    ] = "onnxruntime",
    instances: Annotated[int, typer.Option(min=1, max=64, help="Of each model.")] = 1,
    config: Annotated[
        Path | None,
        typer.Option(envvar="ROADSIGHT_CONFIG", help="The site, for its models."),
    ] = None,
    preset: Preset = None,
) -> None:
    """Write Triton's model repository, for the site's models."""
    from roadsight.api.options import overridden
    from roadsight.pipeline.site import site_from

    from ..common.triton_repository import Serving, graphs_of, write_model

    serving = Serving(device, backend, instances)
    settings = overridden(site_from(config)[0].models, preset=preset)
    for graph in graphs_of(settings):
        say(f"wrote {write_model(graph, folder, serving)}")
