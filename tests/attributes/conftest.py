import os
from pathlib import Path

import pytest

from roadsight.attributes import CropNet
from roadsight.inference import bundled, load_model


@pytest.fixture(scope="session")
def net():
    return CropNet(load_model(bundled("crops.onnx")))


@pytest.fixture(scope="session")
def public_data():
    beside = Path(__file__).parents[3] / "shared" / "data"
    folder = Path(os.environ.get("ROADSIGHT_DATA", beside))
    if not folder.is_dir():
        pytest.skip(f"no public data in {folder}; set ROADSIGHT_DATA")
    return folder
