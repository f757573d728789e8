import logging
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from roadsight.cli.terminal import say
from roadsight.cli.train import training_extra

log = logging.getLogger(__name__)


def flag(name: str, help: str | None = None, **details: Any) -> Any:
    """Spelt as in triplet-reid, or with hyphens as our other commands are."""
    spellings = dict.fromkeys([f"--{name}", f"--{name}".replace("_", "-")])
    return Option(*spellings, help=help, show_default=False, **details)


def _switch(name: str, help: str) -> Any:
    hyphened = name.replace("_", "-")
    spellings = [f"--{name}/--no_{name}"]
    if hyphened != name:
        spellings.append(f"--{hyphened}/--no-{hyphened}")
    return Option(*spellings, help=help, show_default=False)


Metric = Literal["euclidean", "sqeuclidean", "cityblock", "cosine"]
ImageRoot = Annotated[
    Path | None,
    flag("image_root", "Where paths start.  [default: the list's folder]"),
]
Head = Literal["fc1024", "fc1024_normalize", "direct", "direct_normalize"]


def train(
    experiment_root: Annotated[
        Path, flag("experiment_root", "Gets the settings, checkpoint and model.")
    ],
    train_set: Annotated[
        Path | None, flag("train_set", "A list of identity,path[,group].")
    ] = None,
    image_root: ImageRoot = None,
    store: Annotated[
        str | None,
        flag(
            "store", "Or learn from a store's tracks, with no labels.", metavar="STORE"
        ),
    ] = None,
    resume: Annotated[bool, flag("resume", "Go on, with the saved settings.")] = False,
    model_name: Annotated[
        str | None,
        flag("model_name", "Any of timm's, or bundled.  [default: a MobileNetV4]"),
    ] = None,
    head_name: Annotated[Head | None, flag("head_name", "[default: fc1024]")] = None,
    embedding_dim: Annotated[
        int | None, flag("embedding_dim", "[default: 128]")
    ] = None,
    initial_checkpoint: Annotated[
        str | None,
        flag("initial_checkpoint", "Another run's descriptor.safetensors, or random."),
    ] = None,
    grouping: Annotated[
        bool | None,
        _switch("grouping", "Compare within groups.  [default: if the list has them]"),
    ] = None,
    batch_p: Annotated[
        int | None, flag("batch_p", "Identities in a batch.  [default: 32]")
    ] = None,
    batch_k: Annotated[
        int | None, flag("batch_k", "Pictures of each.  [default: 4]")
    ] = None,
    net_input_height: Annotated[
        int | None, flag("net_input_height", "[default: by the pictures' shape]")
    ] = None,
    net_input_width: Annotated[int | None, flag("net_input_width")] = None,
    pre_crop_height: Annotated[
        int | None, flag("pre_crop_height", "[default: 9/8 of the input]")
    ] = None,
    pre_crop_width: Annotated[int | None, flag("pre_crop_width")] = None,
    margin: Annotated[
        str | None, flag("margin", "A number, soft or none.  [default: soft]")
    ] = None,
    metric: Annotated[Metric | None, flag("metric", "[default: euclidean]")] = None,
    loss: Annotated[
        Literal["batch_hard", "batch_all"] | None, flag("loss", "[default: batch_hard]")
    ] = None,
    learning_rate: Annotated[
        float | None, flag("learning_rate", "[default: 3e-4]")
    ] = None,
    train_iterations: Annotated[
        int | None, flag("train_iterations", "[default: 25000]")
    ] = None,
    decay_start_iteration: Annotated[
        int | None, flag("decay_start_iteration", "-1 for never.  [default: at 60%]")
    ] = None,
    flip_augment: Annotated[
        bool | None, _switch("flip_augment", "Mirror half of the pictures.")
    ] = None,
    crop_augment: Annotated[
        bool | None, _switch("crop_augment", "Cut a random window from each.")
    ] = None,
    camera_augment: Annotated[
        bool | None, _switch("camera_augment", "Vary exposure, blur and compression.")
    ] = None,
    loading_threads: Annotated[
        int | None, flag("loading_threads", "Processes that feed a GPU.  [default: 0]")
    ] = None,
    seed: Annotated[int | None, flag("seed", "[default: 0]")] = None,
    checkpoint_frequency: Annotated[
        int | None, flag("checkpoint_frequency", hidden=True)
    ] = None,
    detailed_logs: Annotated[bool, flag("detailed_logs", hidden=True)] = False,
) -> None:
    """Train a descriptor on listed identities, or on a store's own tracks."""
    flags = dict(locals())
    if flags.pop("checkpoint_frequency") is not None:
        log.warning("--checkpoint_frequency does nothing: one is saved every minute")
    if flags.pop("detailed_logs"):
        log.warning("--detailed_logs does nothing: the loss is printed every minute")
    with training_extra():
        from roadsight.training.reid.starting import train_descriptor

    model = train_descriptor(flags.pop("experiment_root"), **flags)
    print(model)
    if store is not None:
        command = f"roadsight models reindex --store STORE --descriptor {model}"
        say(f"To search with it: {command}")
