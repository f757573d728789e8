"""Runs models on OpenVINO, the fastest runtime on x86."""

import hashlib
import io
import os
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from roadsight.drafts import write_whole
from roadsight.errors import StoreError
from roadsight.inference.hub import cache_folder
from roadsight.inference.model import model_id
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
        self._id = model_id(path)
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
        self._compiled = lru_cache(maxsize=6)(self._compile)
        self._is_int8 = any(
            each.get_type_name() == "FakeQuantize" for each in self._graph.get_ops()
        )

    def _compile(self, shape: tuple[int, ...]) -> tuple[Any, SimpleQueue[Any]]:
        graph = self._graph.clone()
        graph.reshape(list(shape))
        cores = os.cpu_count() or 1
        options = {
            "NUM_STREAMS": cores,
            "INFERENCE_NUM_THREADS": cores,
            "ENABLE_CPU_PINNING": False,
        }
        if not self._is_int8:
            return _core.compile_model(graph, "CPU", options), SimpleQueue()
        # Most of an int8 graph's compiling is rewriting it, which can be kept.
        kept = self._cache_file(shape, options)
        try:
            compiled = _core.import_model(kept.read_bytes(), "CPU", options)
        except OSError, RuntimeError:
            compiled, exported = (
                _core.compile_model(graph, "CPU", options),
                io.BytesIO(),
            )
            compiled.export_model(exported)
            with suppress(StoreError):
                write_whole(kept, exported.getvalue())
        return compiled, SimpleQueue()

    def _cache_file(self, *particulars: object) -> Path:
        processor = [
            _core.get_property("CPU", name)
            for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
        ]
        key = repr((self._id, openvino.get_version(), processor, particulars))
        return cache_folder() / "openvino" / hashlib.sha256(key.encode()).hexdigest()

    def run(self, batch: Array) -> list[Array]:
        shape = batch.shape
        if self._is_int8:
            # These run as fast with open sides. Others are much faster for one size.
            shape = (len(batch), *(side or -1 for side in self.input_shape[1:]))
        with self._lock:
            compiled, idle = self._compiled(shape)
        try:
            request = idle.get_nowait()
        except Empty:
            request = compiled.create_infer_request()
        outputs = list(request.infer(batch, share_inputs=True).values())
        idle.put(request)
        return outputs


open_session = OpenVinoSession
