"""An ONNX file in, a callable model out, on whichever runtime suits the machine."""

from roadsight.inference.model import Model, Runtime, bundled, load_model

__all__ = ["Model", "Runtime", "bundled", "load_model"]
