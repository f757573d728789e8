"""Reads the dead letters, and sends them back."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from google.protobuf.message import DecodeError
from kafka import OffsetAndMetadata, TopicPartition

from roadsight.errors import InputError

from ..v1.topics_pb2 import DeadLetter
from .broker import REPLAYED, open_consumer, reaching_kafka, topic_name
from .parts import Joiner
from .publishing import Publisher
from .settings import ServiceSettings


@contextmanager
def waiting_letters(
    settings: ServiceSettings, take: bool
) -> Iterator[Iterator[DeadLetter]]:
    """Those up to the present. With `take`, they are not given again after this."""
    topic = topic_name(settings, "dead-letters")
    with (
        reaching_kafka(settings),
        closing(open_consumer(settings, "replay")) as consumer,
    ):
        numbers = consumer.partitions_for_topic(topic) or ()
        partitions = [TopicPartition(topic, number) for number in numbers]
        ends = consumer.end_offsets(partitions) if partitions else {}
        yield (letter for each in ends.items() for letter in _read(consumer, *each))
        if take and ends:
            consumer.assign(partitions)
            consumer.commit(
                {key: OffsetAndMetadata(end, "", -1) for key, end in ends.items()}
            )


def replay_letters(settings: ServiceSettings) -> tuple[int, int]:
    """Returns how many were sent back, and how many could not be."""
    replayed = passed_over = 0
    with (
        closing(Publisher(settings, None)) as publisher,
        waiting_letters(settings, take=True) as letters,
    ):
        for letter in letters:
            if letter.topic in REPLAYED:
                publisher.publish(letter.topic, letter.key, letter.value)
                replayed += 1
            else:
                passed_over += 1
    return replayed, passed_over


def _read(consumer: Any, partition: Any, end: int) -> Iterator[DeadLetter]:
    joiner = Joiner()
    consumer.assign([partition])
    while consumer.position(partition) < end:
        for record in consumer.poll(500).get(partition, ()):
            # What is on this topic and is no letter has nowhere further to go.
            with suppress(DecodeError, InputError):
                if record.offset < end and (whole := joiner.add(record)):
                    yield DeadLetter.FromString(whole[1])
