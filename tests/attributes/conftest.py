import pytest

from roadsight.attributes import CropNet
from roadsight.inference import bundled, load_model


@pytest.fixture(scope="session")
def net():
    return CropNet(load_model(bundled("crops.onnx")))
