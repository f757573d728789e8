"""Rebuilds a bundled graph whose weights are on the hub, or SigLIP's word vectors:
`python -m roadsight.training.hub_graph FILE`, where FILE has the bundled file's name.
"""

import json
import sys
from pathlib import Path

import onnx
import torch
from huggingface_hub import hf_hub_download
from onnx.external_data_helper import set_external_data
from torch import Tensor, nn
from transformers import DetrForObjectDetection, SiglipTextModel, SiglipVisionModel

from roadsight.attributes import siglip, word_vectors, zero_shot
from roadsight.attributes.catalogue import read_catalogue
from roadsight.detection.detr import DETR
from roadsight.inference.hub import WEIGHTS_FILE, HubGraph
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


class _SiglipPictures(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.net = SiglipVisionModel.from_pretrained(
            siglip.REPOSITORY, attn_implementation="eager"
        )

    def forward(self, pictures: Tensor) -> Tensor:
        rgb = pictures.flip(3).permute(0, 3, 1, 2).float() / 127.5 - 1
        embedding: Tensor = self.net(pixel_values=rgb).pooler_output
        return embedding


class _SiglipWords(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.net = SiglipTextModel.from_pretrained(
            siglip.REPOSITORY, attn_implementation="eager"
        )

    def forward(self, tokens: Tensor) -> Tensor:
        embedding: Tensor = self.net(input_ids=tokens).pooler_output
        return embedding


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


def _export(
    net: nn.Module,
    hub: HubGraph,
    example: Tensor,
    output_names: list[str],
    path: Path,
    open_axes: dict[int, str] | None = None,
) -> None:
    input_name = INPUT_NAME if example.dtype == torch.uint8 else "tokens"
    torch.onnx.export(
        net.eval(),
        (example,),
        path,
        input_names=[input_name],
        output_names=output_names,
        dynamic_axes={input_name: open_axes or {}},
        opset_version=17,
        do_constant_folding=False,  # Folded weights would be in no file.
        dynamo=False,
    )
    graph = onnx.load(path)
    point_into(graph, Path(hf_hub_download(hub.repository, WEIGHTS_FILE)).read_bytes())
    path.write_bytes(graph.SerializeToString())


def main(path: Path) -> None:
    match path.name:
        case siglip.PICTURES.graph:
            shape = (1, siglip.SIDE_PX, siglip.SIDE_PX, 3)
            picture = torch.zeros(shape, dtype=torch.uint8)
            _export(
                _SiglipPictures(), siglip.PICTURES, picture, [siglip.EMBEDDING], path
            )
        case siglip.WORDS.graph:
            tokens = torch.ones((1, siglip.TOKENS), dtype=torch.int64)
            _export(_SiglipWords(), siglip.WORDS, tokens, [siglip.EMBEDDING], path)
        case word_vectors.BUNDLED.name:
            word_vectors.write_vectors(path, zero_shot.texts_of(read_catalogue()))
        case _:
            picture = torch.zeros((1, 256, 320, 3), dtype=torch.uint8)
            sides = {1: "height", 2: "width"}
            _export(_Detr(), DETR, picture, ["probabilities", "boxes"], path, sides)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
