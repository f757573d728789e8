import pytest

from roadsight import open_store
from tests.cli.conftest import roadsight  # noqa: F401
from tests.journeys.city import CALIBRATION


@pytest.fixture(autouse=True)
def calibrations(tmp_path, monkeypatch):
    folder = tmp_path / "calibrations"
    folder.mkdir()
    (folder / "net.json").write_text(CALIBRATION.model_dump_json())
    monkeypatch.setenv("ROADSIGHT_CALIBRATIONS", str(folder))
    return folder


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store", create=True) as opened:
        yield opened
