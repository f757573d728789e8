"""A store behind the API, in this process: called directly, or on a port of its own."""

from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from threading import Event

from fastapi.testclient import TestClient

from roadsight import Site
from roadsight.api.keys import make_key
from roadsight.api.server.app import application
from roadsight.api.server.backend import Backend
from roadsight.api.server.feeds import Feed
from roadsight.api.server.listening import listening
from roadsight.api.server.settings import ServerSettings
from roadsight.api.serving import local_backend
from roadsight.detection.detector import ModelSettings
from roadsight.pipeline.models import load_models
from roadsight.store.audit_rows import Actor
from roadsight.store.key_rows import ROLES
from tests.footage import PaintDetector

MARKUP = '<img src=x onerror="document.title=1">/../=1+1'


@cache
def painted_models():
    return replace(load_models(ModelSettings()), detector=PaintDetector())


class NotedFeeds:
    """Takes note of cameras, and connects to none."""

    def __init__(self):
        self.cameras = {}

    def listed(self):
        return {name: Feed({"source": "noted"}, "waiting") for name in self.cameras}

    def described(self, camera_id):
        return {}

    def put(self, camera):
        self.cameras[camera.id] = camera

    def redraw(self, camera_id, drawing):
        pass

    def remove(self, camera_id):
        del self.cameras[camera_id]


def backend_of(store, location, **settings):
    return Backend(
        location=str(location),
        store=store,
        models=painted_models,
        feeds=NotedFeeds(),
        settings=ServerSettings(
            **{"http_port": 0, "rate_per_minute": 10**6} | settings
        ),
    )


def new_key(store, role, expires="1d"):
    with store.database.transaction(write=True) as sql:
        return make_key(sql, Actor("tests"), f"the {role}", role, expires)[1]


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


class Api:
    """`counts`, `viewer` and `admin` are clients with such keys; `nobody` has none."""

    def __init__(self, backend, app=None):
        self.backend, self.app = backend, app or application(backend)
        self.app.state.backend = backend
        self.keys = {role: new_key(backend.store, role) for role in ROLES}
        self.nobody = self.client()
        self.counts, self.viewer, self.admin = (
            self.client(bearer(self.keys[role])) for role in ROLES
        )

    def client(self, headers=None):
        return TestClient(self.app, "http://testserver/v1", headers=headers)

    def audit(self, **filters):
        return ok(self.admin.get("audit", params=filters))["entries"]


@contextmanager
def served(location):
    """As `roadsight serve` does it. Gives its backend and its address."""
    settings = ServerSettings(http_port=0)
    with (
        local_backend(location, Site(), settings, Event()) as backend,
        listening(application(backend), backend) as address,
    ):
        yield backend, address


def ok(reply, status=200):
    assert reply.status_code == status, reply.text
    return reply.json() if status != 204 else None


def refusal(reply, status):
    return ok(reply, status)["detail"]


def ids(rows):
    return [row["id"] for row in rows]
