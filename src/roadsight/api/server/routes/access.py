"""Who is calling, the keys of the others, the first admin, and the audit log."""

from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Query, Request
from pydantic import Field

from roadsight.api.keys import DEFAULT_LIFE, make_key, revoke_key
from roadsight.api.server import replies
from roadsight.api.server.asking import Asked, Limit, PassageId, Text
from roadsight.api.server.refusals import RefusedError, not_found
from roadsight.api.server.routing import TheBackend, TheCaller, address_of, router
from roadsight.attributes.siglip import SIGLIP_ID
from roadsight.errors import StoreError
from roadsight.records import BODY_TYPES, COLOURS, SERVICES, VEHICLE_CLASSES, VIEWPOINTS
from roadsight.report.palette import CLASS_COLOURS
from roadsight.store import audit_rows, key_rows
from roadsight.store.audit_rows import Actor
from roadsight.store.key_rows import Role

anyone, counts, admin = routers = (
    router(None, "Access"),
    router("counts", "Access"),
    router("admin", "Access"),
)

_FIRST_ADMINS_LIFE = "365d"


class Welcome(Asked):
    token: Text = Field(description="From the link that the server printed.")
    name: Text


class WantedKey(Asked):
    name: Text = Field(description="Whose it is, as the audit log will say.")
    role: Role
    expires: Text = Field(DEFAULT_LIFE, description="Such as 12h or 365d.")


class AuditFilters(Asked):
    name: Text | None = None
    action: Text | None = None
    without: Text | None = Field(None, description="An action to leave out.")
    passage: PassageId | None = Field(None, description="Shown or changed.")
    limit: Limit = 100
    cursor: int | None = Field(None, ge=1, lt=2**62)


class About(replies.Reply):
    version: str
    key: replies.Key
    values: dict[str, list[str]] = Field(description="What each filter takes.")
    class_colours: dict[str, str]
    text_search: bool = Field(description="Whether words can find any passage.")
    max_upload_mb: float


class Keys(replies.Reply):
    keys: list[replies.Key]


class Audit(replies.Reply):
    entries: list[replies.AuditEntry]
    next_cursor: int | None


@counts.get("/about", response_model=About)
def about(backend: TheBackend, caller: TheCaller) -> dict[str, Any]:
    """The caller's key, and what this server takes."""
    return {
        "version": version("roadsight"),
        "key": caller.key.as_json(),
        "values": {
            "vehicle_class": VEHICLE_CLASSES,
            "body_type": BODY_TYPES,
            "colour": COLOURS,
            "service": SERVICES,
            "viewpoint": VIEWPOINTS,
        },
        "class_colours": CLASS_COLOURS,
        "text_search": bool(backend.store.descriptor_models().get(SIGLIP_ID)),
        "max_upload_mb": backend.settings.max_upload_mb,
    }


@anyone.post("/first-admin", status_code=201, response_model=replies.NewKey)
def make_first_admin(
    backend: TheBackend, request: Request, asked: Welcome
) -> dict[str, Any]:
    """Takes the one-time link that the server prints while no admin's key works."""
    # A stranger must not get to hold up the store's writers.
    for write in (False, True):
        with backend.store.database.transaction(write) as sql:
            if not key_rows.is_invited(sql, asked.token):
                raise RefusedError(
                    HTTPStatus.UNAUTHORIZED,
                    "this link is used or has expired; sign in with a key, or restart "
                    "the server for a new link",
                    {"WWW-Authenticate": "Bearer"},
                )
            if write:
                actor = Actor("first admin's link", None, address_of(request))
                key, secret = make_key(
                    sql, actor, asked.name, "admin", _FIRST_ADMINS_LIFE
                )
    return key.as_json() | {"key": secret}


@admin.get("/keys", response_model=Keys)
def list_keys(backend: TheBackend) -> dict[str, Any]:
    """Without their secrets, which are not stored."""
    with backend.store.database.transaction() as sql:
        return {"keys": [each.as_json() for each in key_rows.read(sql)]}


@admin.post("/keys", status_code=201, response_model=replies.NewKey)
def create_key(
    backend: TheBackend, caller: TheCaller, asked: WantedKey
) -> dict[str, Any]:
    """The reply holds the key, this once."""
    with backend.store.database.transaction(write=True) as sql:
        key, secret = make_key(sql, caller.actor, asked.name, asked.role, asked.expires)
    return key.as_json() | {"key": secret}


@admin.delete("/keys/{id}", status_code=204)
def delete_key(backend: TheBackend, caller: TheCaller, id: Text) -> None:
    """It stops working at once. The last admin's is refused."""
    with backend.store.database.transaction(write=True) as sql:
        if not (found := [each for each in key_rows.read(sql) if each.id == id]):
            raise not_found("key", id)
        if key_rows.admins(sql) == found:
            raise StoreError("this is the last admin's key; make another first")
        revoke_key(sql, caller.actor, found[0])


@admin.get("/audit", response_model=Audit)
def read_audit_log(
    backend: TheBackend, asked: Annotated[AuditFilters, Query()]
) -> dict[str, Any]:
    """Who searched for, saw, exported, changed or erased what; the latest first."""
    with backend.store.database.transaction() as sql:
        entries = audit_rows.read(
            sql,
            asked.limit + 1,
            before=asked.cursor,
            name=asked.name,
            action=asked.action,
            without=asked.without,
            passage=asked.passage,
        )
    page = entries[: asked.limit]
    more = len(entries) > len(page)
    return {"entries": page, "next_cursor": page[-1]["number"] if more else None}
