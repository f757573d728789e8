"""The models of a preset, loaded once and shared by every camera."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol

from roadsight.attributes import CropNet
from roadsight.attributes.catalogue import BUNDLED, read_catalogue
from roadsight.attributes.classifier import Classifier
from roadsight.attributes.recogniser import Recogniser
from roadsight.attributes.siglip import PICTURES, Siglip
from roadsight.attributes.word_vectors import word_vectors
from roadsight.attributes.zero_shot import ZeroShot
from roadsight.axles import WheelNet
from roadsight.detection.detector import Detector, Load, ModelSettings, load_detector
from roadsight.inference import load_model
from roadsight.inference.hub import model_file, named_file
from roadsight.reid.descriptor_net import DescriptorNet


class _Identified(Protocol):
    @property
    def id(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Models:
    detector: Detector
    crop_net: CropNet
    descriptor: DescriptorNet = field(
        default_factory=lambda: load_descriptor(ModelSettings())
    )
    recogniser: Recogniser = field(default_factory=Recogniser)
    wheels: WheelNet = field(default_factory=lambda: load_wheels(ModelSettings()))

    @property
    def siglip(self) -> Siglip | None:
        return self.recogniser.siglip

    @property
    def ids(self) -> dict[str, str]:
        """By job."""
        jobs: dict[str, _Identified | None] = {
            "detector": self.detector,
            "crop_net": self.crop_net,
            "descriptor": self.descriptor,
            "wheels": self.wheels,
            "siglip": self.siglip,
            "catalogue": self.recogniser.zero_shot,
        }
        for name, classifier in self.recogniser.classifiers.items():
            jobs[f"attributes.{name}"] = classifier
        return {job: model.id for job, model in jobs.items() if model is not None}


def load_models(settings: ModelSettings, load: Load = load_model) -> Models:
    """Every graph that a passage needs goes through `load`."""
    recogniser = _load_recogniser(settings, load)
    return Models(
        load_detector(settings, load),
        load_crop_net(settings, load),
        load_descriptor(settings, load),
        recogniser,
        load_wheels(settings, load),
    )


def load_crop_net(settings: ModelSettings, load: Load = load_model) -> CropNet:
    return CropNet(load(model_file(settings.crop_net, "crops.onnx"), settings.runtime))


def load_descriptor(settings: ModelSettings, load: Load = load_model) -> DescriptorNet:
    path = model_file(settings.descriptor or settings.crop_net, "crops.onnx")
    return DescriptorNet(load(path, settings.runtime))


def load_wheels(settings: ModelSettings, load: Load = load_model) -> WheelNet:
    return WheelNet(load(model_file(settings.wheels, "wheels.onnx"), settings.runtime))


def _load_recogniser(settings: ModelSettings, load: Load) -> Recogniser:
    classifiers = {
        attribute: Classifier(load(named_file(name), settings.runtime))
        for attribute, name in settings.attributes.items()
    }
    if settings.preset == "fast":
        return Recogniser(classifiers)
    catalogue = read_catalogue(Path(settings.catalogue or BUNDLED))
    return Recogniser(
        classifiers,
        Siglip(load(PICTURES.fetch(), settings.runtime)),
        ZeroShot(catalogue, partial(word_vectors, runtime=settings.runtime)),
    )
