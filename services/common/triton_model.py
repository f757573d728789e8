"""A model of Triton's Python back end. It runs inside Triton, not in a service."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as backend

from roadsight.inference import load_model


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        config = json.loads(arguments["model_config"])
        runtime = config["parameters"]["runtime"]["string_value"]
        self._model = load_model(Path(__file__).with_name("model.onnx"), runtime)

    def execute(self, requests: list[Any]) -> list[Any]:
        return [self._answer(request) for request in requests]

    def _answer(self, request: Any) -> Any:
        try:
            # One by one, as one process does, so that the answers are the same.
            rows = self._model.many(request.inputs()[0].as_numpy())
        except Exception as error:  # One bad request must not fail its batch.
            return backend.InferenceResponse(error=backend.TritonError(str(error)))
        return backend.InferenceResponse(
            [
                backend.Tensor(name, np.stack([row[name] for row in rows]))
                for name in rows[0]
            ]
        )
