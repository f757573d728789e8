"""Runs the application on a port until the backend's stop."""

import logging
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from threading import Thread

import uvicorn
from starlette.types import ASGIApp

from roadsight.api.server.backend import Backend
from roadsight.api.server.settings import ServerSettings
from roadsight.errors import RoadsightError, UsageError

log = logging.getLogger(__name__)

_GRACE_S = 5
_IDLE_S = 75
"""Longer than proxies keep a connection, so that none sends on a closing one."""


@contextmanager
def listening(app: ASGIApp, backend: Backend) -> Iterator[str]:
    """Gives its address. Requests are taken from now on."""
    settings = backend.settings
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        lifespan="off",
        ws="none",
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_keep_alive=_IDLE_S,
        timeout_graceful_shutdown=_GRACE_S,
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
    )
    try:
        config.load()
    except ssl.SSLError as error:
        raise UsageError(
            f"{settings.tls_cert}: not a PEM certificate that goes with its key"
        ) from error
    server = uvicorn.Server(config)
    with _bound(settings) as listener:

        def run() -> None:
            try:
                server.run([listener])
            finally:
                backend.stop.set()

        address = _address(settings, *listener.getsockname()[:2])
        thread = Thread(target=run, name="http")
        thread.start()
        try:
            yield address
        finally:
            backend.stop.set()
            server.should_exit = True
            thread.join()


def announce(backend: Backend, address: str) -> None:
    log.info("The console is at %s/ and the API's reference at %s/docs", *[address] * 2)
    if token := backend.guard.invitation():
        # After the #, it is in no request and so in no proxy's log.
        log.warning(
            "This store has no admin. For an hour, this link makes the first admin's "
            "key, once: %s/#/welcome/%s",
            address,
            token,
        )


def _bound(settings: ServerSettings) -> socket.socket:
    place = settings.host, settings.http_port
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server(place, family=family, backlog=1024)
    except (OSError, TypeError) as error:
        raise RoadsightError(
            f"cannot listen on {settings.host}, port {settings.http_port}: "
            f"{str(getattr(error, 'strerror', error)).partition(' (while')[0]}"
        ) from error
    # asyncio sets this only on sockets that it made; without it, replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _address(settings: ServerSettings, host: str, port: int) -> str:
    if settings.public_url:
        return settings.public_url.rstrip("/")
    bound = ip_address(host)
    if not bound.is_loopback and not (settings.tls_cert or settings.trusted_proxies):
        log.warning("Keys and pictures cross the network unencrypted: set up TLS")
    shown = "localhost" if bound.is_unspecified else settings.host or host
    shown = f"[{shown}]" if ":" in shown else shown
    return f"{'https' if settings.tls_cert else 'http'}://{shown}:{port}"
