"""Sends messages, and returns only once the broker has them."""

from functools import partial
from threading import Lock
from typing import Any

from kafka import KafkaProducer
from kafka.errors import KafkaError, KafkaTimeoutError, RetriableError
from prometheus_client import Counter

from .broker import (
    KAFKA,
    Topic,
    client_options,
    make_topics,
    reaching_kafka,
    topic_name,
)
from .parts import split
from .settings import ServiceSettings
from .waiting import Waiting, patiently

SENT = Counter("roadsight_sent_messages", "Acknowledged by Kafka", ["topic"])
SENT_BYTES = Counter("roadsight_sent_bytes", "Acknowledged by Kafka", ["topic"])
_ACKNOWLEDGED_WITHIN_S = 10


class Publisher:
    """Each caller has one message on its way at most, which bounds the buffer and keeps
    a later message from passing one that failed. May be called from many threads."""

    def __init__(self, settings: ServiceSettings, waiting: Waiting | None) -> None:
        self._settings = settings
        self._waiting = waiting
        self._connecting = Lock()
        self._producer = patiently(waiting, KAFKA, self._connect)

    def publish(self, topic: Topic, key: bytes, value: bytes) -> None:
        """A refusal, even for its size, is waited out and reported: never dropped."""
        patiently(self._waiting, KAFKA, partial(self._send, topic, key, value))
        SENT.labels(topic).inc()
        SENT_BYTES.labels(topic).inc(len(value))

    def close(self) -> None:
        if producer := self._producer:
            producer.close(timeout=1)

    def _connect(self) -> Any:
        make_topics(self._settings)
        with reaching_kafka(self._settings):
            return KafkaProducer(
                acks="all",
                allow_auto_create_topics=False,
                metrics_enabled=False,
                max_block_ms=3000,
                request_timeout_ms=500 * _ACKNOWLEDGED_WITHIN_S,
                delivery_timeout_ms=1000 * _ACKNOWLEDGED_WITHIN_S,
                **client_options(self._settings),
            )

    def _send(self, topic: Topic, key: bytes, value: bytes) -> None:
        name = topic_name(self._settings, topic)
        # The public topic's readers know nothing of parts.
        limit = len(value) if topic == "passages" else self._settings.kafka_part_bytes
        with self._connecting:
            producer = self._producer = self._producer or self._connect()
        with reaching_kafka(self._settings):
            for part, headers in split(value, limit):
                sent = producer.send(name, part, key, headers)
                try:
                    sent.get(timeout=_ACKNOWLEDGED_WITHIN_S + 1)
                except KafkaError as error:
                    if not isinstance(error, RetriableError | KafkaTimeoutError):
                        self._abandon(producer)
                    raise

    def _abandon(self, producer: Any) -> None:
        """After one refusal, such as for a size or a right, an idempotent producer
        fails every send, even once the cause is mended."""
        with self._connecting:
            if self._producer is producer:
                self._producer = None
                producer.close(timeout=1)
