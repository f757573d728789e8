import os
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from roadsight.cli.keypoints import ScaleParts, ScaleTable
from roadsight.cli.progress import meter
from roadsight.cli.terminal import Json, Preset, Runtime, print_rows, print_table
from roadsight.cli.train import training_extra

if TYPE_CHECKING:
    from roadsight.evaluation.robustness import Robustness

app = typer.Typer()


@app.command()
def robustness(
    job: Annotated[
        Literal["detector", "attributes", "axles", "descriptor", "keypoints"],
        Argument(help="The kind of model."),
    ],
    labels: Annotated[
        Path,
        Argument(
            help="YOLO, COCO or VOC boxes; a folder of pictures for each value; a "
            "folder with counts.csv; a query list; or labelled keypoints."
        ),
    ],
    model: Annotated[
        str | None, Option(metavar="ONNX", help="Your own, in place of the bundled.")
    ] = None,
    corruption: Annotated[
        list[str] | None, Option(metavar="NAME", help="Such as fog.  [default: all 15]")
    ] = None,
    severity: Annotated[
        list[int] | None, Option(min=1, max=5, help="[default: all 5]")
    ] = None,
    sample: Annotated[
        int | None, Option(min=1, help="Use this many of the pictures.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="Of the sample and the noise.")] = 0,
    plot: Annotated[
        Path | None, Option(metavar="PNG", help="Draws what is kept.")
    ] = None,
    attribute: Annotated[
        str | None, Option(metavar="NAME", help="[default: the folder's name]")
    ] = None,
    gallery: Annotated[
        Path | None,
        Option(metavar="CSV", help="Stays clean.  [default: the query list]"),
    ] = None,
    split: Annotated[
        Path | None, Option(metavar="CSV", help="Use its pictures out of domain.")
    ] = None,
    scale_parts: ScaleParts = None,
    scale_table: ScaleTable = None,
    config: Annotated[
        Path | None, Option(help="A site.yaml, for its models and settings.")
    ] = None,
    preset: Preset = None,
    runtime: Runtime = None,
    workers: Annotated[
        int | None, Option(min=1, help="Processes that corrupt.  [default: the cores]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure how much of its score a model keeps in noise, blur and bad weather."""
    from roadsight.api.robustness import trial_for
    from roadsight.evaluation import corruptions
    from roadsight.evaluation.robustness import measure_robustness

    with training_extra():
        from roadsight.report.figures import check_figure_name
        from roadsight.report.robustness_plot import plot_robustness

    if plot:
        check_figure_name(plot)
    trial = trial_for(
        job,
        labels,
        model,
        attribute=attribute,
        gallery=gallery,
        split=split,
        scale_parts=scale_parts,
        scale_table=scale_table,
        config=config,
        preset=preset,
        runtime=runtime,
    )
    with training_extra(), meter("Corrupting") as progress:
        result = measure_robustness(
            trial,
            corruption or corruptions.CORRUPTIONS,
            severity or corruptions.SEVERITIES,
            sample=sample,
            seed=seed,
            workers=workers or min(os.cpu_count() or 1, 8),
            progress=progress,
        )
    title = (
        f"{job}: {result.measure} {result.rows[0].score:.1%} "
        f"on {result.pictures} clean pictures, seed {seed}"
    )
    if as_json:
        about = {"job": job, "measure": result.measure, "pictures": result.pictures}
        print_rows((about | asdict(row) for row in result.rows), as_json)
    else:
        print(title)
        _print_table(result)
    if plot:
        kept: dict[str, dict[int, float]] = defaultdict(dict)
        for row in result.rows:
            if row.severity:
                kept[row.corruption][row.severity] = row.kept or 0
        plot_robustness(title, kept, plot)


def _print_table(result: Robustness) -> None:
    lines: dict[str, dict[str, str | None]] = defaultdict(dict)
    for row in result.rows[1:]:
        heading = f"severity {row.severity}" if row.severity else "mean"
        lines[row.corruption][heading] = f"{row.score:.1%}"
        if not row.severity:
            kept = None if row.kept is None else f"{row.kept:.0%}"
            lines[row.corruption]["kept"] = kept
    cells = ([name, *line.values()] for name, line in lines.items())
    print_table(["corruption", *lines["mean"]], cells)
