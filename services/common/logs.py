"""One JSON object a line on standard error, with no password in it."""

import json
import logging
import re
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import parse_qs, unquote, urlsplit

from roadsight.passages import iso_time

from .settings import ServiceSettings

_LOGIN = re.compile(r"(?<=://)[^\s/@:]*:\S*@")
_SHORTEST_SECRET = 4
"""Hiding a shorter one would garble every message."""


class Scrubber:
    """Libraries quote addresses in their errors, so all that is said passes here."""

    def __init__(self, settings: ServiceSettings) -> None:
        secrets = []
        if settings.kafka_password:
            secrets.append(settings.kafka_password.get_secret_value())
        for url in (settings.store, settings.redis):
            with suppress(ValueError):
                parts = urlsplit(url.get_secret_value())
                secrets += [parts.password or "", unquote(parts.password or "")]
                secrets += parse_qs(parts.query).get("password", [])
        self._secrets = [each for each in secrets if len(each) >= _SHORTEST_SECRET]

    def __call__(self, text: object) -> str:
        clean = _LOGIN.sub("", str(text))
        for secret in self._secrets:
            clean = clean.replace(secret, "***")
        return clean


class _JsonLines(logging.Formatter):
    def __init__(self, service: str, scrub: Scrubber) -> None:
        super().__init__()
        self._service = service
        self._scrub = scrub

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": iso_time(datetime.fromtimestamp(record.created, UTC)),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": self._scrub(record.getMessage()),
        }
        if record.exc_info:
            entry["traceback"] = self._scrub(self.formatException(record.exc_info))
        return json.dumps(entry)


def set_up_logs(service: str, settings: ServiceSettings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines(service, Scrubber(settings)))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for name in ("roadsight", "roadsight_services"):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [], True
        logger.setLevel(settings.log_level.upper())
    # The clients report each failed try; the service says once what it waits for.
    if settings.log_level != "debug":
        for name in ("kafka", "psycopg"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
