"""One partition's work, always in this order: process, outputs acknowledged, state
saved with its offset, and only then is that offset safe to commit."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any, Protocol

from prometheus_client import Counter, Histogram

from ..v1.topics_pb2 import DeadLetter
from .broker import REPLAYED, Topic
from .parts import Joiner
from .publishing import Publisher
from .service import Service
from .waiting import Stopped

log = logging.getLogger(__name__)

EARLIEST = -1
PROCESSED = Histogram("roadsight_message_seconds", "Processing one message")
AGE = Histogram(
    "roadsight_message_age_seconds",
    "From a message's being sent to its being processed",
    buckets=(0.05, 0.1, 0.25, 0.5, 1, 2, 5, 15, 60, 600),
)
DEAD_LETTERS = Counter("roadsight_dead_letters", "Messages that were set aside")
EXPIRED = Counter(
    "roadsight_expired_messages", "Deleted by Kafka before they were read"
)
_IDLE_SAVE_S = 5.0
"""So that a Redis that was emptied is filled again, and Postgres gets its last copy."""
_QUEUE_BYTES = 4_000_000
_QUEUE_RECORDS = 500


@dataclass(frozen=True, slots=True)
class Route:
    source: Topic
    target: Topic
    save_every_s: float = 0


class Stage(Protocol):
    """One partition's share of a stage."""

    start: int | None
    """Where it must begin to read, or None for the group's committed offset."""
    seen: int
    """Below this offset it is replaying."""

    def take(self, key: bytes, value: bytes, offset: int) -> Iterable[bytes]:
        """The outputs of a message. What it raises makes that a dead letter."""

    def save(self, position: int) -> int | None:
        """All outputs from below `position` are acknowledged. Returns the offset that
        is safe to commit, or None if it could not save."""

    def close(self) -> None: ...


class Stateless:
    start: int | None = None
    seen = 0

    def __init__(self, process: Callable[[bytes], Iterable[bytes]]) -> None:
        self._process = process

    def take(self, key: bytes, value: bytes, offset: int) -> Iterable[bytes]:
        return self._process(value)

    def save(self, position: int) -> int:
        return position

    def close(self) -> None:
        """It holds nothing."""


class Superseded(BaseException):
    """Another replica has taken the partition over."""


class Worker(Thread):
    def __init__(
        self,
        service: Service,
        publisher: Publisher,
        route: Route,
        partition: int,
        restore: Callable[[], Stage],
    ) -> None:
        super().__init__(name=f"partition-{partition}", daemon=True)
        self._service = service
        self._publisher = publisher
        self._route = route
        self._partition = partition
        self._restore = restore
        self._queue: SimpleQueue[Any] = SimpleQueue()
        self._joiner = Joiner()
        self._retired = False
        self._added_bytes = self._taken_bytes = 0
        self.restored = Event()
        self.wanted: int | None = None
        """The offset of the next record to add."""
        self.position: int | None = None
        """That of the next to process."""
        self.safe: int | None = None
        self.start()

    @property
    def is_full(self) -> bool:
        waiting_bytes = self._added_bytes - self._taken_bytes
        return waiting_bytes >= _QUEUE_BYTES or self._queue.qsize() >= _QUEUE_RECORDS

    def add(self, records: Sequence[Any]) -> None:
        for record in records:
            if self.wanted not in (None, EARLIEST):
                self._note_expired(record.offset - self.wanted)
            self._added_bytes += len(record.value or b"")
            self.wanted = record.offset + 1
            self._queue.put(record)

    def retire(self) -> None:
        """It finishes the message in hand, and saves."""
        self._retired = True
        self._queue.put(None)

    def run(self) -> None:
        try:
            with closing(self._restore()) as stage:
                self.wanted = stage.start
                self.restored.set()
                self._work(stage)
        except Stopped:
            return
        except Superseded:
            log.info("partition %d has been taken over", self._partition)
        except Exception:
            log.exception("partition %d starts again", self._partition)
        # If it is still ours, the loop makes a new worker: not at once, for ever.
        if not self._retired:
            self._service.stop.wait(2)

    def _work(self, stage: Stage) -> None:
        due_at = time.monotonic()
        while not self._retired:
            try:
                record = self._queue.get(timeout=max(due_at - time.monotonic(), 0))
            except Empty:
                record = None
            if record is not None:
                self._take(stage, record)
                due_at = min(due_at, time.monotonic() + self._route.save_every_s)
            if time.monotonic() >= due_at:
                self._save(stage)
                due_at = time.monotonic() + _IDLE_SAVE_S
        self._save(stage)

    def _save(self, stage: Stage) -> None:
        if self.position is not None:
            safe = stage.save(self._joiner.settled_before(self.position))
            self.safe = self.safe if safe is None else safe

    def _note_expired(self, count: int) -> None:
        if count > 0:
            EXPIRED.inc(count)
            log.error(
                "%s, partition %d: Kafka deleted %d messages before they were read",
                self._route.source,
                self._partition,
                count,
            )

    def _take(self, stage: Stage, record: Any) -> None:
        key, value, outputs = record.key or b"", record.value or b"", []
        self._taken_bytes += len(value)
        try:
            if whole := self._joiner.add(record):
                offset, value = whole
                with PROCESSED.time():
                    for output in stage.take(key, value, offset):
                        outputs.append(output)
        except Exception as error:
            if record.offset >= stage.seen:
                self._set_aside(record, value, error)
        for output in outputs:
            self._publisher.publish(self._route.target, key, output)
        self.position = record.offset + 1
        AGE.observe(time.time() - record.timestamp / 1000)

    def _set_aside(self, record: Any, value: bytes, error: Exception) -> None:
        source = self._route.source
        place = f"{source}, partition {self._partition}, offset {record.offset}"
        log.error("a dead letter from %s", place, exc_info=error)
        letter = DeadLetter(
            service=self._service.name,
            topic=source,
            partition=self._partition,
            offset=record.offset,
            key=record.key,
            value=value if source in REPLAYED else None,
            reason=self._service.scrub(f"{type(error).__name__}: {error}")[:1000],
            failed_at=datetime.now(UTC),
        )
        self._publisher.publish(
            "dead-letters", record.key or b"", letter.SerializeToString()
        )
        DEAD_LETTERS.inc()
