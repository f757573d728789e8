import os

import pytest

from roadsight import open_store
from tests.cluster.store import servers


@pytest.fixture(scope="session")
def postgres():
    with servers.postgres(fsync="off") as server:
        yield server


@pytest.fixture
def location(postgres, monkeypatch):
    monkeypatch.delenv("ROADSIGHT_PICTURES", raising=False)
    return postgres.new_database()


@pytest.fixture
def store(location, tmp_path):
    pictures = str(tmp_path / "store")
    with open_store(location, create=True, pictures=pictures) as opened:
        yield opened


@pytest.fixture(scope="session")
def s3_variables(tmp_path_factory):
    with servers.s3(tmp_path_factory.mktemp("s3")) as variables:
        yield variables


@pytest.fixture
def bucket(s3_variables, monkeypatch, tmp_path):
    for name in [each for each in os.environ if each.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in s3_variables.items():
        monkeypatch.setenv(name, value)
    return f"s3://pictures/{tmp_path.name}"
