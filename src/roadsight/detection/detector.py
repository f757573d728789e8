"""Chooses and loads a detector."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, Protocol

from pydantic import Field

from roadsight.detection import heatmap
from roadsight.detection.detr import DETR, DetrDetector
from roadsight.detection.heatmap import HeatmapDetector
from roadsight.detection.joined import JoinedDetector
from roadsight.detection.yolo import YoloDetector
from roadsight.errors import ModelError
from roadsight.inference import Model, Runtime, load_model
from roadsight.inference.hub import model_file
from roadsight.records import Detections
from roadsight.settings import Settings
from roadsight.video.frame import Frame

Preset = Literal["fast", "accurate"]
Load = Callable[[Path, Runtime], Model]


class Detector(Protocol):
    id: str

    def __call__(self, frame: Frame, min_score: float) -> Detections:
        """One box for each vehicle, inside the frame, best first. Thread-safe."""


class ModelSettings(Settings):
    preset: Preset = "fast"
    detector: str | None = Field(
        None,
        description="An ONNX file, or hf://owner/name/file.onnx, in place of ours.",
    )
    crop_net: str | None = Field(None, description="The same, for the crop net.")
    descriptor: str | None = Field(
        None, description="The same, from `reid train`; else the crop net's is used."
    )
    wheels: str | None = Field(None, description="The same, from `train wheels`.")
    attributes: dict[str, str] = Field(
        {}, description="For each attribute's name, a file from `train attributes`."
    )
    catalogue: str | None = Field(
        None, description="A YAML file of makes and models, for the accurate preset."
    )
    input_width: int = Field(
        768, ge=128, le=3840, description="Higher finds farther vehicles, more slowly."
    )
    runtime: Runtime = "auto"


def load_detector(settings: ModelSettings, load: Load = load_model) -> Detector:
    path = model_file(settings.detector, "detector.onnx")
    model = load(path, settings.runtime)
    session = model.session
    if session.output_names != heatmap.OUTPUT_NAMES:
        if len(session.input_shape) == 4 and session.input_shape[1] == 3:
            return YoloDetector(model)
        raise ModelError(f"{path}: neither a roadsight detector nor a YOLO export")
    if settings.preset == "fast":
        return HeatmapDetector(model, settings.input_width)
    return JoinedDetector(at_several_scales(model, settings), load_detr(settings, load))


def at_several_scales(model: Model, settings: ModelSettings) -> list[HeatmapDetector]:
    return [
        HeatmapDetector(model, round(settings.input_width * factor))
        for factor in (0.75, 1, 1.35)
    ]


def load_detr(settings: ModelSettings, load: Load = load_model) -> DetrDetector:
    return DetrDetector(load(DETR.fetch(), settings.runtime))
