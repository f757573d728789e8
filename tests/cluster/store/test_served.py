"""The HTTP API's tests whose SQL is its own, against Postgres."""

from tests.server.fixtures import api, app, calibrated, city  # noqa: F401
from tests.server.test_access import *  # noqa: F403
from tests.server.test_events import *  # noqa: F403
from tests.server.test_journey_pages import *  # noqa: F403
from tests.server.test_passages import *  # noqa: F403
from tests.server.test_search import (  # noqa: F401
    test_pages_neither_repeat_nor_skip_while_passages_come_and_go,
)
