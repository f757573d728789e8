"""`reid embed`: a list of pictures in, their vectors out."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np

from roadsight.errors import InputError, UsageError
from roadsight.inference import bundled, load_model
from roadsight.inference.model import Runtime
from roadsight.inference.stretching import stretched
from roadsight.records import Array
from roadsight.reid.descriptor_net import DescriptorNet, unit
from roadsight.reid.embeddings import Embeddings, write_embeddings
from roadsight.reid.experiment import BUNDLED, MODEL_FILE, Experiment, read_experiment
from roadsight.reid.lists import read_list

Crops = Literal["center", "five"]


def embed(
    dataset: str | Path,
    *,
    experiment_root: str | Path | None = None,
    image_root: str | Path | None = None,
    filename: str | Path | None = None,
    flip_augment: bool = False,
    crop_augment: Crops | None = None,
    aggregator: Literal["mean", "normalized_mean"] | None = None,
    runtime: Runtime | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Path:
    """Writes an HDF5 file, and returns where. As in triplet-reid, `filename` starts
    from `experiment_root`. With none of that, the bundled descriptor is used."""
    pictures = read_list(Path(dataset))
    name = filename or f"{pictures.file.stem}_embeddings.h5"
    target = Path(experiment_root or "", name)
    if target.is_dir() or (target.exists() and target.samefile(pictures.file)):
        raise UsageError(f"{target}: --filename must name a file for the vectors")
    model, experiment = _model(experiment_root, pictures.file)
    net = DescriptorNet(load_model(model, runtime or "auto"))
    size = net.width, net.height
    pre_crop_size = experiment.pre_crop_size(*size)
    of_unit_length = experiment.model_name == BUNDLED

    def vectors_of(picture: Array) -> list[Array]:
        views = [picture]
        if crop_augment:
            views = _windows(stretched(picture, *pre_crop_size), size, crop_augment)
        if flip_augment:
            views += [view[:, ::-1] for view in views]
        return [net(view) if of_unit_length else net.embedding(view) for view in views]

    found = []
    root = Path(image_root) if image_root else experiment.image_root
    for vectors in pictures.each_picture(root, vectors_of):
        found.append(vectors)
        if progress:
            progress(len(found), len(pictures))
    views: Array = np.array(found).swapaxes(0, 1)
    mean = views.mean(axis=0)
    if aggregator == "normalized_mean" or (of_unit_length and aggregator is None):
        mean = unit(mean)
    write_embeddings(target, Embeddings(mean, net.id, experiment.metric), views)
    return target


def _model(root: str | Path | None, dataset: Path) -> tuple[Path, Experiment]:
    if root is None:
        settings = Experiment(train_set=dataset, model_name=BUNDLED, metric="cosine")
        return bundled("crops.onnx"), settings
    experiment = read_experiment(Path(root))
    if not Path(root, MODEL_FILE).is_file():
        raise InputError(
            f"{root}: its training is unfinished; use `reid train --resume`"
        )
    return Path(root, MODEL_FILE), experiment


def _windows(picture: Array, size: tuple[int, int], crops: Crops) -> list[Array]:
    """The middle one, then those in the corners."""
    width, height = size
    across, down = picture.shape[1] - width, picture.shape[0] - height
    corners = [(across // 2, down // 2)]
    if crops == "five":
        corners += [(0, 0), (across, 0), (0, down), (across, down)]
    return [picture[top : top + height, left : left + width] for left, top in corners]
