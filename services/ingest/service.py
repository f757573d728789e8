"""Runs the ingest service."""

from contextlib import closing
from functools import partial

from roadsight.pipeline.site import site_from

from ..common.apis import APIS
from ..common.publishing import Publisher
from ..common.servers import POSTGRES, REDIS, Database, open_redis, open_shared_store
from ..common.service import Service
from .cameras import Cameras
from .leases import Leases
from .registry import Registry
from .sending import Depot
from .sharing import Share

_ROUND_S = 0.5


def run(service: Service) -> None:
    site, folder = site_from(service.settings.config)
    until = service.waiting.until
    database, cache = Database(service), open_redis(service)
    registry, leases = Registry(database), Leases(cache, service.settings)
    with (
        closing(open_shared_store(service)) as store,
        closing(Publisher(service.settings, service.waiting)) as publisher,
    ):
        depot = Depot(
            service, site, folder, publisher, database, registry, cache, store
        )
        cameras, share = Cameras(depot, leases), Share(depot, leases)
        for camera in site.cameras:
            until(POSTGRES, partial(cameras.seed, camera))
        service.calls.offer(
            APIS["ingest"],
            PutCamera=cameras.put_camera,
            RemoveCamera=cameras.remove_camera,
            ListCameras=cameras.list_cameras,
        )
        # On a thread of its own, so that leases are renewed while Postgres is away.
        service.every(
            _ROUND_S,
            "reading the registry",
            partial(until, POSTGRES, share.read_registry),
        )
        service.started()
        try:
            while not service.stop.wait(_ROUND_S):
                until(REDIS, share.adjust)
        finally:
            share.leave()
