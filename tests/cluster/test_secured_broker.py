from contextlib import closing

import pytest
from roadsight_services.common.broker import make_topics
from roadsight_services.common.dead_letters import waiting_letters
from roadsight_services.common.publishing import Publisher
from roadsight_services.common.settings import ServiceSettings
from roadsight_services.common.waiting import UnavailableError
from roadsight_services.v1.topics_pb2 import DeadLetter

from deploy.local.servers import broker
from tests.cluster.city import PASSWORD
from tests.cluster.doorman import Doorman


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secured")
    with (
        closing(Doorman(folder, "city", PASSWORD)) as doorman,
        broker(folder, doorman.address) as server,
    ):
        doorman.open_to(server.port)
        yield {
            "kafka": doorman.address,
            "kafka_security": "SASL_SSL",
            "kafka_mechanism": "PLAIN",
            "kafka_username": "city",
            "kafka_password": PASSWORD,
            "kafka_ca_file": doorman.certificate,
            "kafka_partitions": 1,
            "kafka_fetch_wait_ms": 50,
        }


def test_message_goes_and_comes_back_over_tls_with_a_login(secured):
    settings, letter = ServiceSettings(**secured), DeadLetter(reason="a test")
    with closing(Publisher(settings, None)) as publisher:
        publisher.publish("dead-letters", b"gate", letter.SerializeToString())
    with waiting_letters(settings, take=False) as letters:
        assert list(letters) == [letter]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"kafka_password": "hunter2"}, "SaslAuthenticationFailed"),
        ({"kafka_ca_file": None}, "CERTIFICATE_VERIFY_FAILED"),
    ],
)
def test_wrong_password_or_unknown_certificate_is_named(secured, change, cause):
    with pytest.raises(UnavailableError, match=cause) as raised:
        make_topics(ServiceSettings(**secured | change))
    assert "hunter2" not in str(raised.value)
