"""Writes updates into the store, and gives the public form of what it then holds."""

import json
import time
from collections.abc import Iterator
from functools import partial

from prometheus_client import Counter, Histogram

from roadsight.passages import Passage
from roadsight.pipeline.setup import Setup
from roadsight.store import Store

from ..common.lanes import check_origin
from ..common.servers import POSTGRES
from ..common.waiting import Waiting
from ..common.wire import decoded
from ..v1.topics_pb2 import Update

STORED = Counter("roadsight_passages", "Stored in their last revision", ["camera"])
SEARCHABLE = Histogram(
    "roadsight_searchable_seconds",
    "From tracking's giving a track out to its being stored",
    buckets=(0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 5, 15, 60, 600),
)


def store_update(store: Store, waiting: Waiting, value: bytes) -> Iterator[bytes]:
    update = Update.FromString(value)
    check_origin(update.origin)
    setup = decoded(Setup, update.setup)
    passages = (
        [decoded(Passage, update.track.passage)] if update.HasField("track") else []
    )
    waiting.until(
        POSTGRES, partial(_save, store, setup, passages, update.still or None)
    )
    for passage in passages:
        SEARCHABLE.observe(time.time() - update.tracked_at.ToMilliseconds() / 1000)
        STORED.labels(passage.camera).inc(passage.final)
        # As stored: with its pictures' names, and not at all if it has been erased.
        for stored in waiting.until(
            POSTGRES, partial(store.passages_by_id, passage.id, 1)
        ):
            if stored.revision == passage.revision:
                yield json.dumps(stored.as_json()).encode()


def _save(
    store: Store, setup: Setup, passages: list[Passage], still: bytes | None
) -> None:
    writer = store.begin(setup.recording, setup.replaces, resume=True)
    writer.save(setup.recording, passages, still)
    if setup.replaces:
        writer.commit()
