import pytest

from roadsight import open_store
from roadsight.api.server.app import application
from roadsight.pipeline.linking import Linker
from tests.journeys.city import CALIBRATION, fill, three_cameras
from tests.server.serving import Api, backend_of


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """Building one takes a while, so each test only gives it another backend."""
    folder = tmp_path_factory.mktemp("unused")
    with open_store(folder, create=True) as store:
        return application(backend_of(store, folder))


@pytest.fixture
def api(app, store, location):
    return Api(backend_of(store, location), app)


@pytest.fixture
def calibrated(tmp_path, monkeypatch):
    (folder := tmp_path / "calibrations").mkdir()
    (folder / "net.json").write_text(CALIBRATION.model_dump_json())
    monkeypatch.setenv("ROADSIGHT_CALIBRATIONS", str(folder))


@pytest.fixture
def city(store, calibrated):
    """Cameras a, b and c, a kilometre apart. The id 0007b is vehicle 7 at b."""
    seen = fill(store, three_cameras(), vehicles=20)
    Linker(store).update()
    return seen
