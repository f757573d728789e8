"""A real Triton, and a cluster that is started before it and its other servers."""

import json
import signal
from contextlib import ExitStack

import grpc
import numpy as np
import onnx
import pytest
from google.protobuf import text_format
from roadsight_services.common.health import state_at
from roadsight_services.common.triton import triton_loader
from roadsight_services.common.triton_repository import Serving, graphs_of, write_model
from roadsight_services.v1.detection_pb2 import DetectRequest
from roadsight_services.v1.detection_pb2_grpc import DetectionServiceStub
from tritonclient.grpc import model_config_pb2

from deploy.local.servers import Postgres, Triton, Valkey, broker
from roadsight import Site, analyze
from roadsight.detection.detector import ModelSettings
from roadsight.errors import ModelError
from roadsight.inference import load_model
from tests.cluster.city import PASSWORD, City, metric, wait_for
from tests.cluster.comparing import paired_share
from tests.footage import BLUE, MIDDLE_LINE, Car, clip, picture, stored

ON_CPU = Serving("cpu", "python")
STAGES = ("ingest", "detection", "tracking", "attributes", "axles", "reid")


@pytest.fixture(scope="module")
def widening(tmp_path_factory):
    """A graph whose output is four times the size of its input."""
    path = tmp_path_factory.mktemp("graph") / "widening.onnx"
    text = """
        <ir_version: 8, opset_import: ["": 17]>
        widening (uint8[N, 1200, 1200] bytes) => (float[N, 1200, 1200] floats) {
            floats = Cast <to = 1> (bytes)
        }
    """
    onnx.save(onnx.parser.parse_model(text), path)
    return path


@pytest.fixture(scope="module")
def triton(tmp_path_factory, widening):
    """Not started."""
    folder = tmp_path_factory.mktemp("triton")
    for graph in (*graphs_of(ModelSettings()), widening):
        write_model(graph, folder / "models", ON_CPU)
    server = Triton(folder, folder / "models")
    yield server
    server.stop(signal.SIGKILL)


@pytest.fixture
def load(triton):
    if triton.process is None:
        triton.start()
    return triton_loader(triton.address, None)


def waits_for(replica, server):
    lines = map(json.loads, replica.log.read_text().splitlines())
    return any(f"waiting for {server}: " in line["message"] for line in lines)


@pytest.mark.usefixtures("paint_detector")
def test_services_wait_for_each_server_and_then_give_what_one_process_gives(
    triton, tmp_path
):
    postgres = Postgres(tmp_path, PASSWORD, fsync="off")
    valkey, kafka = Valkey(tmp_path, PASSWORD), broker(tmp_path)
    city = City(
        tmp_path, kafka.address, valkey.url, postgres.url(), triton=triton.address
    )
    with ExitStack() as servers, city:
        city.launch(*STAGES)
        detection = city.replicas["detection"]
        for name, server in (
            ("Triton", triton),
            ("Postgres", postgres),
            ("Redis", valkey),
            ("Kafka", kafka),
        ):
            detection.wait_until(lambda name=name: waits_for(detection, name))
            assert state_at(detection.address) == "waiting"
            assert metric(detection, "roadsight_waiting", server=name) == 1
            if server is triton:
                assert_calls_are_told_to_wait(detection)
                triton.start()
            else:
                servers.enter_context(server)
        video = clip(tmp_path / "a.mp4", [Car(1.5), Car(4, BLUE)], 6)
        camera = {"id": "gate", "source": str(video), "lines": [MIDDLE_LINE]}
        city.replicas["ingest"].wait_until()
        city.put(camera)
        analyze(out=tmp_path / "one", config=Site(cameras=[camera]))
        city.wait_until_stored("gate")
        expected = stored(tmp_path / "one")
        assert (len(expected), paired_share(expected, stored(city.store))) == (2, 1)
        for name in ("detection", "attributes"):
            assert metric(city.replicas[name], "roadsight_triton_seconds_count")
        wait_for(
            lambda: (
                {state_at(each.address) for each in city.replicas.values()} == {"ready"}
            )
        )
    assert PASSWORD not in city.logs()


def assert_calls_are_told_to_wait(detection):
    with (
        grpc.insecure_channel(detection.address) as channel,
        pytest.raises(grpc.RpcError) as caught,
    ):
        DetectionServiceStub(channel).Detect(DetectRequest())
    assert caught.value.code() == grpc.StatusCode.UNAVAILABLE
    assert "Triton" in caught.value.details()


def test_each_model_answers_as_in_one_process_alone_and_in_a_batch(load):
    for graph in graphs_of(ModelSettings()):
        served, local = load(graph, "auto"), load_model(graph)
        assert served.session.metadata == dict(local.session.metadata)
        height, width = (side or 256 for side in local.session.input_shape[1:3])
        pictures = [picture([Car(each)], 0, (width, height)) for each in (0, 0.5, 1)]
        for pixels, batched in zip(pictures, served.many(pictures), strict=True):
            alone, expected = served(pixels), local(pixels)
            assert batched.keys() == expected.keys()
            for name, output in batched.items():
                np.testing.assert_array_equal(output, alone[name])
                np.testing.assert_allclose(output, expected[name], 0.02, 0.02)


def test_reply_over_four_megabytes_arrives(load, widening):
    given = np.random.default_rng(0).integers(256, size=(1200, 1200), dtype=np.uint8)
    floats = load(widening, "auto")(given)["floats"]
    assert floats.nbytes > 4 * 2**20
    np.testing.assert_array_equal(floats, given)


def test_input_that_does_not_fit_is_an_error_and_no_outage(load, widening):
    with pytest.raises(ModelError, match="shape"):
        load(widening, "auto")(np.zeros((2, 2), np.uint8))


def test_repository_for_a_gpu_batches_every_bundled_model(tmp_path):
    for graph in graphs_of(ModelSettings()):
        folder = write_model(graph, tmp_path, Serving("gpu", "onnxruntime"))
        text = (folder / "config.pbtxt").read_text()
        config = text_format.Parse(text, model_config_pb2.ModelConfig())
        assert (config.backend, config.name) == ("onnxruntime", folder.name)
        assert config.max_batch_size > 1, graph
        assert config.dynamic_batching.max_queue_delay_microseconds
        assert "KIND_GPU" in text
        assert (folder / "1" / "model.onnx").read_bytes() == graph.read_bytes()
