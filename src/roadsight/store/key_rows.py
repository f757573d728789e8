"""Keys, and the one-time links that make the first of them. Only digests are kept."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, get_args

from roadsight.passages import iso_time
from roadsight.store.sql import Sql

Role = Literal["counts", "viewer", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each includes those before it."""
_SECRET_BYTES = 24
"""Too many to guess, so a plain digest is as safe as a slow one."""


@dataclass(frozen=True, slots=True)
class Key:
    id: str
    """No secret: the key begins `rs_ID_`."""
    name: str
    role: Role
    made_epoch_s: float
    expires_epoch_s: float
    revoked: bool

    @property
    def state(self) -> Literal["active", "expired", "revoked"]:
        if self.revoked:
            return "revoked"
        return "active" if time.time() < self.expires_epoch_s else "expired"

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "role": self.role,
            "state": self.state,
            "made_at": iso_time(datetime.fromtimestamp(self.made_epoch_s, UTC)),
            "expires_at": iso_time(datetime.fromtimestamp(self.expires_epoch_s, UTC)),
        }


def make(sql: Sql, name: str, role: Role, lasts_s: float) -> tuple[Key, str]:
    """With its secret, which cannot be had again."""
    now_s = float(int(time.time()))
    key = Key(secrets.token_hex(5), name, role, now_s, now_s + lasts_s, False)
    secret = f"rs_{key.id}_{secrets.token_hex(_SECRET_BYTES)}"
    sql.run(
        "INSERT INTO keys VALUES (?, ?, ?, ?, ?, ?, FALSE)",
        *(key.id, _digest(secret), name, role, now_s, key.expires_epoch_s),
    )
    if role == "admin":
        sql.run("DELETE FROM invitations")
    return key, secret


def find(sql: Sql, secret: str) -> Key | None:
    found = sql.rows("SELECT * FROM keys WHERE digest = ?", _digest(secret))
    return _key(found[0]) if found else None


def read(sql: Sql) -> list[Key]:
    return [_key(row) for row in sql.rows("SELECT * FROM keys ORDER BY made_epoch_s")]


def revoke(sql: Sql, key_id: str) -> None:
    sql.run("UPDATE keys SET revoked = TRUE WHERE id = ?", key_id)


def admins(sql: Sql) -> list[Key]:
    """Those that work."""
    return [key for key in read(sql) if (key.role, key.state) == ("admin", "active")]


def invite(sql: Sql, lasts_s: float) -> str:
    token, now_s = secrets.token_hex(_SECRET_BYTES), time.time()
    sql.run("DELETE FROM invitations WHERE expires_epoch_s < ?", now_s)
    sql.run("INSERT INTO invitations VALUES (?, ?)", _digest(token), now_s + lasts_s)
    return token


def is_invited(sql: Sql, token: str) -> bool:
    query = "SELECT 1 FROM invitations WHERE digest = ? AND expires_epoch_s > ?"
    return bool(sql.rows(query, _digest(token), time.time()))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _key(row: Any) -> Key:
    times_s = row.made_epoch_s, row.expires_epoch_s
    return Key(row.id, row.name, row.role, *times_s, bool(row.revoked))
