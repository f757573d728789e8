"""A model of Triton's Python back end, for a Triton that has no other.

It runs in Triton's own Python, which may be as old as 3.11 and has no roadsight.
"""

import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as backend

# Importing openvino imports its converter, which sends telemetry.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]
import openvino  # noqa: E402


class TritonPythonModel:
    def initialize(self, _: dict[str, str]) -> None:
        self._core = openvino.Core()
        self._graph = self._core.read_model(Path(__file__).with_name("model.onnx"))
        self._request_for = lru_cache(maxsize=6)(self._compile)
        kinds = {each.get_type_name() for each in self._graph.get_ops()}
        self._is_int8 = "FakeQuantize" in kinds
        if self._is_int8:
            self._request_for(None)

    def execute(self, requests: list[Any]) -> list[Any]:
        return [self._answer(request) for request in requests]

    def _infer(self, item: Any) -> Any:
        # An int8 graph runs as fast with open sides. Others are compiled for each size.
        request = self._request_for(None if self._is_int8 else item.shape)
        return request.infer(item[None], share_inputs=True)

    def _compile(self, shape: tuple[int, ...] | None) -> Any:
        graph = self._graph.clone()
        sides = shape or list(graph.input().get_partial_shape())[1:]
        graph.reshape(openvino.PartialShape([1, *sides]))
        options = {"INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
        return self._core.compile_model(graph, "CPU", options).create_infer_request()

    def _answer(self, request: Any) -> Any:
        try:
            # One by one: a CPU gains nothing from a batch, and each size is compiled.
            rows = [self._infer(item) for item in request.inputs()[0].as_numpy()]
        except Exception as error:  # One bad request must not fail its batch.
            return backend.InferenceResponse(error=backend.TritonError(str(error)))
        names = [port.any_name for port in self._graph.outputs]
        return backend.InferenceResponse(
            [
                backend.Tensor(name, np.concatenate([row[index] for row in rows]))
                for index, name in enumerate(names)
            ]
        )
