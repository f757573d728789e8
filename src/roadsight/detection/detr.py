"""Runs facebook/detr-resnet-50, which knows COCO's vehicles but no vans."""

import numpy as np

from roadsight import boxes
from roadsight.detection.suppression import suppress, within
from roadsight.inference import Model
from roadsight.inference.hub import HubGraph
from roadsight.records import VEHICLE_CLASSES, Detections
from roadsight.video.frame import Frame

DETR = HubGraph(
    "detr.onnx",
    "facebook/detr-resnet-50",
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
)
COCO_IDS = {"bicycle": 2, "car": 3, "motorcycle": 4, "bus": 6, "truck": 8}
_OUR_CLASS = np.array([VEHICLE_CLASSES.index(name) for name in COCO_IDS])
_AREA = 544 * 960


class DetrDetector:
    def __init__(self, model: Model) -> None:
        self.id = model.id
        self._model = model

    def __call__(self, frame: Frame, min_score: float) -> Detections:
        # Stretched to the grid and never padded: padding without a mask ruins DETR.
        sides = np.array([frame.width, frame.height])
        size = (sides * np.sqrt(_AREA / sides.prod()) / 32).round().clip(4, 48) * 32
        outputs = self._model(frame.picture((int(size[0]), int(size[1]))))
        vehicles = outputs["probabilities"][:, list(COCO_IDS.values())]
        found = Detections(
            boxes.from_centres(outputs["boxes"]) * np.tile(sides, 2),
            vehicles.sum(axis=1).clip(0, 1),
            _OUR_CLASS[vehicles.argmax(axis=1)],
        )
        found = found[found.scores >= min_score]
        return suppress(within(found, frame.width, frame.height), 0.6)
