"""What every service has: gRPC with health and reflection, metrics, and a stop."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Thread

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from prometheus_client import Counter, Gauge, start_http_server

from roadsight.errors import UsageError

from .calls import Calls
from .logs import Scrubber
from .settings import ServiceName, ServiceSettings, default_port
from .waiting import Stopped, Waiting

log = logging.getLogger(__name__)

MAX_REQUEST_BYTES = 32_000_000
READY = Gauge("roadsight_ready", "1 while the service waits for no server")
TASK_FAILURES = Counter("roadsight_task_failures", "Of a repeated task", ["task"])
_FIRST_TASK_S = 60.0
"""A replica that is often restarted must still come to its hourly tasks."""
_METRICS_PORT_OFFSET = 100
_GRACE_S = 5.0
_THREADS = 16


class Service:
    def __init__(
        self, name: ServiceName, settings: ServiceSettings, stop: Event
    ) -> None:
        self.name = name
        self.settings = settings
        self.stop = stop
        self.scrub = Scrubber(settings)
        self.waiting = Waiting(stop, self._show)
        self.calls = Calls(self.waiting, self.scrub)
        self._health = health.HealthServicer()
        self._apis: list[str] = []
        self._starting = ExitStack()

    def started(self) -> None:
        self._starting.close()
        log.info("ready")

    def every(self, interval_s: float, name: str, task: Callable[[], None]) -> None:
        """Runs `task` on a thread of its own until the stop, whatever it raises."""
        failures = TASK_FAILURES.labels(name)

        def repeat() -> None:
            wait_s = min(interval_s, _FIRST_TASK_S)
            with suppress(Stopped):
                while not self.stop.wait(wait_s):
                    wait_s = interval_s
                    try:
                        task()
                    except Exception:
                        failures.inc()
                        log.exception("%s failed", name)

        Thread(target=repeat, name=name, daemon=True).start()

    @contextmanager
    def serving(self, apis: list[ServiceDescriptor]) -> Iterator[None]:
        """Answers at once, if only to say that it is not ready."""
        self._apis = [api.full_name for api in apis]
        self._starting.enter_context(self.waiting.on("its start"))
        server = grpc.server(
            ThreadPoolExecutor(_THREADS, "grpc"),
            options=[
                ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
                ("grpc.so_reuseport", 0),
            ],
        )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, server)
        names = [*self._apis, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, server)
        server.add_generic_rpc_handlers([self.calls.of(apis)])
        self._listen(server)
        server.start()
        try:
            with suppress(Stopped):
                yield
        finally:
            self.stop.set()
            self._health.enter_graceful_shutdown()
            server.stop(_GRACE_S).wait()
            log.info("stopped")

    def _listen(self, server: grpc.Server) -> None:
        host, port = self.settings.host, self.settings.port or default_port(self.name)
        metrics_port = self.settings.metrics_port or port + _METRICS_PORT_OFFSET
        try:
            start_http_server(metrics_port, host)
            server.add_insecure_port(
                f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
            )
        except (OSError, RuntimeError) as error:
            raise UsageError(
                f"cannot listen on {host}, ports {port} and {metrics_port}: is another "
                "replica there? Set ROADSIGHT_PORT"
            ) from error
        log.info("gRPC on %s:%d, metrics on port %d", host, port, metrics_port)

    def _show(self, ready: bool) -> None:
        READY.set(ready)
        statuses = health_pb2.HealthCheckResponse
        for name in ("", *self._apis):
            self._health.set(name, statuses.SERVING if ready else statuses.NOT_SERVING)
