"""Each drill breaks a cluster that is reading files with the bundled models. Its store
must then equal that of an undisturbed run: coverage, passages, paths and pictures."""

import signal
import sys
from contextlib import ExitStack, contextmanager

import pytest
import redis
from roadsight_services.common.settings import SERVICE_NAMES, ServiceSettings

from deploy.local.s3 import S3
from deploy.local.servers import broker
from tests.cluster.city import PASSWORD, City, metric, wait_for
from tests.deploy.backup import restored_copy
from tests.drills.drill import PARTITIONS, PATIENCE_S, Drill, paused

PACED = sys.executable, "-m", "tests.drills.paced"
STAGES = "detection", "tracking", "attributes", "axles", "reid"


@pytest.fixture(scope="module")
def cluster_on(tmp_path_factory, valkey, postgres, triton):
    @contextmanager
    def started(kafka, store=None):
        folder = tmp_path_factory.mktemp("city")
        (folder / "site.yaml").write_text("models: {input_width: 320}")
        settings = {
            "config": folder / "site.yaml",
            "triton": triton.address,
            "kafka_partitions": PARTITIONS,
            "lease_s": ServiceSettings.model_fields["lease_s"].default,
        }
        servers = kafka, valkey.url, store or postgres.new_database()
        with City(folder, *servers, PACED, **settings) as city:
            yield city.start()

    return started


@pytest.fixture(scope="module")
def city(cluster_on, tmp_path_factory):
    folder = tmp_path_factory.mktemp("broker")
    with broker(folder) as kafka, cluster_on(kafka.address) as made:
        yield made


@pytest.fixture(scope="module")
def undisturbed(city, cameras):
    stored, _ = Drill(city, cameras).begin().finish()
    assert all(len(passages) >= 10 for _, passages in stored)
    return stored


@pytest.fixture
def drilling(city, cameras, undisturbed, record_property):
    """The fault goes inside, and has been mended at the end."""

    @contextmanager
    def run(city=city):
        for replica in city.replicas.values():
            replica.wait_until()
        drill = Drill(city, cameras).begin()
        yield drill
        drill.mended()
        stored, seconds = drill.finish()
        assert stored == undisturbed
        assert drill.city.messages("dead-letters") == []
        count = sum(len(passages) for _, passages in stored)
        record_property("result", f"{count} passages, none lost or doubled")
        record_property("caught_up_s", seconds)

    return run


@pytest.fixture
def add_replicas(city):
    added = []

    def add(*names):
        spares = {name: city.replica(name) for name in names}
        added.extend(spares.values())
        for name, spare in spares.items():
            spare.wait_until()
            if name in STAGES:
                wait_until_holding(spare, 1)
                wait_until_holding(city.replicas[name], 1)
        return spares.values()

    yield add
    for spare in added:
        spare.stop()


def wait_until_holding(replica, partitions):
    wait_for(lambda: metric(replica, "roadsight_partitions") == partitions, PATIENCE_S)


def wait_until_missed(city, server):
    wait_for(
        lambda: any(
            metric(replica, "roadsight_waiting", server=server)
            for replica in city.replicas.values()
        )
    )


@pytest.mark.parametrize("name", SERVICE_NAMES)
def test_kill(city, drilling, name):
    with drilling():
        city.replicas[name].stop(signal.SIGKILL)
        city.launch(name)


@pytest.mark.parametrize("name", ["ingest", "detection", "tracking"])
def test_pause_past_its_lease(city, drilling, add_replicas, name):
    """It wakes with stale state, once its successor has gone on with its camera."""
    add_replicas(name)
    with drilling() as drill, paused(city.replicas[name]):
        drill.wait_until_all_move_on()


def test_scale_up(city, drilling, add_replicas):
    # Else the footage would be over before the new replicas had started.
    with drilling(), paused(city.replicas["ingest"]):
        add_replicas(*STAGES)


def test_scale_down(drilling, add_replicas):
    spares = add_replicas("ingest", *STAGES)
    with drilling():
        for spare in spares:
            spare.process.terminate()
    assert {spare.process.wait(60) for spare in spares} == {0}


def test_restart_postgres(city, drilling, postgres):
    with drilling():
        postgres.stop(signal.SIGQUIT)  # As in a crash: it recovers from its log.
        wait_until_missed(city, "Postgres")
        postgres.start()


def test_restart_triton(city, drilling, triton):
    with drilling():
        triton.stop(signal.SIGKILL)
        wait_until_missed(city, "Triton")
        triton.launch()


def test_empty_redis(drilling, valkey):
    with drilling(), redis.Redis.from_url(valkey.url) as client:
        client.flushall()


def test_empty_redis_and_kill_its_readers(city, drilling, valkey):
    readers = "ingest", "detection", "tracking"
    with drilling():
        for name in readers:
            city.replicas[name].stop(signal.SIGKILL)
        valkey.stop(signal.SIGKILL)
        valkey.launch()
        city.launch(*readers)


def test_restore_a_backup(city, cluster_on, drilling, postgres, tmp_path):
    """One that was taken midway, onto the same Kafka and Redis under a new prefix."""
    with ExitStack() as stack, drilling() as drill:
        with paused(city.replicas["reid"]):
            store = restored_copy(city.store, postgres, tmp_path)
        for name in city.cameras():
            city.remove(name)
        drill.city = stack.enter_context(cluster_on(city.settings.kafka, store))


def test_restart_broker(cluster_on, drilling, tmp_path):
    """Tansu keeps its log, as Kafka does, only when it is given a bucket."""
    with (
        S3(tmp_path, PASSWORD) as s3,
        broker(tmp_path, s3=s3) as kafka,
        cluster_on(kafka.address) as city,
        drilling(city),
    ):
        kafka.stop(signal.SIGKILL)
        wait_until_missed(city, "Kafka")
        kafka.launch()
