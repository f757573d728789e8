"""Nothing lost, nothing twice: replicas die while several cameras share a partition."""

import json
import signal
from collections import Counter

import pytest
import redis

from roadsight import Site, analyze, open_store
from tests.cluster.city import metric, wait_for
from tests.cluster.comparing import contents
from tests.footage import BLUE, GREEN, MIDDLE_LINE, Car, clip

pytestmark = pytest.mark.usefixtures("paint_detector")
DURATION_S = 60
TRAFFIC = [
    Car(0, GREEN, 0.14, 0),
    *(Car(time_s) for time_s in range(2, DURATION_S, 5)),
    *(Car(time_s, BLUE, 0.85, -0.3) for time_s in range(4, DURATION_S, 7)),
]
SLOW = {"PAINT_DELAY_S": "0.01"}


@pytest.fixture(scope="module")
def city(new_city):
    with new_city(kafka_partitions=1, copy_every_s=3, resend_after_s=15) as made:
        yield made.start(**SLOW)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return clip(tmp_path_factory.mktemp("video") / "a.mp4", TRAFFIC, DURATION_S)


def put_cameras(city, video, *names):
    cameras = [
        {"id": name, "source": str(video), "lines": [MIDDLE_LINE]} for name in names
    ]
    for camera in cameras:
        city.put(camera)
    return cameras


def wait_until_analysed_to(city, camera, time_s, midway=True):
    with open_store(city.store) as store:
        wait_for(
            lambda: any(each.duration_s >= time_s for each in store.recordings(camera))
        )
        ended = store.recordings(camera)[0].complete
    assert not (midway and ended), "it ended before the fault"


def assert_as_one_process(city, cameras, folder):
    names = [camera["id"] for camera in cameras]
    analyze(out=folder, config=Site(cameras=cameras))
    city.wait_until_stored(*names)
    for name in names:
        expected = contents(folder, name)
        assert len(expected[1]) == len(TRAFFIC)
        assert contents(city.store, name) == expected


def test_every_replica_is_killed_and_the_passages_are_those_of_one_process(
    city, video, tmp_path
):
    cameras = put_cameras(city, video, "a", "b", "c")
    for time_s, names in (
        (5, ("detection", "attributes", "reid")),
        (20, ("ingest", "tracking", "axles", "gateway")),
    ):
        wait_until_analysed_to(city, "a", time_s)
        for name in names:
            city.replicas[name].stop(signal.SIGKILL)
        city.start(*names, **SLOW)
    assert_as_one_process(city, cameras, tmp_path)
    assert city.messages("dead-letters") == []
    assert_all_published_and_repeats_are_equal(city)


def assert_all_published_and_repeats_are_equal(city):
    with open_store(city.store) as store:
        stored = {each.id: each.as_json() for each in store.passages()}

    def published():
        rows = list(map(json.loads, city.messages("passages")))
        return {row["id"]: row for row in rows if row["final"]} == stored and rows

    texts = {json.dumps(row) for row in wait_for(published)}
    versions = Counter((row["id"], row["revision"]) for row in map(json.loads, texts))
    assert max(versions.values()) == 1


def test_losing_redis_with_its_readers_costs_a_replay_and_no_data(
    city, video, valkey, tmp_path
):
    cameras = put_cameras(city, video, "d", "e")
    wait_until_analysed_to(city, "d", 20)
    for name in ("detection", "tracking"):
        city.replicas[name].stop(signal.SIGKILL)
    redis.Redis.from_url(valkey.url).flushall()
    city.start("detection", "tracking", **SLOW)
    assert_as_one_process(city, cameras, tmp_path)


def test_replica_that_wakes_after_its_successor_began_does_no_harm(
    city, video, tmp_path
):
    spares = [city.replica(name, **SLOW) for name in ("detection", "tracking")]
    for spare in spares:
        spare.wait_until()
    cameras = put_cameras(city, video, "f", "g")
    wait_until_analysed_to(city, "f", 5)
    everyone = [*spares, city.replicas["detection"], city.replicas["tracking"]]
    owners = [each for each in everyone if metric(each, "roadsight_partitions")]
    assert len(owners) == 2
    for owner in owners:
        owner.process.send_signal(signal.SIGSTOP)
    try:
        wait_until_analysed_to(city, "f", 30, midway=False)
    finally:
        for owner in owners:
            owner.process.send_signal(signal.SIGCONT)
    assert_as_one_process(city, cameras, tmp_path)


def test_every_service_stops_cleanly_on_sigterm(city):
    for replica in city.replicas.values():
        replica.process.terminate()
    for replica in city.replicas.values():
        assert replica.process.wait(30) == 0
        assert (
            json.loads(replica.log.read_text().splitlines()[-1])["message"] == "stopped"
        )
