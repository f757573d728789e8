"""A service waits for its servers, says for what, and is not ready meanwhile."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock

from prometheus_client import Gauge

from roadsight.errors import RoadsightError, StoreUnavailableError

log = logging.getLogger(__name__)

WAITING = Gauge("roadsight_waiting", "Callers that wait for a server", ["server"])
_LONGEST_WAIT_S = 2.0
_REMIND_EVERY_S = 30.0


class UnavailableError(RoadsightError):
    """A server does not answer, or refuses for now; trying again may help."""


class Stopped(BaseException):
    """The service is stopping. No handler of a bad message may catch this."""


class Waiting:
    def __init__(self, stop: Event, on_change: Callable[[bool], None]) -> None:
        """`on_change` is told whether nothing is waited for."""
        self._stop = stop
        self._on_change = on_change
        self._waits: Counter[str] = Counter()
        self._lock = Lock()

    @property
    def servers(self) -> list[str]:
        with self._lock:
            return sorted(+self._waits)

    @contextmanager
    def on(self, server: str) -> Iterator[None]:
        self._count(server, 1)
        try:
            yield
        finally:
            self._count(server, -1)

    def until[Result](self, server: str, call: Callable[[], Result]) -> Result:
        """Calls until the server lets it succeed. Raises Stopped on the stop."""
        try:
            return call()
        except (UnavailableError, StoreUnavailableError) as error:
            reason = str(error)
        if self._stop.is_set():
            raise Stopped
        wait_s, said_at = 0.1, -_REMIND_EVERY_S
        with self.on(server):
            while True:
                if time.monotonic() - said_at >= _REMIND_EVERY_S:
                    said_at = time.monotonic()
                    log.warning("waiting for %s: %s", server, reason)
                if self._stop.wait(wait_s):
                    raise Stopped
                try:
                    result = call()
                except (UnavailableError, StoreUnavailableError) as error:
                    reason, wait_s = str(error), min(2 * wait_s, _LONGEST_WAIT_S)
                else:
                    log.info("%s answers", server)
                    return result

    def _count(self, server: str, change: int) -> None:
        with self._lock:
            self._waits[server] += change
            WAITING.labels(server).set(self._waits[server])
            self._on_change(not +self._waits)


def patiently[Result](
    waiting: Waiting | None, server: str, call: Callable[[], Result]
) -> Result:
    """With no `waiting`, as for a command or a caller, a missing server is an error."""
    return waiting.until(server, call) if waiting else call()
