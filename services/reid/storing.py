"""Writes updates into the store, and gives the public form of what it then holds."""

import json
import time

from prometheus_client import Counter, Histogram

from roadsight.passages import Passage
from roadsight.pipeline.receiving import Update, receive
from roadsight.pipeline.setup import Setup
from roadsight.store import Store

from ..common.lanes import check_origin
from ..common.servers import POSTGRES
from ..common.waiting import Waiting
from ..common.wire import decoded
from ..v1 import topics_pb2 as topics

STORED = Counter("roadsight_passages", "Stored in their last revision", ["camera"])
SEARCHABLE_BUCKETS_S = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 5, 15, 60, 600)
SEARCHABLE = Histogram(
    "roadsight_searchable_seconds",
    "From tracking's giving a track out to its being stored",
    buckets=SEARCHABLE_BUCKETS_S,
)


def store_update(store: Store, waiting: Waiting, value: bytes) -> list[bytes]:
    message = topics.Update.FromString(value)
    check_origin(message.origin)
    setup = decoded(Setup, message.setup)
    update = Update(
        setup.recording,
        message.origin.run,
        setup.replaces,
        (decoded(Passage, message.track.passage),) if message.HasField("track") else (),
        message.still or None,
        message.last,
    )
    published = waiting.until(
        POSTGRES,
        lambda: [
            json.dumps(each.as_json()).encode() for each in receive(store, update)
        ],
    )
    for passage in update.passages:
        SEARCHABLE.observe(time.time() - message.tracked_at.ToMilliseconds() / 1000)
        STORED.labels(passage.camera).inc(passage.final)
    return published
