"""The models of a preset, loaded once and shared by every camera."""

from dataclasses import dataclass

from roadsight.attributes import CropNet
from roadsight.detection.detector import Detector, ModelSettings, load_detector
from roadsight.inference import bundled, load_model


@dataclass(frozen=True, slots=True)
class Models:
    detector: Detector
    crop_net: CropNet


def load_models(settings: ModelSettings) -> Models:
    crop_net = CropNet(load_model(bundled("crops.onnx"), settings.runtime))
    return Models(load_detector(settings), crop_net)
