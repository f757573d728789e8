"""Runs the gateway."""

import time
from contextlib import closing
from functools import partial
from http import HTTPMethod

from prometheus_client import Histogram
from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roadsight.api.server.app import application
from roadsight.api.server.backend import Backend, on_first_use
from roadsight.api.server.listening import announce, listening
from roadsight.api.server.settings import ServerSettings
from roadsight.errors import UsageError
from roadsight.files import explain
from roadsight.inference import load_model
from roadsight.pipeline.models import load_models
from roadsight.pipeline.site import site_from

from ..common.servers import POSTGRES, open_shared_store
from ..common.service import Service
from ..common.settings import PREFIX
from ..common.triton import triton_loader
from ..common.waiting import UnavailableError
from .ingest_feeds import IngestFeeds
from .methods import Methods
from .others import Others

REQUESTS = Histogram(
    "roadsight_http_seconds", "HTTP requests", ["method", "route", "status"]
)


class _Variables(BaseSettings, ServerSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)


def run(service: Service) -> None:
    try:
        settings = _Variables()
    except ValidationError as error:
        raise UsageError(f"the gateway's settings: {explain(error)}") from None
    site, _ = site_from(service.settings.config)
    triton = service.settings.triton
    load = triton_loader(triton, None) if triton else load_model
    others = Others(service.settings)
    with closing(open_shared_store(service)) as store:
        backend = Backend(
            location=service.settings.store.get_secret_value(),
            store=store,
            models=on_first_use(partial(load_models, site.models, load)),
            feeds=IngestFeeds(others),
            settings=settings,
            stop=service.stop,
        )
        Methods(backend, others).offer_to(service.calls)
        app = application(backend, unavailable=[UnavailableError])
        with listening(_timed(app), backend) as address:
            service.waiting.until(POSTGRES, partial(announce, backend, address))
            service.started()
            service.stop.wait()


def _timed(app: ASGIApp) -> ASGIApp:
    """To the reply's first byte, since a feed of events has no last."""

    async def timed(scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def observing(message: Message) -> None:
            if message["type"] == "http.response.start":
                # What a stranger asks for must not become a label.
                route = getattr(scope.get("route"), "path_format", "other")
                method = scope["method"] if scope["method"] in HTTPMethod else "other"
                REQUESTS.labels(method, route, int(message["status"])).observe(
                    time.perf_counter() - began
                )
            await send(message)

        await app(scope, receive, observing)

    return timed
