"""The one loop of every stage: it reads a topic and hands each partition to a worker.

It never does a stage's work itself, so that however slow that is, it polls in time and
keeps its place in the group.
"""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from kafka import ConsumerRebalanceListener, OffsetAndMetadata
from kafka.errors import KafkaError
from prometheus_client import Counter, Gauge

from .broker import KAFKA, open_consumer, topic_name
from .publishing import Publisher
from .service import Service
from .working import EARLIEST, Route, Stage, Worker

log = logging.getLogger(__name__)

LAG = Gauge("roadsight_lag_messages", "Sent to this replica and not yet processed")
PARTITIONS = Gauge("roadsight_partitions", "Assigned to this replica")
REBALANCES = Counter("roadsight_rebalances", "Assignments that the group made")
_POLL_MS, _PAUSED_POLL_MS = 500, 100
"""A record ends the wait. A worker that has room again does not."""
_COMMIT_EVERY_S = 1.0
_STOP_WITHIN_S = 15.0


def consume(service: Service, route: Route, stage_for: Callable[[int], Stage]) -> None:
    """Runs until the service's stop. `stage_for` is given a partition's number."""
    settings = service.settings
    with ExitStack() as stack:
        publisher = Publisher(settings, service.waiting)
        stack.callback(publisher.close)
        connect = partial(open_consumer, settings, service.name)
        consumer = service.waiting.until(KAFKA, connect)
        stack.callback(consumer.close, autocommit=False, timeout_ms=3000)

        def worker_for(number: int) -> Worker:
            return Worker(service, publisher, route, number, partial(stage_for, number))

        loop = _Loop(consumer, worker_for)
        consumer.subscribe([topic_name(settings, route.source)], listener=loop.listener)
        stack.callback(loop.finish)
        announced = False
        while not service.stop.is_set():
            try:
                loop.turn()
            except KafkaError as error:
                log.warning("reading from Kafka: %s", error)
                loop.distrust_positions()
                service.stop.wait(1)
            if loop.joined and not announced:
                announced = True
                service.started()


class _Listener(ConsumerRebalanceListener):  # type: ignore[misc]
    """Runs on the client's own thread, where nothing may block."""

    def __init__(self) -> None:
        self.assignments: list[set[Any]] = []

    def on_partitions_assigned(self, assigned: set[Any]) -> None:
        self.assignments.append(set(assigned))

    def on_partitions_revoked(self, revoked: set[Any]) -> None:
        """Most come straight back, and their workers go on."""

    def on_partitions_lost(self, lost: set[Any]) -> None:
        self.assignments.append(set())


class _Loop:
    def __init__(self, consumer: Any, worker_for: Callable[[int], Worker]) -> None:
        self._consumer = consumer
        self._worker_for = worker_for
        self._workers: dict[Any, Worker] = {}
        self._placed: set[Any] = set()
        """The partitions whose next record is the one that their worker expects."""
        self._committed_at = 0.0
        self._committed: dict[Any, int] = {}
        self.listener = _Listener()
        self.joined = False

    def turn(self) -> None:
        flowing = self.joined and not self._consumer.paused()
        batches = self._consumer.poll(_POLL_MS if flowing else _PAUSED_POLL_MS)
        while self.listener.assignments:
            self._reassign(self.listener.assignments.pop(0))
        for partition, worker in self._workers.items():
            if not worker.is_alive():
                self._workers[partition] = self._worker_for(partition.partition)
                self._placed.discard(partition)
        for partition in self._workers.keys() & self._consumer.assignment():
            try:
                self._feed(partition, batches.get(partition, []))
            except KeyError, ValueError:
                # A rebalance that outlasted the poll ends on the client's own thread.
                if partition in self._consumer.assignment():
                    raise
        if time.monotonic() - self._committed_at >= _COMMIT_EVERY_S:
            self._committed_at = time.monotonic()
            self._report_lag()
            if offsets := self._uncommitted():
                self._consumer.commit_async(offsets, self._on_commit)

    def distrust_positions(self) -> None:
        self._placed.clear()

    def finish(self) -> None:
        ends_at = time.monotonic() + _STOP_WITHIN_S
        for worker in self._workers.values():
            worker.retire()
        for worker in self._workers.values():
            worker.join(max(0, ends_at - time.monotonic()))
        # Without it, the last second's messages are processed again.
        with suppress(KafkaError):
            if offsets := self._uncommitted():
                self._consumer.commit(offsets, timeout_ms=3000)

    def _reassign(self, assigned: set[Any]) -> None:
        for partition in self._workers.keys() - assigned:
            self._workers.pop(partition).retire()
        for partition in assigned - self._workers.keys():
            self._workers[partition] = self._worker_for(partition.partition)
        self._placed.clear()
        self._committed.clear()
        self.joined = True
        REBALANCES.inc()
        PARTITIONS.set(len(assigned))
        log.info("partitions: %s", sorted(each.partition for each in assigned))

    def _feed(self, partition: Any, records: list[Any]) -> None:
        consumer, worker = self._consumer, self._workers[partition]
        if partition in self._placed:
            worker.add(records)
        elif worker.restored.is_set():
            if worker.wanted is None:
                committed = consumer.committed(partition, timeout_ms=5000)
                worker.wanted = EARLIEST if committed is None else committed
            if worker.wanted == EARLIEST:
                consumer.seek_to_beginning(partition)
            else:
                consumer.seek(partition, worker.wanted)
            self._placed.add(partition)
        if partition in self._placed and not worker.is_full:
            consumer.resume(partition)
        else:
            consumer.pause(partition)

    def _report_lag(self) -> None:
        LAG.set(
            sum(
                max(0, (self._consumer.highwater(partition) or 0) - worker.position)
                for partition in self._workers.keys() & self._consumer.assignment()
                if (worker := self._workers[partition]).position is not None
            )
        )

    def _uncommitted(self) -> dict[Any, Any]:
        return {
            partition: OffsetAndMetadata(worker.safe, "", -1)
            for partition, worker in self._workers.items()
            if worker.safe not in (None, self._committed.get(partition))
        }

    def _on_commit(self, offsets: dict[Any, Any], response: object) -> None:
        if not isinstance(response, Exception):
            self._committed.update({key: each.offset for key, each in offsets.items()})
