import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from roadsight.cli.journeys import calibrate
from roadsight.cli.progress import meter
from roadsight.cli.reid_training import ImageRoot, Metric, flag, train
from roadsight.cli.terminal import EitherPreset, Json, Runtime, print_json
from roadsight.errors import UsageError

app = typer.Typer(
    no_args_is_help=True,
    help="Train and measure descriptors, with the lists and flags of triplet-reid.",
    rich_markup_mode=None,
)
app.command()(train)
app.command()(calibrate)

_RANKS = (1, 2, 5, 10)
_Unused = Annotated[int | None, flag("batch_size", hidden=True)]
"""Scripts written for triplet-reid give it. Memory needs no such setting here."""


@app.command()
def embed(
    dataset: Annotated[Path, flag("dataset", "A list of identity,path[,group].")],
    experiment_root: Annotated[
        Path | None,
        flag("experiment_root", "What train made.  [default: the bundled descriptor]"),
    ] = None,
    image_root: ImageRoot = None,
    filename: Annotated[
        Path | None,
        flag("filename", "From experiment_root.  [default: LIST_embeddings.h5]"),
    ] = None,
    flip_augment: Annotated[
        bool, flag("flip_augment", "Average with the mirror image.")
    ] = False,
    crop_augment: Annotated[
        Literal["center", "five"] | None,
        flag("crop_augment", "Embed the middle, or average it with the corners."),
    ] = None,
    aggregator: Annotated[
        Literal["mean", "normalized_mean"] | None, flag("aggregator", "[default: mean]")
    ] = None,
    quiet: Annotated[bool, flag("quiet", "Show no progress.")] = False,
    preset: EitherPreset = None,
    runtime: Runtime = None,
    batch_size: _Unused = None,
    loading_threads: Annotated[int | None, flag("loading_threads", hidden=True)] = None,
) -> None:
    """Write each listed picture's vector to an HDF5 file."""
    from roadsight.api import embedding

    with meter("Embedding") as show:
        written = embedding.embed(
            dataset,
            experiment_root=experiment_root,
            image_root=image_root,
            filename=filename,
            flip_augment=flip_augment,
            crop_augment=crop_augment,
            aggregator=aggregator,
            runtime=runtime,
            progress=None if quiet else lambda done, total: show(done, total, None),
        )
    print(written)


@app.command()
def evaluate(
    query_dataset: Annotated[Path, flag("query_dataset")],
    query_embeddings: Annotated[Path, flag("query_embeddings")],
    gallery_dataset: Annotated[Path, flag("gallery_dataset")],
    gallery_embeddings: Annotated[Path, flag("gallery_embeddings")],
    metric: Annotated[
        Metric | None, flag("metric", "[default: the model's own, or euclidean]")
    ] = None,
    excluder: Annotated[
        Literal["diagonal", "market1501", "duke", "scene"] | None,
        flag("excluder", "[default: scene if both lists have groups, or diagonal]"),
    ] = None,
    filename: Annotated[
        Path | None, flag("filename", "A JSON file for mAP, CMC and aps.")
    ] = None,
    use_market_ap: Annotated[
        bool, flag("use_market_ap", "Market-1501's AP, not scikit-learn's.")
    ] = False,
    picture: Annotated[
        Path | None, flag("picture", "A PNG or JPEG file for the ranked results.")
    ] = None,
    picture_rows: Annotated[
        int, flag("picture_rows", "Queries in it.  [default: 12]", min=1, max=200)
    ] = 12,
    image_root: ImageRoot = None,
    as_json: Json = False,
    batch_size: _Unused = None,
) -> None:
    """Score how well a gallery's vectors rank the matches of queries."""
    from roadsight.api.ranking import Ranking

    inputs = query_dataset, query_embeddings, gallery_dataset, gallery_embeddings
    if filename and filename.resolve() in [each.resolve() for each in inputs]:
        raise UsageError(f"{filename} is an input: --filename names the scores' file")
    ranking = Ranking(
        *inputs,
        metric=metric,
        excluder=excluder,
        use_market_ap=use_market_ap,
    )
    scores = ranking.scores
    if as_json:
        print_json(scores.as_json())
    else:
        tops = (f"top-{rank}: {scores.top(rank):.2%}" for rank in _RANKS)
        print(f"mAP: {scores.mean_average_precision:.2%}", *tops, sep=" | ")
    if filename is not None:
        filename.parent.mkdir(parents=True, exist_ok=True)
        filename.write_text(json.dumps(scores.as_json()), "utf-8")
    if picture is not None:
        ranking.draw(picture, image_root, picture_rows)
