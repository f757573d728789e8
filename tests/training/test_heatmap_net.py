import pytest
import torch

from roadsight.errors import UsageError
from roadsight.training import backbone
from roadsight.training.detector.net import DEFAULT_BACKBONE, Head, HeatmapNet

HEADS = {"heat": Head(3, -4.0), "offsets": Head(6)}


@pytest.mark.parametrize(
    ("name", "stride"),
    [
        (DEFAULT_BACKBONE, 4),
        ("mobilenetv2_035", 8),
        ("resnet10t", 4),
        ("test_efficientnet", 8),
        ("test_convnext", 4),
        ("test_vit", 8),
    ],
)
def test_any_backbone_gives_its_heads_and_the_same_after_export(name, stride):
    torch.manual_seed(0)
    net = HeatmapNet(name, False, heads=HEADS, stride=stride, width=16, size=(64, 96))
    pictures = torch.randint(0, 256, (2, 64, 96, 3), dtype=torch.uint8)
    with torch.no_grad():
        outputs, exported = net(pictures), net.for_export()(pictures)
    cells = (64 // stride, 96 // stride)
    assert [each.shape for each in outputs] == [(2, 3, *cells), (2, 6, *cells)]
    assert outputs[1].std() > 0.01
    torch.testing.assert_close(exported, outputs, atol=2e-3, rtol=0)


@pytest.mark.parametrize(
    ("warm_start", "gpu", "frozen"),
    [(False, False, False), (True, True, False), (True, False, True)],
)
def test_only_trained_layers_are_frozen_and_only_on_a_cpu(
    warm_start, gpu, frozen, monkeypatch
):
    monkeypatch.setattr(backbone.torch.cuda, "is_available", lambda: gpu)
    net = HeatmapNet(pretrained=False, warm_start=warm_start)
    assert any(not each.requires_grad for each in net.parameters()) == frozen


@pytest.mark.parametrize("name", ["resnet51", "resnet18.no_such_weights"])
def test_an_unknown_backbone_is_named(name):
    with pytest.raises(UsageError, match=name):
        HeatmapNet(name)
