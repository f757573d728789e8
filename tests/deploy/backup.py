"""The commands of the operator's guide."""

from deploy.local.programs import found
from tests.deploy.tools import run


def restored_copy(store, postgres, folder):
    """The address of a new database on that server."""
    run(found("pg_dump"), "--format=custom", "--file", folder / "store.dump", store)
    empty = postgres.new_database()
    options = "--no-owner", "--no-acl", "--exit-on-error", "--dbname", empty
    run(found("pg_restore"), *options, folder / "store.dump")
    return empty
