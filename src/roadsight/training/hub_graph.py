"""Rebuilds the bundled DETR graph: `python -m roadsight.training.hub_graph OUT.onnx`.

It needs `transformers`, which nothing else does.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import torch
from huggingface_hub import hf_hub_download
from onnx.external_data_helper import set_external_data
from torch import Tensor, nn
from transformers import DetrForObjectDetection

from roadsight.detection.detr import DETR
from roadsight.inference.hub import WEIGHTS_FILE
from roadsight.training.export import INPUT_NAME


class _Detr(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.net = DetrForObjectDetection.from_pretrained(
            DETR.repository, attn_implementation="eager"
        )

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        rgb = pictures.flip(3).float() / 255
        rgb = (rgb - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor(
            [0.229, 0.224, 0.225]
        )
        outputs = self.net(pixel_values=rgb.permute(0, 3, 1, 2))
        return outputs.logits.softmax(-1), outputs.pred_boxes


def point_into(graph: onnx.ModelProto, safetensors: bytes) -> None:
    """Replaces each weight by its place in the file, found by content: names change
    between releases of transformers."""
    body = 8 + int.from_bytes(safetensors[:8], "little")
    header = json.loads(safetensors[8:body])
    header.pop("__metadata__", None)
    ranges = (entry["data_offsets"] for entry in header.values())
    offsets = {
        safetensors[body + start : body + end]: body + start for start, end in ranges
    }
    for weight in graph.graph.initializer:
        if (offset := offsets.get(weight.raw_data)) is not None:
            set_external_data(weight, WEIGHTS_FILE, offset, len(weight.raw_data))
            weight.ClearField("raw_data")


def main(path: Path) -> None:
    torch.onnx.export(
        _Detr().eval(),
        (torch.from_numpy(np.zeros((1, 256, 320, 3), np.uint8)),),
        path,
        input_names=[INPUT_NAME],
        output_names=["probabilities", "boxes"],
        dynamic_axes={INPUT_NAME: {1: "height", 2: "width"}},
        opset_version=17,
        do_constant_folding=False,  # Folded weights would be in no file.
        dynamo=False,
    )
    graph = onnx.load(path)
    point_into(graph, Path(hf_hub_download(DETR.repository, WEIGHTS_FILE)).read_bytes())
    path.write_bytes(graph.SerializeToString())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
