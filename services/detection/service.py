"""Runs the detection service."""

from functools import partial

from roadsight.errors import UsageError
from roadsight.pipeline.models import Models
from roadsight.pipeline.site import site_from
from roadsight.records import VEHICLE_CLASSES
from roadsight.video.frame import StillFrame

from ..common.apis import APIS
from ..common.consuming import consume
from ..common.lanes import lanes
from ..common.models import models_of, pixels_from
from ..common.service import Service
from ..common.working import Route
from ..v1.detection_pb2 import Detection, DetectRequest, DetectResponse
from .lane import DetectionLane

# Files are sent no faster than these saves tell of progress.
ROUTE = Route("packets", "detections", save_every_s=0.5)
_DEFAULT_MIN_SCORE = 0.3


def run(service: Service) -> None:
    site, _ = site_from(service.settings.config)
    models, prompt_models = models_of(service, site)
    service.calls.offer(APIS["detection"], Detect=partial(_detect, prompt_models))
    lane = partial(DetectionLane, models, service.settings)
    consume(service, ROUTE, lanes(service, lane))


def _detect(models: Models, request: DetectRequest) -> DetectResponse:
    min_score = (
        request.min_score if request.HasField("min_score") else _DEFAULT_MIN_SCORE
    )
    if not 0 <= min_score <= 1:
        raise UsageError(f"min_score must be from 0 to 1, not {min_score}")
    frame = StillFrame(pixels_from(request.picture))
    found = models.detector(frame, min_score)
    columns = found.xyxy.tolist(), found.scores.tolist(), found.class_ids.tolist()
    return DetectResponse(
        width=frame.width,
        height=frame.height,
        detections=[
            Detection(xyxy=xyxy, score=score, vehicle_class=VEHICLE_CLASSES[class_id])
            for xyxy, score, class_id in zip(*columns, strict=True)
        ],
    )
