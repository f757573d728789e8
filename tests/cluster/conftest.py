"""The servers. ROADSIGHT_TEST_KAFKA names another broker than the one started here."""

import os
import shutil

import pytest

from deploy.local.servers import Postgres, Valkey, broker
from tests.cluster.city import PASSWORD, City


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    folder = tmp_path_factory.mktemp("postgres")
    with Postgres(folder, PASSWORD, fsync="off") as server:
        yield server
    shutil.rmtree((folder / "postgres").resolve())


@pytest.fixture(scope="session")
def valkey(tmp_path_factory):
    with Valkey(tmp_path_factory.mktemp("valkey"), PASSWORD) as server:
        yield server


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    if address := os.environ.get("ROADSIGHT_TEST_KAFKA"):
        yield address
    else:
        with broker(tmp_path_factory.mktemp("broker")) as server:
            yield server.address


@pytest.fixture(scope="session")
def new_city(tmp_path_factory, kafka, valkey, postgres):
    def make(**settings):
        folder = tmp_path_factory.mktemp("city")
        return City(folder, kafka, valkey.url, postgres.new_database(), **settings)

    return make
