"""The folder store's tests, against Postgres."""

from tests.store.test_changes import *  # noqa: F403
from tests.store.test_importing import *  # noqa: F403
from tests.store.test_nearest import *  # noqa: F403
from tests.store.test_receiving import *  # noqa: F403
from tests.store.test_retention import *  # noqa: F403
from tests.store.test_writing import *  # noqa: F403
