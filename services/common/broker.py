"""Kafka's topics, and how a client reaches them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal

from kafka import KafkaAdminClient, KafkaConsumer
from kafka.errors import KafkaError, KafkaTimeoutError, TopicAlreadyExistsError

from .settings import ServiceSettings
from .waiting import UnavailableError

Topic = Literal[
    "packets",
    "detections",
    "tracks",
    "described",
    "finished",
    "passages",
    "dead-letters",
]
REPLAYED: tuple[Topic, ...] = ("tracks", "described", "finished")
"""Detection and tracking have gone on, and would drop a message from their past. So
their dead letters, which are kept for a week, hold no video and no crops."""
KAFKA = "Kafka"
_HOUR_S = 3600
_RETENTION_S: dict[Topic, int] = {
    "detections": 6 * _HOUR_S,
    "tracks": 24 * _HOUR_S,
    "described": 24 * _HOUR_S,
    "finished": 24 * _HOUR_S,
    "passages": 24 * _HOUR_S,
    "dead-letters": 7 * 24 * _HOUR_S,
}


def topic_name(settings: ServiceSettings, topic: str) -> str:
    return f"{settings.prefix}.{topic}"


def client_options(settings: ServiceSettings) -> dict[str, Any]:
    files = {
        "ssl_cafile": settings.kafka_ca_file,
        "ssl_certfile": settings.kafka_cert_file,
        "ssl_keyfile": settings.kafka_key_file,
    }
    options: dict[str, Any] = {
        "bootstrap_servers": [each.strip() for each in settings.kafka.split(",")],
        "security_protocol": settings.kafka_security,
        "bootstrap_timeout_ms": 3000,
        "reconnect_backoff_max_ms": 2000,
        **{name: str(path) for name, path in files.items() if path},
    }
    if "SASL" in settings.kafka_security and settings.kafka_password:
        options["sasl_mechanism"] = settings.kafka_mechanism
        options["sasl_plain_username"] = settings.kafka_username
        options["sasl_plain_password"] = settings.kafka_password.get_secret_value()
    return options


class _Refusals(logging.Handler):
    """Why the client could not connect: it logs a wrong password or certificate, and
    raises only that its time ran out."""

    def __init__(self) -> None:
        super().__init__()
        self.latest: Exception | None = None

    def emit(self, record: logging.LogRecord) -> None:
        for each in record.args or ():
            if isinstance(each, Exception) and not isinstance(each, KafkaTimeoutError):
                self.latest = each


_refusals, _connections = _Refusals(), logging.getLogger("kafka.net.manager")
_connections.addHandler(_refusals)
_connections.setLevel(logging.WARNING)
_connections.propagate = False


@contextmanager
def reaching_kafka(settings: ServiceSettings) -> Iterator[None]:
    try:
        yield
    except (KafkaError, OSError) as error:
        cause = ("bootstrap" in str(error) and _refusals.latest) or error
        raise UnavailableError(f"{settings.kafka}: {cause}") from error


def open_consumer(settings: ServiceSettings, group: str | None) -> Any:
    with reaching_kafka(settings):
        return KafkaConsumer(
            group_id=group and topic_name(settings, group),
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            allow_auto_create_topics=False,
            metrics_enabled=False,
            max_poll_records=100,
            fetch_max_bytes=16_000_000,
            fetch_max_wait_ms=settings.kafka_fetch_wait_ms,
            session_timeout_ms=round(1000 * settings.kafka_session_s),
            heartbeat_interval_ms=round(1000 * settings.kafka_session_s / 6),
            max_poll_interval_ms=round(1000 * settings.kafka_poll_interval_s),
            **client_options(settings),
        )


def make_topics(settings: ServiceSettings) -> None:
    """One that exists is left as its operator set it."""
    retentions_s = _RETENTION_S | {"packets": settings.video_retention_s}
    with (
        reaching_kafka(settings),
        KafkaAdminClient(**client_options(settings)) as admin,
    ):
        present = set(admin.list_topics())
        for topic, retention_s in retentions_s.items():
            if (name := topic_name(settings, topic)) in present:
                continue
            layout = {
                "num_partitions": settings.kafka_partitions,
                "replication_factor": settings.kafka_replicas,
                "configs": {
                    "retention.ms": str(1000 * retention_s),
                    # Kafka deletes only closed segments, by default one a week.
                    "segment.ms": str(250 * retention_s),
                    "min.insync.replicas": str(min(2, settings.kafka_replicas)),
                },
            }
            with suppress(TopicAlreadyExistsError):
                admin.create_topics({name: layout})
