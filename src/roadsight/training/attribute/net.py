"""The crop net's backbone under one new head."""

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from roadsight.inference import bundled
from roadsight.training.crops.net import MultiHeadNet

SIDE_PX = 128


class AttributeNet(nn.Module):
    """(B, 128, 128, 3) uint8 BGR in, the logits of the values out."""

    mean: Tensor
    spread: Tensor

    def __init__(self, value_count: int, from_imagenet: bool) -> None:
        super().__init__()
        crop_net = MultiHeadNet(pretrained=from_imagenet)
        self.backbone = crop_net.backbone
        self.register_buffer("mean", crop_net.mean, persistent=False)
        self.register_buffer("spread", crop_net.spread, persistent=False)
        if not from_imagenet:
            weights = load_file(bundled("crops.safetensors"))
            self.load_state_dict({name: weights[name] for name in self.state_dict()})
        # The middle features keep the paint and small parts that the last ones drop.
        features = sum(self.backbone.feature_info.channels())
        self.neck = nn.BatchNorm1d(features)
        self.head = nn.Linear(features, value_count)

    def forward(self, pictures: Tensor) -> Tensor:
        levels = (pictures.permute(0, 3, 1, 2).float() - self.mean) / self.spread
        pooled = [each.float().mean((2, 3)) for each in self.backbone(levels)]
        features = self.neck(torch.cat(pooled, 1))
        logits: Tensor = self.head(functional.dropout(features, 0.3, self.training))
        return logits.float()


class Calibrated(nn.Module):
    """The net as it is exported."""

    def __init__(self, net: AttributeNet, temperature: float) -> None:
        super().__init__()
        self.net, self.temperature = net, temperature

    def forward(self, pictures: Tensor) -> Tensor:
        return functional.softmax(self.net(pictures) / self.temperature, 1)
