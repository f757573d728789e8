"""The shape of a stage that adds to each passage, and keeps nothing."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from roadsight.passages import Passage
from roadsight.pipeline.describing import Track
from roadsight.pipeline.setup import Setup

from ..v1 import topics_pb2 as topics
from .consuming import consume
from .lanes import check_origin
from .service import Service
from .wire import decoded, encoded
from .working import Route, Stateless


def enrich(
    service: Service, route: Route, step: Callable[[Track, Setup], Passage]
) -> None:
    def process(value: bytes) -> Iterator[bytes]:
        update = topics.Update.FromString(value)
        check_origin(update.origin)
        if update.HasField("track"):
            track = decoded(Track, update.track)
            passage = step(track, decoded(Setup, update.setup))
            track = replace(track, passage=passage, candidates=())
            update.track.CopyFrom(encoded(topics.Track, track))
        yield update.SerializeToString()

    consume(service, route, lambda _: Stateless(process))
