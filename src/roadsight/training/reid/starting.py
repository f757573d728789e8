"""From the flags of `reid train` to a new run, or to one that goes on."""

import logging
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from roadsight.errors import UsageError
from roadsight.files import explain
from roadsight.reid.experiment import (
    BUNDLED,
    SETTINGS_FILE,
    Experiment,
    read_experiment,
)
from roadsight.training.reid.listed import listed_examples
from roadsight.training.reid.tracks import train_on_store
from roadsight.training.reid.train import train_on

log = logging.getLogger(__name__)

_FOR_A_STORE = {
    "model_name": BUNDLED,
    "batch_p": 24,
    "batch_k": 3,
    "learning_rate": 1e-4,
    "train_iterations": 1000,
    "flip_augment": True,
    "crop_augment": True,
    "camera_augment": True,
}
_OPEN_ON_RESUMING = ("train_iterations", "loading_threads", "image_root", "store")


def train_descriptor(root: Path, resume: bool = False, **flags: object) -> Path:
    """`flags` are fields of `Experiment`; None leaves one at its default. Returns the
    ONNX file."""
    given = {name: value for name, value in flags.items() if value is not None}
    if resume:
        experiment = _resumed(read_experiment(root), given)
    elif (root / SETTINGS_FILE).exists():
        raise UsageError(f"{root} holds a run: add --resume, or name another folder")
    else:
        experiment = _checked((_FOR_A_STORE if "store" in given else {}) | given)
    if experiment.train_set is None:
        return train_on_store(experiment, root)
    return train_on(listed_examples(experiment.train_set, experiment), experiment, root)


def _resumed(saved: Experiment, given: Mapping[str, object]) -> Experiment:
    changes = {name: given[name] for name in _OPEN_ON_RESUMING if name in given}
    experiment = _checked(saved.model_dump() | changes)
    if experiment.store == "":
        raise UsageError("give --store again: its address was not saved")
    asked = _checked(experiment.model_dump() | dict(given)).as_saved()
    if unheeded := [
        name for name, value in experiment.as_saved() if getattr(asked, name) != value
    ]:
        log.warning("A resumed run keeps its own --%s", ", --".join(unheeded))
    return experiment


def _checked(flags: Mapping[str, object]) -> Experiment:
    try:
        return Experiment.model_validate(flags)
    except ValidationError as error:
        if error.errors()[0]["loc"][:1] == ("margin",):
            raise UsageError("--margin is soft, none, or a number from 0") from error
        raise UsageError(explain(error)) from error
