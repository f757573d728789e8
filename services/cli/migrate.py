"""`migrate`: readies Postgres and Kafka for this release."""

from typing import Annotated

import typer

from roadsight.cli.terminal import say, stop_on_signal
from roadsight.errors import RoadsightError


def migrate(
    wait_s: Annotated[
        float,
        typer.Option("--wait", metavar="SECONDS", min=1, help="For the servers."),
    ] = 300,
) -> None:
    """Make or upgrade the store, its views for dashboards, and the topics.

    With ROADSIGHT_DASHBOARD_PASSWORD, also the role that reads those views. It can be
    run at any time, and again.
    """
    import os
    from functools import partial
    from threading import Timer

    from roadsight.store import open_store

    from ..common.broker import KAFKA, make_topics
    from ..common.dashboards import PASSWORD_VARIABLE, make_views
    from ..common.logs import set_up_logs
    from ..common.servers import POSTGRES
    from ..common.settings import read_settings
    from ..common.waiting import Stopped, Waiting

    settings = read_settings()
    set_up_logs("migrate", settings)
    url, password = settings.store.get_secret_value(), os.getenv(PASSWORD_VARIABLE)
    with stop_on_signal() as stop:
        until = Waiting(stop, lambda _: None).until
        patience = Timer(wait_s, stop.set)
        patience.start()
        server = POSTGRES
        try:
            with until(server, partial(open_store, url, create=True)) as store:
                make_views(url, password)
                say(f"{store.name} is ready, with pictures in {store.pictures.place}")
            server = KAFKA
            until(server, partial(make_topics, settings))
            say(f"the topics {settings.prefix}.* are ready")
        except Stopped:
            raise RoadsightError(f"gave up waiting for {server}") from None
        finally:
            patience.cancel()
