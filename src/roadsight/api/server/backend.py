"""All that the routes answer from."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from threading import Event, Lock, Semaphore

from roadsight.api.server.feeds import Feeds
from roadsight.api.server.guard import Guard
from roadsight.api.server.refusals import RefusedError, not_found
from roadsight.api.server.settings import ServerSettings
from roadsight.errors import RoadsightError, StoreError, StoreUnavailableError
from roadsight.passages import Passage
from roadsight.pipeline.models import Models
from roadsight.store import SqlStore

_AT_ONCE = 2
_QUEUE_S = 20


class Turns:
    """Work that takes much memory or time waits its turn, for a while."""

    def __init__(self, work: str) -> None:
        self._work = work
        self._free = Semaphore(_AT_ONCE)

    @contextmanager
    def taken(self) -> Iterator[None]:
        if not self._free.acquire(timeout=_QUEUE_S):
            raise RefusedError(
                HTTPStatus.TOO_MANY_REQUESTS,
                f"the server is busy with other {self._work}; try again shortly",
                {"Retry-After": str(_QUEUE_S)},
            )
        try:
            yield
        finally:
            self._free.release()


@dataclass(kw_only=True)
class Backend:
    location: str = field(repr=False)
    """The store's folder or address. Long jobs open it for themselves."""
    store: SqlStore
    models: Callable[[], Models]
    feeds: Feeds
    settings: ServerSettings
    stop: Event = field(default_factory=Event)
    on_change: Callable[[], None] = lambda: None
    """Called after passages were corrected, recounted or erased."""
    inference: Turns = field(default_factory=lambda: Turns("searches"))
    files: Turns = field(default_factory=lambda: Turns("exports"))

    def __post_init__(self) -> None:
        self.guard = Guard(self.store.database, self.settings.rate_per_minute)

    def find(self, passage_id: str) -> Passage | None:
        """By its whole id."""
        found = self.store.passages_by_id(passage_id, 1)
        return found[0] if found and found[0].id == passage_id else None

    def passage(self, passage_id: str) -> Passage:
        if (found := self.find(passage_id)) is None:
            raise not_found("passage", passage_id)
        return found

    def words_for(self, error: RoadsightError) -> str:
        """Where the store lies is no caller's business."""
        if not isinstance(error, StoreError):
            return str(error)
        places = "|".join(map(re.escape, (self.store.name, self.store.pictures.place)))
        return re.sub(rf"^(?:{places})(?:[/\\]\S*)?: ", "the store: ", str(error))

    def picture(self, image: str) -> bytes | None:
        try:
            return self.store.picture(image)
        except StoreUnavailableError:
            raise
        except StoreError:
            return None


def on_first_use(load: Callable[[], Models]) -> Callable[[], Models]:
    lock, loaded = Lock(), cache(load)

    def models() -> Models:
        with lock:
            return loaded()

    return models
