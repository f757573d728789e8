"""Lets callers in by their keys, roles and rates, and logs what they do."""

import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from roadsight.api.server.refusals import RefusedError
from roadsight.store import audit_rows, key_rows
from roadsight.store.audit_rows import Actor
from roadsight.store.key_rows import Key, Role
from roadsight.store.sql import Database

INVITATION_S = 3600
_SAME_SIGHT_MINUTES = 5


@dataclass(frozen=True, slots=True)
class Caller:
    key: Key
    address: str | None
    secret: str = field(repr=False)

    @property
    def actor(self) -> Actor:
        return Actor(self.key.name, self.key.id, self.address)


class Guard:
    """Reads the store for every request, so that a revocation is at once everywhere."""

    def __init__(self, database: Database, rate_per_minute: int) -> None:
        self._database = database
        self._rate = RateLimitItemPerMinute(rate_per_minute)
        self._once = RateLimitItemPerMinute(1, _SAME_SIGHT_MINUTES)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def admit(
        self, authorization: str | None, role: Role, address: str | None, asked: str
    ) -> Caller:
        """`asked` names the route or method, for the log of refusals."""
        scheme, _, secret = (authorization or "").strip().partition(" ")
        if scheme.lower() != "bearer" or not (secret := secret.strip()):
            raise _unknown("send a key, as `Authorization: Bearer KEY`")
        caller = Caller(self.working_key(secret), address, secret)
        self._pace(caller.key)
        if not caller.key.may(role):
            self.record(caller, "refused", {"asked": asked})
            raise RefusedError(
                HTTPStatus.FORBIDDEN,
                f"this needs the role {role}, and the key has {caller.key.role}",
            )
        return caller

    def working_key(self, secret: str) -> Key:
        with self._database.transaction() as sql:
            key = key_rows.find(sql, secret)
        if key is None:
            raise _unknown("this is no key of this store")
        if key.state != "active":
            raise _unknown(f"this key is {key.state}; ask an admin for another")
        return key

    def record(
        self,
        caller: Caller,
        action: str,
        details: Mapping[str, object] | None = None,
        passage_ids: Iterable[str] = (),
    ) -> None:
        """Call it before the reply: what cannot be logged is then not shown."""
        with self._database.unordered() as sql:
            audit_rows.add(sql, caller.actor, action, details or {}, passage_ids)

    def record_picture(self, caller: Caller, image: str) -> None:
        """Pages ask for the same picture again and again, which is one sight of it."""
        if self._limiter.test(self._once, caller.key.id, image):
            # A bestshot is named for its passage and its time, and a still for neither.
            passage_id = image.rpartition("/")[2].rpartition("-")[0]
            self.record(caller, "picture", {"image": image}, [passage_id])
            self._limiter.hit(self._once, caller.key.id, image)

    def invitation(self) -> str | None:
        """The token of a one-time link, while no admin's key works."""
        with self._database.transaction() as sql:
            if key_rows.admins(sql):
                return None
        with self._database.transaction(write=True) as sql:
            return key_rows.invite(sql, INVITATION_S)

    def _pace(self, key: Key) -> None:
        if not self._limiter.hit(self._rate, key.id):
            reset_s = self._limiter.get_window_stats(self._rate, key.id).reset_time
            wait_s = max(1, math.ceil(reset_s - time.time()))
            raise RefusedError(
                HTTPStatus.TOO_MANY_REQUESTS,
                f"over {self._rate.amount} requests a minute; wait {wait_s} s",
                {"Retry-After": str(wait_s)},
            )


def _unknown(reason: str) -> RefusedError:
    return RefusedError(HTTPStatus.UNAUTHORIZED, reason, {"WWW-Authenticate": "Bearer"})
