"""`keys`: who may use a store's HTTP API and console, and what they did there."""

from typing import Any

from pydantic import TypeAdapter, ValidationError

from roadsight.api.arguments import PathLike, author_or_login
from roadsight.api.counting import Length, seconds_of
from roadsight.errors import InputError, UsageError
from roadsight.files import explain
from roadsight.settings import Name
from roadsight.store import audit_rows, key_rows, open_store
from roadsight.store.audit_rows import Actor
from roadsight.store.key_rows import ROLES, Key, Role
from roadsight.store.sql import Sql
from roadsight.traffic.bins import DAY_S

DEFAULT_LIFE = "90d"
MOST_DAYS = 3650


class Keys:
    """What it does is in the audit log, under `author` or else the user's login."""

    def __init__(self, store: PathLike, author: str | None = None) -> None:
        self._store = store
        self._actor = Actor(author_or_login(author))

    def create(self, name: str, role: Role, expires: Length = DEFAULT_LIFE) -> str:
        """Returns the key, which is shown this once. A name may have several."""
        with open_store(self._store) as store, store.database.transaction(True) as sql:
            return make_key(sql, self._actor, name, role, expires)[1]

    def revoke(self, key: str) -> list[dict[str, Any]]:
        """By the key itself or its id; or, by a name, all that name's. Returns them."""
        with open_store(self._store) as store, store.database.transaction(True) as sql:
            own = key_rows.find(sql, key.strip())
            named = [
                each
                for each in key_rows.read(sql)
                if each == own or key.strip() in (each.id, each.name)
            ]
            if not named:
                shown = key[:13] if key.startswith("rs_") else key
                raise InputError(f"the store has no key {shown!r}; see `keys list`")
            return [revoke_key(sql, self._actor, each) for each in named]

    def audit(
        self,
        limit: int = 100,
        *,
        name: str | None = None,
        action: str | None = None,
        passage: str | None = None,
    ) -> list[dict[str, Any]]:
        """The latest entries of the audit log, the latest first."""
        with open_store(self._store) as store, store.database.transaction() as sql:
            return audit_rows.read(
                sql, limit, name=name, action=action, passage=passage
            )

    def listed(self) -> list[dict[str, Any]]:
        with open_store(self._store) as store, store.database.transaction() as sql:
            return [each.as_json() for each in key_rows.read(sql)]


def make_key(
    sql: Sql, actor: Actor, name: str, role: Role, expires: Length
) -> tuple[Key, str]:
    try:
        name = TypeAdapter(Name).validate_python(name)
    except ValidationError as error:
        raise UsageError(f"the key's name: {explain(error).lstrip(' =')}") from None
    if role not in ROLES:
        raise UsageError(f"{role!r} is no role: {', '.join(ROLES)}")
    if not 1 <= (lasts_s := seconds_of(expires)) <= MOST_DAYS * DAY_S:
        raise UsageError(f"a key lasts from 1s to {MOST_DAYS}d, not {expires}")
    key, secret = key_rows.make(sql, name, role, lasts_s)
    audit_rows.add(sql, actor, "make key", {"id": key.id, "name": name, "role": role})
    return key, secret


def revoke_key(sql: Sql, actor: Actor, key: Key) -> dict[str, Any]:
    if not key.revoked:
        key_rows.revoke(sql, key.id)
        audit_rows.add(sql, actor, "revoke key", {"id": key.id, "name": key.name})
    return key.as_json() | {"state": "revoked"}
