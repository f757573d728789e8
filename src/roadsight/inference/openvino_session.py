"""Runs models on OpenVINO, the fastest runtime on x86."""

import os
import sys
import threading
from functools import lru_cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from roadsight.records import Array

# Importing openvino imports its converter, which sends telemetry. We need neither.
_CONVERTER = "openvino.tools.ovc"
_hidden = sys.modules.setdefault(_CONVERTER, None) is None  # type: ignore[arg-type]
import openvino  # noqa: E402
from openvino.frontend import FrontEndManager  # noqa: E402

if _hidden:
    del sys.modules[_CONVERTER]

_core = openvino.Core()
# Left to itself, OpenVINO tries every format on a wrong file, and prints each failure.
_onnx = FrontEndManager().load_by_framework("onnx")


class OpenVinoSession:
    def __init__(self, path: Path) -> None:
        self._graph = _onnx.convert(_onnx.load(str(path)))
        (port,) = self._graph.inputs
        self.input_shape = tuple(
            side.get_length() if side.is_static else None
            for side in port.get_partial_shape()
        )
        self.input_dtype = port.get_element_type().to_dtype()
        self.output_names = tuple(each.any_name for each in self._graph.outputs)
        self.metadata: dict[str, str] = {}
        if self._graph.has_rt_info("framework"):
            entries = self._graph.get_rt_info("framework").astype(dict)
            self.metadata = {key: each.astype(str) for key, each in entries.items()}
        self._lock = threading.Lock()
        # A graph compiled for one shape runs much faster than an open one.
        self._compiled = lru_cache(maxsize=6)(self._compile)

    def _compile(self, shape: tuple[int, ...]) -> tuple[Any, SimpleQueue[Any]]:
        graph = self._graph.clone()
        graph.reshape(list(shape))
        cores = os.cpu_count() or 1
        options = {
            "NUM_STREAMS": cores,
            "INFERENCE_NUM_THREADS": cores,
            "ENABLE_CPU_PINNING": False,
        }
        return _core.compile_model(graph, "CPU", options), SimpleQueue()

    def run(self, batch: Array) -> list[Array]:
        with self._lock:
            compiled, idle = self._compiled(batch.shape)
        try:
            request = idle.get_nowait()
        except Empty:
            request = compiled.create_infer_request()
        outputs = list(request.infer(batch, share_inputs=True).values())
        idle.put(request)
        return outputs


open_session = OpenVinoSession
