import re
import time

import pytest

from roadsight import Keys, StoreError
from roadsight.store import audit_rows
from roadsight.store.key_rows import ROLES
from tests.junction import drive, fill
from tests.passages import passage, put, recording
from tests.server.serving import Api, backend_of, bearer, new_key, ok, refusal

OPEN = {"GET /healthz", "GET /readyz", "POST /v1/first-admin"}
FOR_COUNTS = {"about", "cameras", "counts", "counts/charts", "export"}
CHANGES_NOTHING = {"POST /v1/search", "POST /v1/timeline"}


def needed_role(method, path):
    """The rule, apart from what the routes declare."""
    if method == "GET" and path.removeprefix("/v1/") in FOR_COUNTS:
        return "counts"
    reads = method == "GET" or f"{method} {path}" in CHANGES_NOTHING
    return "viewer" if reads and path not in ("/v1/keys", "/v1/audit") else "admin"


def test_every_route_needs_a_working_key_of_its_role(api):
    routes = [
        (method.upper(), path)
        for path, methods in api.app.openapi()["paths"].items()
        for method in methods
        if f"{method.upper()} {path}" not in OPEN
    ]
    assert len(routes) > 30
    wrong = api.keys["admin"][:-1] + "x"
    for method, path in routes:
        address = "http://testserver" + re.sub(r"\{\w+\}", "1", path)

        def status(headers, address=address, method=method):
            # A body that cannot be parsed must not be looked at first.
            headers |= {"Content-Type": "application/json"}
            reply = api.nobody.request(method, address, headers=headers, content="{")
            return reply.status_code

        assert (status({}), status(bearer(wrong))) == (401, 401), path
        least = ROLES.index(needed_role(method, path))
        for role in ROLES[:least]:
            assert status(bearer(api.keys[role])) == 403, (method, path, role)
        assert status(bearer(api.keys[ROLES[least]])) not in (401, 403), (method, path)


def test_health_needs_no_key_and_readiness_follows_the_store(api, monkeypatch):
    def away():
        raise StoreError("gone")

    assert ok(api.nobody.get("http://testserver/readyz")) == {"status": "ok"}
    monkeypatch.setattr(api.backend.store, "latest_change", away)
    assert ok(api.nobody.get("http://testserver/healthz")) == {"status": "ok"}
    assert api.nobody.get("http://testserver/readyz").status_code == 503


def test_key_ends_when_it_is_revoked_or_expires(api, location, monkeypatch):
    made = ok(
        api.admin.post("keys", json={"name": "Night shift", "role": "viewer"}), 201
    )
    own = api.client(bearer(made["key"]))
    assert ok(own.get("about"))["key"]["name"] == "Night shift"
    ok(api.admin.delete(f"keys/{made['id']}"), 204)
    assert "revoked" in refusal(own.get("about"), 401)

    Keys(location).revoke("the viewer")
    assert "revoked" in refusal(api.viewer.get("about"), 401)
    later = time.time() + 86_401
    monkeypatch.setattr("time.time", lambda: later)
    assert "expired" in refusal(api.counts.get("about"), 401)


def test_no_secret_is_stored(api, store):
    api.viewer.get("passages")
    with store.database.transaction() as sql:
        rows = str(sql.rows("SELECT * FROM keys") + sql.rows("SELECT * FROM audit"))
    assert not any(key[-48:] in rows for key in api.keys.values())


def test_last_admin_cannot_lock_everyone_out(api):
    own = ok(api.admin.get("about"))["key"]["id"]
    assert "last admin" in refusal(api.admin.delete(f"keys/{own}"), 409)
    new_key(api.backend.store, "admin")
    ok(api.admin.delete(f"keys/{own}"), 204)


def test_first_admins_link_works_once_and_only_while_there_is_no_admin(api, location):
    guard = api.backend.guard
    assert guard.invitation() is None
    Keys(location).revoke("the admin")
    first, second = guard.invitation(), guard.invitation()

    def welcome(token, name="Control room"):
        return api.nobody.post("first-admin", json={"token": token, "name": name})

    assert welcome("guess").status_code == 401
    assert welcome(first, " ").status_code == 422
    made = ok(welcome(first), 201)
    assert ok(api.client(bearer(made["key"])).get("about"))["key"]["role"] == "admin"
    assert (welcome(first).status_code, welcome(second).status_code) == (401, 401)


def test_first_admins_link_expires(api, location, monkeypatch):
    Keys(location).revoke("the admin")
    token, later = api.backend.guard.invitation(), time.time() + 3601
    monkeypatch.setattr("time.time", lambda: later)
    reply = api.nobody.post("first-admin", json={"token": token, "name": "Late"})
    assert "expired" in refusal(reply, 401)


def test_each_key_has_its_own_rate(app, store, location):
    api = Api(backend_of(store, location, rate_per_minute=3), app)
    replies = [api.viewer.get("about") for _ in range(4)]
    assert [each.status_code for each in replies] == [200, 200, 200, 429]
    assert 1 <= int(replies[-1].headers["Retry-After"]) <= 60
    ok(api.counts.get("about"))


def test_counts_role_learns_of_no_single_vehicle(api, location):
    fill(location, [drive("north", "south", 5)])
    [camera] = ok(api.counts.get("cameras"))["cameras"]
    assert camera["still"] is None
    assert ok(api.viewer.get("cameras"))["cameras"][0]["still"]
    for path in ("counts", "counts/charts", "export"):
        assert api.counts.get(path, params={"bin": "1m"}).status_code == 200
        for length in ("1s", "61s"):
            assert "minutes" in refusal(
                api.counts.get(path, params={"bin": length}), 403
            )
    for table in (
        "passages",
        "Crossings",
        "journeys",
        "corrections",
        "counts,passages",
    ):
        asked = {"table": table, "format": "xlsx"}
        assert "viewer" in refusal(api.counts.get("export", params=asked), 403)


def test_audit_log_says_who_searched_for_saw_exported_and_erased_what(api, store):
    gate = recording()
    put(store, gate, [red := passage(gate, 1), passage(gate, 2, colour="blue")])
    found = ok(api.viewer.post("search", json={"colour": "red", "reason": "case 7"}))
    ok(api.viewer.get(f"passages/{red.id}"))
    for _ in range(2):
        api.viewer.get(f"pictures/{found['matches'][0]['bestshots'][0]['image']}")
    api.viewer.post("timeline", json={"passage": red.id})
    api.viewer.delete(f"passages/{red.id}")
    ok(api.admin.delete(f"passages/{red.id}", params={"reason": "asked for"}), 204)

    entries = api.audit(passage=red.id)[::-1]
    assert [(each["name"], each["action"]) for each in entries] == [
        *(("the viewer", each) for each in ("search", "view", "picture", "export")),
        ("the admin", "erase"),
    ]
    assert entries[0]["details"] == {"colour": ["red"], "reason": "case 7"}
    assert entries[-1]["details"] == {"reason": "asked for"}
    assert len(api.audit(passage=red.id, without="picture")) == 4
    [refused] = api.audit(action="refused")
    assert refused["details"] == {"asked": "DELETE /v1/passages/{id}"}

    first = ok(api.admin.get("audit", params={"limit": 4}))
    assert first["entries"] + api.audit(cursor=first["next_cursor"]) == api.audit()


@pytest.mark.usefixtures("city")
def test_what_cannot_be_logged_is_not_shown(api, monkeypatch):
    def full(*_):
        raise StoreError("the disk is full")

    monkeypatch.setattr(audit_rows, "add", full)
    for path in ("passages", "passages/0001a", "journeys", "events?cursor=0", "export"):
        assert refusal(api.viewer.get(path), 409) == "the disk is full"
