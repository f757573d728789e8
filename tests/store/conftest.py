"""tests/cluster/store runs the same tests with a Postgres store in these places."""

import pytest

from roadsight import open_store


@pytest.fixture
def location(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def store(location):
    with open_store(location, create=True) as opened:
        yield opened
