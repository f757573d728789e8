"""Runs models on ONNX Runtime: on Arm, and on a GPU with its CUDA build."""

from pathlib import Path

import numpy as np
import onnxruntime

from roadsight.records import Array

_DTYPES = {
    "tensor(uint8)": np.uint8,
    "tensor(int64)": np.int64,
    "tensor(float16)": np.float16,
    "tensor(float)": np.float32,
}


class OnnxRuntimeSession:
    def __init__(self, path: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        providers = [
            provider
            for provider in ("CUDAExecutionProvider", "CPUExecutionProvider")
            if provider in onnxruntime.get_available_providers()
        ]
        self._session = onnxruntime.InferenceSession(str(path), options, providers)
        (port,) = self._session.get_inputs()
        self._input_name = port.name
        self.input_shape = tuple(
            side if isinstance(side, int) else None for side in port.shape
        )
        self.input_dtype = np.dtype(_DTYPES[port.type])
        self.output_names = tuple(each.name for each in self._session.get_outputs())
        self.metadata = self._session.get_modelmeta().custom_metadata_map

    def run(self, batch: Array) -> list[Array]:
        return list(self._session.run(None, {self._input_name: batch}))


open_session = OnnxRuntimeSession
