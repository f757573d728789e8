"""Turns a trained net into an ONNX file, in float32 or int8."""

import copy
import logging
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime import quantization
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from roadsight.errors import ModelError
from roadsight.records import Array
from roadsight.training.backbone import _FullPrecision

INPUT_NAME = "pictures"


def export_onnx(
    net: nn.Module,
    example: Array,
    output_names: Sequence[str],
    metadata: Mapping[str, str],
    path: Path,
    *,
    any_size: bool = False,
) -> None:
    """`example` is one (H, W, 3) uint8 picture. The graph takes batches of any length,
    and with `any_size` pictures of any size."""
    open_axes = {0: "batch"} | ({1: "height", 2: "width"} if any_size else {})
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter writes no path of the training machine into the file.
        torch.onnx.export(
            _for_inference(net),
            (torch.from_numpy(example)[None],),
            path,
            input_names=[INPUT_NAME],
            output_names=list(output_names),
            dynamic_axes={INPUT_NAME: open_axes}
            | {name: {0: "batch"} for name in output_names},
            opset_version=17,
            dynamo=False,
        )
    graph = onnx.load(path)
    onnx.helper.set_model_props(graph, dict(metadata))
    onnx.save(graph, path)


def _for_inference(net: nn.Module) -> nn.Module:
    """Training's casts would keep batch norm from folding into its convolution."""
    plain = copy.deepcopy(net).eval()
    for layer in plain.modules():
        if isinstance(layer, _FullPrecision):
            layer.__class__ = nn.Conv2d  # type: ignore[assignment]
    return plain


def quantise(
    source: Path,
    target: Path,
    pictures: Iterable[Array],
    keep_float: Sequence[str] = (),
) -> None:
    """Calibrates on `pictures`, all of one size. Nodes whose names contain any of
    `keep_float` stay as they are."""
    batches = ({INPUT_NAME: picture[None]} for picture in pictures)

    class Reader(quantization.CalibrationDataReader):  # type: ignore[misc]
        def get_next(self) -> dict[str, Array] | None:
            return next(batches, None)

    nodes = onnx.load(source).graph.node
    kept = [
        node.name for node in nodes if any(word in node.name for word in keep_float)
    ]
    logging.disable(logging.WARNING)  # It advises, at length, on the root logger.
    try:
        with tempfile.TemporaryDirectory() as folder:
            quantization.quantize_static(
                source,
                Path(folder, target.name),
                Reader(),
                op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
                nodes_to_exclude=kept,
                per_channel=True,
                # 7-bit weights: 8 overflow on processors with AVX2 but no VNNI.
                reduce_range=True,
                activation_type=quantization.QuantType.QUInt8,
                extra_options={"CalibMovingAverage": True},
            )
            target.write_bytes(Path(folder, target.name).read_bytes())
    finally:
        logging.disable(logging.NOTSET)


def save_weights(net: nn.Module, path: Path) -> None:
    """In half precision, for a later run to start from."""
    state = {
        name: (value.half() if value.ndim > 1 else value).contiguous()
        for name, value in net.state_dict().items()
    }
    save_file(state, path)


def load_weights(net: nn.Module, path: Path) -> None:
    try:
        net.load_state_dict(load_file(path))
    except (RuntimeError, SafetensorError) as error:
        raise ModelError(f"{path}: not the weights of this kind of net") from error
