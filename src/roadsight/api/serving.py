"""`serve`: a store's HTTP API and console, in this process."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from threading import Event

from roadsight.api.arguments import PathLike
from roadsight.api.options import overridden
from roadsight.api.server.app import application
from roadsight.api.server.backend import Backend, on_first_use
from roadsight.api.server.listening import announce, listening
from roadsight.api.server.local_feeds import LocalFeeds
from roadsight.api.server.settings import ServerSettings
from roadsight.api.server.upkeep import Upkeep
from roadsight.detection.detector import Preset
from roadsight.pipeline.models import load_models
from roadsight.pipeline.site import Site, site_from
from roadsight.store import open_store

_WAKE_S = 0.5
"""Windows handles no signal during a wait that has no end."""


def serve(
    store: PathLike,
    *,
    config: PathLike | Site | None = None,
    preset: Preset | None = None,
    stop: Event | None = None,
    **settings: object,
) -> None:
    """Until `stop` is set. `settings` are those of `ServerSettings`, such as `host` and
    `http_port`. Of `config`, all but the cameras is used."""
    site, _ = site_from(config)
    site = overridden(site, models=overridden(site.models, preset=preset))
    chosen, stop = overridden(ServerSettings(), **settings), stop or Event()
    with (
        local_backend(store, site, chosen, stop) as backend,
        listening(application(backend), backend) as address,
    ):
        announce(backend, address)
        while not stop.wait(_WAKE_S):
            pass


@contextmanager
def local_backend(
    location: PathLike, site: Site, settings: ServerSettings, stop: Event
) -> Iterator[Backend]:
    """One that reads its own streams, and links their journeys."""
    with ExitStack() as stack:
        store = stack.enter_context(open_store(location))
        models = on_first_use(partial(load_models, site.models))
        upkeep = Upkeep(store)
        feeds = LocalFeeds(store, site, models, upkeep.changed)
        for job in (upkeep, feeds):
            job.start()
            stack.callback(job.close)
        yield Backend(
            location=os.fspath(location),
            store=store,
            models=models,
            feeds=feeds,
            settings=settings,
            stop=stop,
            on_change=upkeep.changed,
        )
