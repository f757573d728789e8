"""Runs the attributes service."""

from roadsight.passages import Passage
from roadsight.pipeline.describing import Track, described
from roadsight.pipeline.finishing import needed_later
from roadsight.pipeline.inspecting import inspected
from roadsight.pipeline.setup import Setup
from roadsight.pipeline.site import site_from

from ..common.apis import APIS
from ..common.enriching import enrich
from ..common.models import models_of, pixels_from
from ..common.service import Service
from ..common.wire import encoded
from ..common.working import Route
from ..v1.attributes_pb2 import DescribeRequest, DescribeResponse
from ..v1.passages_pb2 import Attribute


def run(service: Service) -> None:
    site, _ = site_from(service.settings.config)
    models, prompt_models = models_of(service, site)

    def step(track: Track, setup: Setup) -> Passage:
        passage = described(track, setup.camera, setup.site, models)
        # Kafka holds it for a day, so what will not be stored leaves it early.
        return needed_later(passage, setup.camera.keep)

    def describe(request: DescribeRequest) -> DescribeResponse:
        found = inspected(pixels_from(request.picture), site, prompt_models)
        attributes = found.passage.attributes.items()
        return DescribeResponse(
            attributes={name: encoded(Attribute, each) for name, each in attributes},
            reason=found.reason,
        )

    service.calls.offer(APIS["attributes"], Describe=describe)
    enrich(service, Route("tracks", "described"), step)
