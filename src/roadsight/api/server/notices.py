"""The warnings that the library logs during a request are its caller's to read."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []
        self._thread = get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread and record.getMessage() not in self.messages:
            self.messages.append(record.getMessage())


@contextmanager
def notices() -> Iterator[list[str]]:
    """Those of this thread."""
    logger, collector = logging.getLogger("roadsight"), _Collector()
    logger.addHandler(collector)
    try:
        yield collector.messages
    finally:
        logger.removeHandler(collector)
