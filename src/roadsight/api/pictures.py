"""`detect` and `evaluate`: the detector on single pictures."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from roadsight.api.arguments import PathLike
from roadsight.api.options import overridden
from roadsight.detection.detector import ModelSettings, Preset, load_detector
from roadsight.detection.labels import LabelledPicture, read_labels
from roadsight.errors import UsageError
from roadsight.evaluation import detections
from roadsight.files import read_picture
from roadsight.inference import Runtime
from roadsight.records import VEHICLE_CLASSES, Array, Detections
from roadsight.video.frame import StillFrame

DEFAULT_MIN_SCORE = 0.3


@dataclass(frozen=True, slots=True)
class Found:
    width: int
    height: int
    detections: Detections

    def as_json(self) -> dict[str, Any]:
        found = self.detections
        rows = zip(
            found.xyxy.round(1).tolist(),
            found.scores.round(4).tolist(),
            found.class_ids,
            strict=True,
        )
        return {
            "width": self.width,
            "height": self.height,
            "detections": [
                {"xyxy": xyxy, "score": score, "class": VEHICLE_CLASSES[class_id]}
                for xyxy, score, class_id in rows
            ],
        }


class VehicleFinder:
    """Loads a detector once. It may be called from many threads."""

    def __init__(
        self,
        preset: Preset | None = None,
        detector: PathLike | None = None,
        runtime: Runtime | None = None,
        input_width: int | None = None,
    ) -> None:
        settings = overridden(
            ModelSettings(),
            preset=preset,
            detector=detector and str(detector),
            runtime=runtime,
            input_width=input_width,
        )
        self._detector = load_detector(settings)

    def detect(
        self, image: PathLike | Array, min_score: float = DEFAULT_MIN_SCORE
    ) -> Found:
        """`image` is a file, or (H, W, 3) uint8 BGR pixels."""
        if not 0 <= min_score <= 1:
            raise UsageError(f"a score runs from 0 to 1, so {min_score} cannot be one")
        frame = StillFrame(pixels_of(image))
        return Found(frame.width, frame.height, self._detector(frame, min_score))

    def evaluate(self, labels: PathLike) -> detections.DetectionScores:
        """Scores the detector on pictures with YOLO, COCO or Pascal VOC labels."""

        def results() -> Iterator[tuple[LabelledPicture, Detections, tuple[int, int]]]:
            for picture in read_labels(Path(labels)).pictures:
                found = self.detect(picture.path, detections.MIN_SCORE)
                yield picture, found.detections, (found.width, found.height)

        return detections.score_detections(results())


def pixels_of(image: PathLike | Array) -> Array:
    if isinstance(image, str | os.PathLike):
        return read_picture(Path(image))
    if (
        image.ndim != 3
        or image.shape[2] != 3
        or image.dtype != "uint8"
        or not image.size
    ):
        raise UsageError(
            f"pixels must be (H, W, 3) uint8, not {image.shape} {image.dtype}"
        )
    return image
