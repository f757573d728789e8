"""Labelled pictures in, ONNX models out. Only this package imports torch."""
