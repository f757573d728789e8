"""A partition's worker, given records by hand."""

from threading import Event
from types import SimpleNamespace

from prometheus_client import REGISTRY
from roadsight_services.common.parts import split
from roadsight_services.common.working import Route, Stateless, Worker

from tests.cluster.city import wait_for


def record(offset, value=b".", headers=(), sent_s=0):
    return SimpleNamespace(
        offset=offset,
        key=b"gate",
        value=value,
        headers=headers,
        timestamp=1000 * sent_s,
    )


def work(records, publish=lambda *_: None):
    service = SimpleNamespace(name="axles", stop=Event(), scrub=str)
    publisher, route = SimpleNamespace(publish=publish), Route("described", "finished")
    worker = Worker(
        service, publisher, route, 0, lambda: Stateless(lambda each: [each])
    )
    worker.restored.wait()
    worker.add(records)
    return worker


def finish(worker):
    wait_for(lambda: worker.position == worker.wanted)
    worker.retire()
    worker.join()
    return worker.safe


def test_offset_is_not_safe_until_its_outputs_are_acknowledged():
    sent, acknowledged = Event(), Event()

    def publish(_topic, _key, value):
        if value == b"second":
            sent.set()
            acknowledged.wait()

    worker = work([record(0), record(1, b"second")], publish)
    assert sent.wait(60)
    assert worker.safe == 1
    acknowledged.set()
    assert finish(worker) == 2


def test_parts_of_two_senders_are_joined_and_an_unfinished_one_holds_the_offset():
    one, other, lost = (list(split(each, 2)) for each in (b"abcd", b"wxyz", b"1234"))
    parts, sent = [one[0], other[0], lost[0], other[1], one[1]], []
    records = [record(offset, *part) for offset, part in enumerate(parts)]
    assert finish(work(records, lambda *message: sent.append(message[2]))) == 2
    assert sent == [b"wxyz", b"abcd"]
    assert finish(work([*records, record(5, sent_s=200)])) == 6


def test_messages_that_kafka_deleted_unread_are_counted_and_logged(caplog):
    before = REGISTRY.get_sample_value("roadsight_expired_messages_total")
    finish(work([record(7), record(8), record(20)]))
    assert REGISTRY.get_sample_value("roadsight_expired_messages_total") == before + 11
    assert "deleted 11 messages" in caplog.text
