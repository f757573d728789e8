from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from roadsight.cli.progress import meter
from roadsight.cli.terminal import (
    EitherPreset,
    Json,
    Runtime,
    complain,
    print_json,
    print_rows,
    print_table,
    printable,
    say,
)
from roadsight.cli.train import Out, training_extra

app = typer.Typer(
    no_args_is_help=True,
    help="Find named points on one subject: joints, wheels, lamps.",
    rich_markup_mode=None,
)

_LABELS_HELP = "A DeepLabCut project, its CSV or HDF5 file, or COCO keypoints."
Labels = Annotated[Path, Argument(metavar="LABELS", help=_LABELS_HELP)]
ScaleParts = Annotated[
    tuple[str, str] | None,
    Option(
        metavar="A B",
        help="Their median distance is an individual's scale.  [default: Nose Eye]",
    ),
]
ScaleTable = Annotated[
    Path | None, Option(metavar="H5", help="Scales by picture, as in Horsescale.h5.")
]
Backbone = Annotated[
    str | None, Option(metavar="NAME", help="Any of timm's.  [default: MobileNetV4]")
]
FromScratch = Annotated[
    bool, Option("--from-scratch", help="Start from random weights, not ImageNet's.")
]
Steps = Annotated[int | None, Option(help="Of 16 pictures each.  [default: 1500]")]
Size = Annotated[int | None, Option(help="The input's longer side.  [default: 256]")]
Seed = Annotated[int, Option(min=0)]
Workers = Annotated[int, Option(min=0, help="Processes that make batches, for a GPU.")]
Unseen = Annotated[
    list[str] | None,
    Option(metavar="FOLDER", help="An individual to hold out of every split."),
]


@app.command()
def train(
    labels: Labels,
    out: Out,
    split: Annotated[
        Path | None, Option(metavar="CSV", help="Train on its training pictures only.")
    ] = None,
    backbone: Backbone = None,
    from_scratch: FromScratch = False,
    steps: Steps = None,
    size: Size = None,
    seed: Seed = 0,
    workers: Workers = 0,
) -> None:
    """Train a keypoint net, and export it for predict."""
    from roadsight.api.options import overridden
    from roadsight.keypoints.labels import read_poses
    from roadsight.keypoints.splits import read_split

    poses = read_poses(labels)
    if split:
        poses = poses.only(read_split(split).train)
    with training_extra():
        from roadsight.training.keypoints.train import Recipe, train_keypoints

    recipe = Recipe(from_scratch=from_scratch, seed=seed, workers=workers)
    recipe = overridden(recipe, backbone=backbone, steps=steps, size=size)
    print(printable(train_keypoints(poses, recipe, out)))


@app.command()
def predict(
    model: Annotated[Path, Argument(help="What train wrote: its folder or ONNX file.")],
    sources: Annotated[
        list[str],
        Argument(metavar="SOURCE...", help="Pictures, videos, folders, or labels."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Gets DeepLabCut's tables.")],
    annotate: Annotated[
        bool, Option("--annotate", help="Also draw the points on pictures and video.")
    ] = False,
    min_likelihood: Annotated[
        float, Option(min=0, max=1, help="Points under it are drawn as rings.")
    ] = 0.5,
    preset: EitherPreset = None,
    runtime: Runtime = None,
) -> None:
    """Find the points in pictures and video."""
    from roadsight.api.keypoints import predict_keypoints

    with meter("Predicting") as progress:
        result = predict_keypoints(
            model,
            sources,
            out,
            annotate=annotate,
            min_likelihood=min_likelihood,
            runtime=runtime or "auto",
            progress=progress,
        )
    for problem in result.problems:
        complain(problem)
    for file in result.files:
        print(printable(file))
    raise typer.Exit(int(bool(result.problems)))


@app.command()
def evaluate(
    labels: Annotated[Path, Option(metavar="CSV", help=_LABELS_HELP)],
    predictions: Annotated[Path, Option(metavar="CSV", help="In any of those forms.")],
    scale_parts: ScaleParts = None,
    scale_table: ScaleTable = None,
    split: Annotated[
        Path | None, Option(metavar="CSV", help="Score within and out of its domain.")
    ] = None,
    only_predicted: Annotated[
        bool, Option("--only-predicted", help="Leave out pictures with no prediction.")
    ] = False,
    threshold: Annotated[float, Option(help="For PCK, in scales.")] = 0.3,
    plot: Annotated[
        Path | None, Option(metavar="PNG", help="Needs the training extra.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score predictions: PCK and normalised error, by part and by individual."""
    from roadsight.api.keypoint_scores import evaluate_keypoints

    scores = evaluate_keypoints(
        labels,
        predictions,
        scale_parts,
        scale_table=scale_table,
        split=split,
        only_predicted=only_predicted,
        threshold=threshold,
    )
    domains = scores.get("domains", {"all": scores})
    if plot:
        with training_extra():
            from roadsight.report.keypoint_plots import plot_keypoint_scores

        plot_keypoint_scores(
            {("", name): [each] for name, each in domains.items()}, plot
        )
    if as_json:
        print_json(scores)
        return
    say(f"Scale: {scores['scale']}")
    measures = ("pck", "normalised_error", "error_px", "points", "unanswered")
    rows = [
        [domain, kind[:-1], name, *(_rounded(group[key]) for key in measures)]
        for kind in ("parts", "individuals", "totals")
        for domain, each in domains.items()
        for name, group in each.get(kind, {"all": each}).items()
    ]
    print_table(["domain", "by", "name", f"pck@{threshold:g}", *measures[1:]], rows)


def _rounded(value: Any) -> Any:
    return f"{value:.3f}" if isinstance(value, float) else value


@app.command("split")
def split_labels(
    labels: Labels,
    out: Annotated[Path, Option(metavar="DIR", help="Gets three split files.")],
    unseen: Unseen = None,
    seed: Seed = 0,
) -> None:
    """Split labelled pictures by individual, as Horse-10 does."""
    from roadsight.errors import UsageError
    from roadsight.keypoints.labels import read_poses
    from roadsight.keypoints.splits import make_splits, split_files, write_splits

    if existing := [file for file in split_files(out) if file.parent == out]:
        raise UsageError(f"{existing[0]}: is there already; give another --out")
    names = read_poses(labels).labelled().names
    for path in write_splits(out, make_splits(names, unseen=unseen or (), seed=seed)):
        print(printable(path))


@app.command()
def protocol(
    labels: Labels,
    out: Out,
    split: Annotated[
        list[Path] | None,
        Option(metavar="CSV", help="[default: the project's own, or three new ones]"),
    ] = None,
    unseen: Unseen = None,
    scale_parts: ScaleParts = None,
    scale_table: ScaleTable = None,
    backbone: Backbone = None,
    from_scratch: FromScratch = False,
    steps: Steps = None,
    scratch_steps: Annotated[
        list[int] | None,
        Option(metavar="STEPS", help="Also train from scratch this long, to compare."),
    ] = None,
    size: Size = None,
    seed: Seed = 0,
    workers: Workers = 0,
    as_json: Json = False,
) -> None:
    """Run the Horse-10 protocol: train on each split, test in and out of domain."""
    from roadsight.api.options import overridden
    from roadsight.keypoints.labels import read_poses
    from roadsight.keypoints.scales import scales_for
    from roadsight.keypoints.splits import splits_for

    poses = read_poses(labels)
    scales = scales_for(poses, labels, scale_parts, scale_table)
    splits = splits_for(poses, labels, split or (), unseen or (), seed)
    with training_extra():
        from roadsight.training.keypoints.protocol import run_protocol
        from roadsight.training.keypoints.train import Recipe

    recipe = Recipe(from_scratch=from_scratch, seed=seed, workers=workers)
    recipe = overridden(recipe, backbone=backbone, steps=steps, size=size)
    rivals = [
        overridden(recipe, from_scratch=True, steps=n) for n in scratch_steps or ()
    ]
    say(f"Scale: {scales.origin}")
    rows = run_protocol(poses, splits, scales, [recipe, *rivals], out)
    if not as_json:
        rows = [{key: _rounded(value) for key, value in row.items()} for row in rows]
    print_rows(rows, as_json)
    say(f"By part and by individual: {out / 'results.png'} and results.jsonl")
