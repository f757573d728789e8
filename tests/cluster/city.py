"""Real servers, and services on them that a test can start, stop and kill."""

import json
import os
import secrets
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, closing
from functools import cached_property

import grpc
from google.protobuf.message_factory import GetMessageClass
from kafka import TopicPartition
from prometheus_client.parser import text_string_to_metric_families
from roadsight_services.common.apis import APIS
from roadsight_services.common.broker import open_consumer, topic_name
from roadsight_services.common.calls import paths_of
from roadsight_services.common.parts import Joiner
from roadsight_services.common.publishing import Publisher
from roadsight_services.common.settings import SERVICE_NAMES, ServiceSettings
from roadsight_services.v1.ingest_pb2 import (
    ListCamerasRequest,
    PutCameraRequest,
    RemoveCameraRequest,
)
from roadsight_services.v1.ingest_pb2_grpc import IngestServiceStub

from deploy.local.programs import HOST, free_ports, stop_all
from deploy.local.replicas import COMMAND, FOR_TANSU, Replica
from roadsight import Keys, open_store

PASSWORD = "s3cret-Passw0rd"
PAINTED = (sys.executable, "-m", "tests.cluster.painted")
_PATIENT = {"timeout": 60, "wait_for_ready": True}


def wait_for(condition, timeout_s=120):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.2)
    return result


def signed(key):
    return [("authorization", f"Bearer {key}")]


def metrics_of(replica):
    address = f"http://{HOST}:{replica.metrics_port}/metrics"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(address, timeout=10) as reply:
        return reply.read().decode()


def metric(replica, name, **labels):
    return sum(
        sample.value
        for family in text_string_to_metric_families(metrics_of(replica))
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )


class City(ExitStack):
    """Has topics, keys and a database of its own on the servers that it is given."""

    def __init__(self, folder, kafka, redis, store, command=PAINTED, **settings):
        super().__init__()
        self.folder, self.store, self._command = folder, store, command
        numbers = iter(free_ports(2 * len(SERVICE_NAMES) + 1))
        self._ports = {name: (next(numbers), next(numbers)) for name in SERVICE_NAMES}
        settings = {
            "kafka": kafka,
            "redis": redis,
            "store": store,
            "prefix": f"test-{secrets.token_hex(4)}",
            "kafka_partitions": 2,
            "lease_s": 4,
            **{
                f"{name}_address": f"{HOST}:{port}"
                for name, (port, _) in self._ports.items()
            },
        } | settings
        self.settings = ServiceSettings(**settings, kafka_fetch_wait_ms=50)
        self.variables = FOR_TANSU | {"OMP_NUM_THREADS": "1"}
        self.variables |= {
            f"ROADSIGHT_{name.upper()}": str(value) for name, value in settings.items()
        }
        self.variables["ROADSIGHT_HTTP_PORT"] = str(next(numbers))
        self.replicas, self._launched = {}, []
        self.callback(stop_all, self._launched)
        self.ingest = IngestServiceStub(
            self.enter_context(grpc.insecure_channel(self.settings.ingest_address))
        )
        self.gateway = self.enter_context(
            grpc.insecure_channel(self.settings.gateway_address)
        )

    def replica(self, name, ports=None, **variables):
        """Launched, and not yet ready."""
        variables = self.variables | variables
        replica = Replica(
            name, self.folder, ports or free_ports(2), variables, self._command
        )
        self._launched.append(replica)
        return replica.launch()

    def launch(self, *names, **variables):
        for name in names:
            self.replicas[name] = self.replica(name, self._ports[name], **variables)

    def start(self, *names, **variables):
        names = names or SERVICE_NAMES
        self.launch(*names, **variables)
        for name in names:
            self.replicas[name].wait_until()
        return self

    def command(self, *arguments):
        variables = os.environ | self.variables
        return subprocess.run(
            [*COMMAND, *map(str, arguments)],
            env=variables,
            capture_output=True,
            text=True,
        )

    @cached_property
    def key(self):
        open_store(self.store, create=True).close()
        return Keys(self.store).create("tests", "admin")

    def call(self, request):
        """Through the gateway, to the method that takes this kind of request."""
        [(path, method)] = (
            pair
            for api in APIS.values()
            for pair in zip(paths_of(api), api.methods, strict=True)
            if pair[1].input_type is request.DESCRIPTOR
        )
        reply = self.gateway.unary_unary(path)(
            request.SerializeToString(), metadata=signed(self.key), **_PATIENT
        )
        return GetMessageClass(method.output_type).FromString(reply)

    def put(self, camera):
        request = PutCameraRequest(settings=json.dumps(camera, default=str))
        return self.ingest.PutCamera(request, **_PATIENT)

    def remove(self, camera_id):
        self.ingest.RemoveCamera(RemoveCameraRequest(id=camera_id), **_PATIENT)

    def cameras(self):
        reply = self.ingest.ListCameras(ListCamerasRequest(), **_PATIENT)
        return {each.id: each for each in reply.cameras}

    def wait_until_stored(self, *cameras, timeout_s=120):
        with open_store(self.store) as store:
            wait_for(
                lambda: (
                    {each.camera for each in store.recordings() if each.complete}
                    >= {*cameras}
                ),
                timeout_s,
            )

    def publish(self, topic, key, value):
        with closing(Publisher(self.settings, None)) as publisher:
            publisher.publish(topic, key, value)

    def messages(self, topic):
        """All that it holds, whole."""
        name, found = topic_name(self.settings, topic), []
        with closing(open_consumer(self.settings, None)) as consumer:
            partitions = [
                TopicPartition(name, each)
                for each in consumer.partitions_for_topic(name)
            ]
            for partition, end in consumer.end_offsets(partitions).items():
                joiner = Joiner()
                consumer.assign([partition])
                while consumer.position(partition) < end:
                    records = consumer.poll(500).get(partition, ())
                    found += [whole[1] for whole in map(joiner.add, records) if whole]
        return found

    def logs(self):
        return "".join(
            path.read_text()
            for name in SERVICE_NAMES
            for path in self.folder.glob(f"{name}-*.log")
        )
