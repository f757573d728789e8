"""tests/cluster/store runs some of these tests with a Postgres store."""

from tests.cli.conftest import roadsight  # noqa: F401
from tests.server.fixtures import api, app, calibrated, city  # noqa: F401
from tests.store.conftest import location, store  # noqa: F401
