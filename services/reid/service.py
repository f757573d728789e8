"""Runs the reid service."""

from contextlib import closing
from functools import partial

from ..common.consuming import consume
from ..common.servers import open_shared_store
from ..common.service import Service
from ..common.working import Route, Stateless
from .storing import store_update


def run(service: Service) -> None:
    with closing(open_shared_store(service)) as store:
        process = partial(store_update, store, service.waiting)
        consume(service, Route("finished", "passages"), lambda _: Stateless(process))
