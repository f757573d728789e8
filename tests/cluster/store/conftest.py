import os

import pytest

from deploy.local.s3 import S3
from roadsight import open_store
from tests.cluster.city import PASSWORD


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
    with S3(tmp_path_factory.mktemp("s3"), PASSWORD) as server:
        yield server.variables


@pytest.fixture
def bucket(s3_variables, monkeypatch, tmp_path):
    for name in [each for each in os.environ if each.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in s3_variables.items():
        monkeypatch.setenv(name, value)
    return f"s3://pictures/{tmp_path.name}"
