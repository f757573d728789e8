"""Labelled pictures in, ONNX models out. Only this package imports torch."""

from roadsight.inference.hub import bound_timeout

bound_timeout()  # timm and transformers fetch their weights themselves.
