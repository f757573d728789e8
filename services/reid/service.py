"""Runs the reid service."""

import logging
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

from roadsight.pipeline.linking import Linker
from roadsight.pipeline.site import site_from
from roadsight.store import SqlStore

from ..common.apis import APIS
from ..common.consuming import consume
from ..common.models import models_of
from ..common.servers import POSTGRES, Database, open_shared_store
from ..common.service import Service
from ..common.working import Route, Stateless
from .answers import Answers
from .storing import store_update

log = logging.getLogger(__name__)


def run(service: Service) -> None:
    site, _ = site_from(service.settings.config)
    database, settings = Database(service), service.settings
    with closing(open_shared_store(service)) as store:
        answers = Answers(store, models_of(service, site)[1])
        service.calls.offer(
            APIS["reid"],
            Search=answers.search,
            GetPassage=answers.get_passage,
            GetPicture=answers.get_picture,
            ListJourneys=answers.list_journeys,
        )

        def in_one_replica(job: str, task: Callable[[], None]) -> None:
            if database.leads(job):
                task()

        for job, interval_s, task in (
            ("linking", settings.link_every_s, Linker(store).update),
            ("upkeep", settings.upkeep_every_s, partial(_upkeep, store)),
        ):
            turn = partial(in_one_replica, job, task)
            service.every(
                interval_s, job, partial(service.waiting.until, POSTGRES, turn)
            )
        process = partial(store_update, store, service.waiting)
        consume(service, Route("finished", "passages"), lambda _: Stateless(process))


def _upkeep(store: SqlStore) -> None:
    if any((lost := store.expire(datetime.now(UTC))).values()):
        log.info("expired: %s", lost)
    store.index()
