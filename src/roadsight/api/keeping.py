"""`store`: making and importing stores, and how long they keep what."""

import logging
import math
import re
from collections.abc import Callable, Collection
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

from roadsight.api.arguments import PathLike, author_or_login, find_id
from roadsight.api.counting import Length, seconds_of
from roadsight.errors import UsageError
from roadsight.passages import by_camera
from roadsight.report.folder import remove_camera_files, write_overview
from roadsight.store import FolderStore, Mark, SqlStore, copying, open_store
from roadsight.traffic.bins import DAY_S

log = logging.getLogger(__name__)

FOR_EVER = "forever"


def import_store(
    source: PathLike,
    store: PathLike,
    on_progress: Callable[[float, float], None] = lambda *_: None,
) -> dict[str, int]:
    """Copies the recordings that `store` lacks, and makes it if need be. `source` is
    left as it is. Returns how many recordings and passages came, and how many
    recordings were there already."""
    with open_store(source) as origin, open_store(store, create=True) as target:
        copied, passages = copying.copy(origin, target, on_progress)
        write_overview(target)
        target.index()
        skipped = len(origin.recordings()) - len(copied)
    return {"recordings": len(copied), "passages": passages, "skipped": skipped}


class Keeping:
    """Retention, holds and erasure. A folder's report is rewritten after each loss."""

    def __init__(
        self, store: PathLike, author: str | None = None, note: str | None = None
    ) -> None:
        self._store = store
        self._author, self._note = author_or_login(author), note

    def retention(
        self,
        *,
        pictures: Length | None = None,
        descriptors: Length | None = None,
        passages: Length | None = None,
    ) -> dict[str, float | None]:
        """Sets those that are given, such as "30d" or "forever", and returns all, in
        days. Only `expire` deletes."""
        given = {"pictures": pictures, "descriptors": descriptors, "passages": passages}
        days = {part: _days(each) for part, each in given.items() if each is not None}
        with open_store(self._store) as store:
            if days:
                store.set_retention(replace(store.retention(), **days))
            return asdict(store.retention())

    def expire(self, dry_run: bool = False) -> dict[str, int]:
        """Returns how many passages were deleted, and how many others lost their
        descriptors or their pictures."""
        with open_store(self._store) as store:
            recordings = store.recordings()
            lost = store.expire(datetime.now(UTC), dry_run=dry_run)
            undated = sorted({each.camera for each in recordings if not each.start})
            if undated and any(asdict(store.retention()).values()):
                log.warning("Kept, being undated: footage of %s", ", ".join(undated))
            if not dry_run and (any(lost.values()) or recordings != store.recordings()):
                shown = lost["pictures"] or lost["passages"]
                _refresh(
                    store,
                    by_camera(each for each in recordings if each.start and shown),
                )
        return lost

    def hold(self, passage: str) -> str:
        """Keeps it past every retention. Returns its whole id, as the next two do."""
        with open_store(self._store) as store:
            store.hold(mark := self._mark(store, passage))
        return mark.passage

    def release(self, passage: str) -> str:
        with open_store(self._store) as store:
            store.release(found := find_id(store, passage))
        return found

    def erase(self, passage: str) -> str:
        """For good: a replay or a new analysis cannot bring it back under that id."""
        with open_store(self._store) as store:
            mark = self._mark(store, passage)
            # Once it is gone, the same beginning may name another passage.
            if mark.passage != passage.strip().lower():
                raise UsageError(f"erasing takes the whole id, such as {mark.passage}")
            _refresh(store, store.erase(mark))
        return mark.passage

    def holds(self) -> list[dict[str, Any]]:
        with open_store(self._store) as store:
            return [each.as_json() for each in store.holds()]

    def tombstones(self) -> list[dict[str, Any]]:
        with open_store(self._store) as store:
            return [each.as_json() for each in store.tombstones()]

    def _mark(self, store: SqlStore, passage: str) -> Mark:
        now = datetime.now(UTC)
        return Mark(find_id(store, passage), now, self._author, self._note)


def _days(length: Length) -> float | None:
    if isinstance(length, str) and length.strip().lower() == FOR_EVER:
        return None
    if isinstance(length, str) and re.search(r"\d\s*m(?!in)", length.lower()):
        raise UsageError(f"{length!r} could be minutes or months; write it as 90d")
    if not 0 < (days := seconds_of(length) / DAY_S) < math.inf:
        raise UsageError(f"{length!r}: keep for a time such as 30d, or {FOR_EVER}")
    return days


def _refresh(store: SqlStore, cameras: Collection[str]) -> None:
    if isinstance(store, FolderStore):
        for camera in cameras:
            for path in remove_camera_files(store, camera):
                log.info("Removed %s, which may show what was deleted", path)
    write_overview(store)
