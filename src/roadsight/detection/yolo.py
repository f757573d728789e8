"""Runs a user's YOLO export: v5 and v7, v8 to 12, or the end-to-end v10 and 26."""

import ast

import cv2
import numpy as np

from roadsight import boxes
from roadsight.detection.classes import meaning, possible_classes
from roadsight.detection.suppression import suppress, within
from roadsight.errors import ModelError
from roadsight.inference import Model
from roadsight.records import Array, Detections
from roadsight.video.frame import BLANK, Frame

_COCO_CLASS_COUNT = 80
_COCO_VEHICLES = {1: "bicycle", 2: "car", 3: "motorcycle", 5: "bus", 7: "truck"}
_DEFAULT_SIDE = 640


class YoloDetector:
    def __init__(self, model: Model) -> None:
        self.id = model.id
        self._model = model
        height, width = model.session.input_shape[2:]
        self._size = (width or _DEFAULT_SIDE, height or _DEFAULT_SIDE)
        names = _class_names(model)
        possible = np.array([possible_classes(meaning(name)) for name in names])
        if not possible.any():
            raise ModelError(
                f"{self.id}: none of its classes is a vehicle: {', '.join(names):.80}"
            )
        self._our_class = np.where(possible.any(axis=1), possible.argmax(axis=1), -1)

    def __call__(self, frame: Frame, min_score: float) -> Detections:
        width, height = self._size
        scale = min(width / frame.width, height / frame.height)
        size = (max(1, round(frame.width * scale)), max(1, round(frame.height * scale)))
        left, top = (width - size[0]) // 2, (height - size[1]) // 2
        picture = np.full((height, width, 3), BLANK, np.uint8)
        picture[top : top + size[1], left : left + size[0]] = frame.picture(size)
        planes = cv2.dnn.blobFromImage(picture, 1 / 255, swapRB=True)[0]
        outputs = self._model(
            planes.astype(self._model.session.input_dtype, copy=False)
        )
        xyxy, scores, classes = self._decode(
            next(iter(outputs.values())).astype(np.float32)
        )
        found = Detections(
            (xyxy - [left, top] * 2) / scale, scores, self._our_class[classes]
        )
        found = found[(found.scores >= min_score) & (found.class_ids >= 0)]
        return suppress(within(found, frame.width, frame.height), 0.6)

    def _decode(self, output: Array) -> tuple[Array, Array, Array]:
        count = len(self._our_class)
        if output.ndim == 2 and output.shape[0] == 4 + count < output.shape[1]:
            cxcywh, scores = output[:4].T, output[4:].T
        elif (
            output.ndim == 2 and output.shape[1] == 6 and self._ends_in_classes(output)
        ):
            return output[:, :4], output[:, 4], output[:, 5].astype(int)
        elif output.ndim == 2 and output.shape[1] == 5 + count:
            cxcywh, scores = output[:, :4], output[:, 5:] * output[:, 4:5]
        else:
            raise ModelError(
                f"{self.id}: an output of shape {output.shape} is no YOLO detector's "
                f"with {count} classes; export it with its class names"
            )
        scores = scores * (self._our_class >= 0)
        return boxes.from_centres(cxcywh), scores.max(axis=1), scores.argmax(axis=1)

    def _ends_in_classes(self, output: Array) -> bool:
        """A one-class v5 export has six columns too, but its last is a score."""
        return bool(np.isin(output[:, 5], np.arange(len(self._our_class))).all())


def _class_names(model: Model) -> list[str]:
    """As the export's metadata lists them, or else COCO's."""
    if "names" not in model.session.metadata:
        return [_COCO_VEHICLES.get(index, "") for index in range(_COCO_CLASS_COUNT)]
    try:
        names = ast.literal_eval(model.session.metadata["names"])
        return [str(names[index]) for index in range(len(names))]
    except (ValueError, SyntaxError, TypeError, KeyError) as error:
        raise ModelError(
            f"{model.id}: its `names` metadata lists no classes"
        ) from error
