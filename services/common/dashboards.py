"""The store's views for dashboards, and the role that can read nothing else."""

from importlib.resources import files
from typing import Any

import psycopg

from roadsight.errors import StoreError

ROLE = "roadsight_dashboards"
PASSWORD_VARIABLE = "ROADSIGHT_DASHBOARD_PASSWORD"
_LIMITS = f"""
ALTER ROLE {ROLE} SET default_transaction_read_only = on;
ALTER ROLE {ROLE} SET statement_timeout = '30s';
ALTER ROLE {ROLE} SET jit = off
"""
_GRANTS = f"""
GRANT USAGE ON SCHEMA dashboards TO {ROLE};
GRANT SELECT ON ALL TABLES IN SCHEMA dashboards TO {ROLE}
"""


def make_views(url: str, password: str | None) -> None:
    """With no password, the role is left to the database's administrator to make."""
    try:
        with psycopg.connect(url, connect_timeout=10) as connection:
            connection.execute("SELECT pg_advisory_xact_lock(hashtext('dashboards'))")
            connection.execute((files(__package__) / "dashboards.sql").read_bytes())
            if password:
                _set_up_role(connection, password)
            if _has_role(connection):
                connection.execute(_GRANTS)
    except psycopg.Error as error:
        cause = str(error).strip().partition("\n")[0]
        raise StoreError(f"the views for dashboards: {cause}") from None


def _set_up_role(connection: psycopg.Connection[Any], password: str) -> None:
    if not _has_role(connection):
        connection.execute(f"CREATE ROLE {ROLE} LOGIN")
    # Hashed here, so that it cannot reach the server's log.
    hashed = connection.pgconn.encrypt_password(password.encode(), ROLE.encode())
    psycopg.ClientCursor(connection).execute(
        f"ALTER ROLE {ROLE} PASSWORD %s", [hashed.decode()]
    )
    connection.execute(_LIMITS)


def _has_role(connection: psycopg.Connection[Any]) -> bool:
    query = "SELECT 1 FROM pg_roles WHERE rolname = %s"
    return connection.execute(query, [ROLE]).fetchone() is not None
