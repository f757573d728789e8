"""From random weights, since a net that starts from the bundled ones cannot fail."""

import numpy as np
import torch

from roadsight import boxes
from roadsight.detection.heatmap import decode
from roadsight.training.detector.loss import losses, targets
from roadsight.training.detector.net import HeatmapNet
from roadsight.training.loop import Schedule, fit

SIDE = 64
PAINTS = {0: (30, 30, 220), 3: (220, 90, 20)}
"""By class."""


def scene(random):
    picture = random.integers(90, 130, (SIDE, SIDE, 3), np.uint8)
    left, top = random.integers(2, 28, 2)
    right, bottom = random.integers(16, 34, 2) + np.array([left, top])
    class_id = random.choice(list(PAINTS))
    picture[top:bottom, left:right] = PAINTS[class_id]
    return picture, np.array([[left, top, right, bottom]], float), class_id


def make_batch(step):
    random = np.random.default_rng(step)
    rows = [
        {"pictures": picture} | targets(xyxy, np.eye(6, dtype=bool)[[kind]], SIDE, SIDE)
        for picture, xyxy, kind in (scene(random) for _ in range(8))
    ]
    return torch.utils.data.default_collate(rows)


def found_right(net):
    random, right = np.random.default_rng(1000), 0
    for picture, xyxy, class_id in (scene(random) for _ in range(20)):
        with torch.no_grad():
            outputs = net.eval()(torch.from_numpy(picture)[None])
        best = decode(*(each[0].numpy() for each in outputs), 0.05)
        best = best[np.argsort(-best.scores)[:1]]
        overlaps = boxes.iou(xyxy, best.xyxy)[0]
        right += ((overlaps > 0.5) & (best.class_ids == class_id)).sum()
    return right


def test_a_net_learns_the_boxes_and_classes_of_unseen_pictures(tmp_path):
    torch.manual_seed(0)
    net = HeatmapNet("test_resnet", pretrained=False, width=16)
    assert found_right(net) < 5
    rates = {"learning_rate": 0.02, "backbone_learning_rate": 0.01}
    fit(net, make_batch, losses, Schedule(steps=80, warm_up_steps=5, **rates), tmp_path)
    assert found_right(net) > 15
