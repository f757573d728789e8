"""What the servers' client libraries do that a service must get round."""

import uuid
from contextlib import closing
from threading import Event
from types import SimpleNamespace

import pytest
from kafka.errors import TopicAuthorizationFailedError
from roadsight_services.common.publishing import Publisher
from roadsight_services.common.servers import Database
from roadsight_services.common.settings import ServiceSettings
from roadsight_services.common.waiting import UnavailableError, Waiting

from roadsight import UsageError


def test_publisher_sends_again_once_a_refusal_is_mended(kafka):
    settings = ServiceSettings(kafka=kafka, prefix=uuid.uuid4().hex, kafka_partitions=1)
    with closing(Publisher(settings, None)) as publisher:
        publisher.publish("passages", b"gate", b"1")
        # What the client does on a broker's refusal, which the tests' own never gives.
        manager = publisher._producer._transaction_manager
        manager.transition_to_fatal_error(TopicAuthorizationFailedError())
        with pytest.raises(UnavailableError, match="TopicAuthorizationFailed"):
            publisher.publish("passages", b"gate", b"2")
        publisher.publish("passages", b"gate", b"2")


def test_password_with_an_at_sign_is_not_taken_for_a_host(postgres):
    place = postgres.new_database().rpartition("@")[2]
    settings = ServiceSettings(store=f"postgresql://me:s3@cret@{place}")
    service = SimpleNamespace(settings=settings, waiting=Waiting(Event(), print))
    with pytest.raises(UsageError, match="percent-encode") as refusal:
        Database(service)
    assert "cret" not in str(refusal.value)
