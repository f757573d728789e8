"""The folder of a training run: its settings, under triplet-reid's names, and model."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from roadsight.errors import InputError
from roadsight.files import explain, read_text
from roadsight.settings import Settings

SETTINGS_FILE = "args.json"
MODEL_FILE = "descriptor.onnx"
WEIGHTS_FILE = "descriptor.safetensors"
BUNDLED = "bundled"
PRE_CROP_FACTOR = 9 / 8

Metric = Literal["euclidean", "sqeuclidean", "cityblock", "cosine"]
Side = Annotated[int, Field(ge=32, le=1024)]


class Experiment(Settings):
    """What is None is worked out from the pictures, before the settings are saved."""

    train_set: Path | None = None
    image_root: Path | None = None
    store: str | None = None
    model_name: str = "mobilenetv4_conv_small.e2400_r224_in1k"
    head_name: Literal["fc1024", "fc1024_normalize", "direct", "direct_normalize"] = (
        "fc1024"
    )
    embedding_dim: int = Field(128, ge=1, le=4096)
    initial_checkpoint: str | None = None
    grouping: bool | None = None
    batch_p: int = Field(32, ge=2, le=1024)
    batch_k: int = Field(4, ge=2, le=64)
    net_input_height: Side | None = None
    net_input_width: Side | None = None
    pre_crop_height: Side | None = None
    pre_crop_width: Side | None = None
    margin: Literal["soft", "none"] | Annotated[float, Field(ge=0)] = "soft"
    metric: Metric = "euclidean"
    loss: Literal["batch_hard", "batch_all"] = "batch_hard"
    learning_rate: float = Field(3e-4, gt=0)
    train_iterations: int = Field(25_000, ge=1)
    decay_start_iteration: int | None = Field(None, ge=-1)
    flip_augment: bool = False
    crop_augment: bool = False
    camera_augment: bool = False
    loading_threads: int = Field(0, ge=0, le=256)
    seed: int = Field(0, ge=0)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.train_set is None) == (self.store is None):
            raise ValueError("give one of --train_set and --store")
        for side in ("height", "width"):
            inner, outer = (
                getattr(self, f"{name}_{side}") for name in ("net_input", "pre_crop")
            )
            if self.crop_augment and inner and outer and outer < inner:
                raise ValueError(f"pre_crop_{side} is below net_input_{side}, {inner}")
        return self

    def as_saved(self) -> Self:
        """Paths are made absolute, so that a run resumes from any folder. A store is
        left out where its address may hold a password."""
        paths: dict[str, object] = {
            name: path.absolute()
            for name in ("train_set", "image_root")
            if (path := getattr(self, name))
        }
        if self.store is not None:
            folder = "://" not in self.store
            paths["store"] = str(Path(self.store).absolute()) if folder else ""
        return self.model_copy(update=paths)

    @property
    def input_size(self) -> tuple[int, int]:
        """Width and height, once they are worked out."""
        assert self.net_input_width and self.net_input_height
        return self.net_input_width, self.net_input_height

    def pre_crop_size(self, width: int, height: int) -> tuple[int, int]:
        """To which a picture is stretched before a window this large is cut."""
        return (
            max(width, self.pre_crop_width or round(PRE_CROP_FACTOR * width)),
            max(height, self.pre_crop_height or round(PRE_CROP_FACTOR * height)),
        )


def read_experiment(root: Path) -> Experiment:
    path = root / SETTINGS_FILE
    if not path.is_file():
        raise InputError(f"{root}: no run of `reid train` is here")
    try:
        return Experiment.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(
            f"{path}: not written by roadsight, which cannot load TensorFlow's "
            f"checkpoints ({explain(error)})"
        ) from error
