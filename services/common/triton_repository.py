"""Writes the folder from which Triton loads the models."""

import json
import shutil
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import onnx
from google.protobuf import text_format
from tritonclient.grpc import model_config_pb2 as triton
from tritonclient.utils import np_to_triton_dtype

from roadsight.detection.detector import ModelSettings
from roadsight.errors import ModelError
from roadsight.inference import Model, Runtime, load_model
from roadsight.inference.model import model_id
from roadsight.pipeline.models import load_models

from .triton import METADATA_PARAMETER, served_name

MAX_BATCH = 16
_GATHER_US = 2000
"""How long a GPU waits for a batch to fill. A CPU gains nothing by waiting."""


@dataclass(frozen=True, slots=True)
class Serving:
    device: Literal["gpu", "cpu"]
    backend: Literal["onnxruntime", "python"]
    instances: int = 1

    @property
    def on_gpu(self) -> bool:
        return self.device == "gpu" and self.backend == "onnxruntime"


def graphs_of(settings: ModelSettings) -> list[Path]:
    """Every file that the services will ask Triton to run."""
    graphs: dict[Path, None] = {}

    def load(path: Path, runtime: Runtime) -> Model:
        graphs[path] = None
        return load_model(path, runtime)

    load_models(settings, load)
    return list(graphs)


def write_model(graph: Path, repository: Path, serving: Serving) -> Path:
    """Other models in the repository stay, for the replicas that still use them."""
    model = onnx.load(graph, load_external_data=False)
    folder = repository / served_name(model_id(graph))
    version = folder / "1"
    config = _config(model, folder.name, serving)
    version.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(graph, version / "model.onnx")
    for name in _weight_files(model):
        shutil.copyfile(graph.parent / name, version / name)
    if serving.backend == "python":
        (version / "model.py").write_bytes(
            (files(__package__) / "triton_model.py").read_bytes()
        )
    (folder / "config.pbtxt").write_text(text_format.MessageToString(config))
    return folder


def _config(model: onnx.ModelProto, name: str, serving: Serving) -> Any:
    weights = {each.name for each in model.graph.initializer}
    inputs = [each for each in model.graph.input if each.name not in weights]
    ports = [_port(each, name) for each in (*inputs, *model.graph.output)]
    batched = all(len(port["dims"]) > 1 and port["dims"][0] < 0 for port in ports)
    if batched:
        ports = [port | {"dims": port["dims"][1:]} for port in ports]
    metadata = json.dumps({each.key: each.value for each in model.metadata_props})
    gathering = {"max_queue_delay_microseconds": _GATHER_US * serving.on_gpu}
    return triton.ModelConfig(
        name=name,
        backend=serving.backend,
        max_batch_size=MAX_BATCH * batched,
        input=ports[: len(inputs)],
        output=ports[len(inputs) :],
        dynamic_batching=gathering if batched else None,
        instance_group=[
            {
                "kind": "KIND_GPU" if serving.on_gpu else "KIND_CPU",
                "count": serving.instances,
            }
        ],
        parameters={METADATA_PARAMETER: {"string_value": metadata}},
    )


def _port(value: onnx.ValueInfoProto, model: str) -> dict[str, Any]:
    tensor = value.type.tensor_type
    if not tensor.shape.dim:
        raise ModelError(
            f"{model}: Triton needs the graph to state the shape of {value.name}"
        )
    dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    return {
        "name": value.name,
        "data_type": f"TYPE_{np_to_triton_dtype(dtype)}",
        "dims": [side.dim_value or -1 for side in tensor.shape.dim],
    }


def _weight_files(model: onnx.ModelProto) -> set[str]:
    return {
        entry.value
        for tensor in model.graph.initializer
        for entry in tensor.external_data
        if entry.key == "location"
    }
