"""Runs the axles service."""

from roadsight.passages import Passage
from roadsight.pipeline.describing import Track
from roadsight.pipeline.finishing import finished
from roadsight.pipeline.inspecting import inspected
from roadsight.pipeline.setup import Setup
from roadsight.pipeline.site import site_from

from ..common.apis import APIS
from ..common.enriching import enrich
from ..common.models import models_of, pixels_from
from ..common.service import Service
from ..common.wire import encoded
from ..common.working import Route
from ..v1.axles_pb2 import CountAxlesRequest, CountAxlesResponse
from ..v1.passages_pb2 import Axles


def run(service: Service) -> None:
    site, _ = site_from(service.settings.config)
    models, prompt_models = models_of(service, site)

    def step(track: Track, setup: Setup) -> Passage:
        return finished(track.passage, track.size, setup.camera, setup.site, models)

    def count(request: CountAxlesRequest) -> CountAxlesResponse:
        found = inspected(pixels_from(request.picture), site, prompt_models)
        return CountAxlesResponse(axles=encoded(Axles, found.passage.axles))

    service.calls.offer(APIS["axles"], CountAxles=count)
    enrich(service, Route("described", "finished"), step)
