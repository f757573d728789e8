"""All that the folder store and the Postgres store do alike."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Self

from roadsight.events import Events
from roadsight.passages import Passage, Recording
from roadsight.records import Array
from roadsight.reid.links import MINUTE_S, Link
from roadsight.store import (
    changes,
    corrections,
    descriptor_rows,
    doomed,
    encoding,
    event_rows,
    link_rows,
    passage_rows,
    recounting,
    retention,
    writer,
)
from roadsight.store.filters import Filters, selection_of
from roadsight.store.pictures import Pictures, checked
from roadsight.store.protocol import Changes, Correction, Match, Measure
from roadsight.store.retention import Mark, Retention
from roadsight.store.sql import Database, column, pages
from roadsight.store.writer import Writer

_KEYS = (
    "SELECT passages.key FROM passages JOIN recordings ON recordings.key = recording "
    "WHERE shown"
)
_ALL = 2**62


class SqlStore(ABC):
    """The protocol, `Store`, says what each method does."""

    def __init__(self, name: str, database: Database, pictures: Pictures) -> None:
        self.name, self.database, self.pictures = name, database, pictures

    def begin(self, recording: Recording, replaces: Collection[str]) -> Writer:
        return writer.begin(self.database, self.pictures, recording, replaces)

    def resume(
        self, recording: Recording, replaces: Collection[str] = (), run: int = 0
    ) -> Writer | None:
        return writer.resume(self.database, self.pictures, recording, replaces, run)

    def recordings(self, camera: str | None = None) -> list[Recording]:
        with self.database.transaction() as sql:
            found = sql.rows(
                f"SELECT *, {corrections.STANDS_ON_RECORDING} AS corrected, "
                f"{retention.HELD_IN_RECORDING} AS held "
                "FROM recordings WHERE shown AND camera = coalesce(?, camera) "
                "ORDER BY camera, start_epoch_s NULLS LAST, key",
                camera,
            )
        return [encoding.recording_from(row) for row in found]

    def passages_by_id(self, beginning: str, limit: int) -> list[Passage]:
        query = f"{_KEYS} AND NOT dropped AND passages.id BETWEEN ? AND ? LIMIT ?"
        return list(self._found(query, beginning, f"{beginning}~", limit))

    def ids(self, beginning: str, limit: int) -> list[str]:
        query = "SELECT DISTINCT id FROM passages WHERE id BETWEEN ? AND ? LIMIT ?"
        with self.database.transaction() as sql:
            if retention.is_erased(sql, beginning):
                return [beginning]
            return column(sql, query, beginning, f"{beginning}~", limit)

    def passages(
        self, filters: Filters | None = None, limit: int | None = None
    ) -> Iterator[Passage]:
        with self.database.transaction() as sql:
            where, parameters = selection_of(sql, filters or Filters()).where()
        return self._found(
            f"{_KEYS} AND {where} ORDER BY first_epoch_s NULLS LAST, "
            "camera, recordings.key, first_seen_s, passages.id LIMIT ?",
            *parameters,
            _ALL if limit is None else min(limit, _ALL),
        )

    def count(self, filters: Filters) -> int:
        with self.database.transaction() as sql:
            where, parameters = selection_of(sql, filters).where()
            query = f"SELECT count(*) FROM passages WHERE {where}"
            return int(column(sql, query, *parameters)[0])

    def nearest(
        self,
        descriptor: Array,
        model: str,
        filters: Filters,
        limit: int,
        *,
        exact: bool = False,
    ) -> list[Match]:
        return self._matches(self._nearest(descriptor, model, filters, limit, exact))

    def nearest_at(
        self, descriptor: Array, model: str, cameras: Sequence[str], limit: int
    ) -> list[Match]:
        def among(names: Sequence[str], count: int) -> dict[int, float]:
            return self._nearest(descriptor, model, Filters(names), count, False)

        # One wide search holds enough of most cameras' nearest.
        breadth = 2 * limit * len(cameras)
        wide = among(cameras, breadth) if cameras else {}
        query = (
            "SELECT passages.key, camera FROM passages "
            "JOIN recordings ON recordings.key = recording WHERE passages.key IN ?"
        )
        with self.database.transaction() as sql:
            camera_of = dict(sql.rows(query, list(wide)))
        cosines: dict[int, float] = {}
        for camera in cameras:
            own = [pair for pair in wide.items() if camera_of.get(pair[0]) == camera]
            whole = len(own) >= limit or len(wide) < breadth
            cosines.update(own[:limit] if whole else among([camera], limit).items())
        return self._matches(cosines)

    def latest_change(self) -> int:
        with self.database.transaction() as sql:
            return changes.counter(sql, "change")

    def changes(self, cursor: int, limit: int = 1000) -> Changes:
        with self.database.transaction() as sql:
            keys, removed, cursor = changes.since(sql, cursor, limit)
            return Changes(list(passage_rows.read(sql, keys).values()), removed, cursor)

    def events(
        self, camera: str, kinds: Collection[str], speeds: bool
    ) -> dict[str, list[Events]]:
        with self.database.transaction() as sql:
            return event_rows.read(sql, camera, kinds, speeds)

    def recount(self, recordings: Sequence[Recording], measure: Measure) -> None:
        with self.database.transaction(write=True) as sql:
            for recording in recordings:
                recounting.remeasure(sql, recording, measure)

    def correct(self, correction: Correction, added: Passage | None = None) -> int:
        with self.database.transaction(write=True) as sql:
            return corrections.make(sql, correction, added)

    def undo(self, number: int) -> None:
        with self.database.transaction(write=True) as sql:
            corrections.undo(sql, number)

    def corrections(self) -> list[Correction]:
        with self.database.transaction() as sql:
            return corrections.read(sql)

    def undescribed(self, model: str, *, main: bool) -> Iterator[Passage]:
        return self._found(
            f"{_KEYS} AND pictured AND NOT EXISTS (SELECT 1 FROM descriptors "
            "WHERE passage = passages.key AND model = ? AND (main OR NOT ?)) "
            "ORDER BY passages.key",
            model,
            main,
        )

    def add_descriptors(
        self, model: str, described: Sequence[tuple[Passage, Array]], *, main: bool
    ) -> None:
        with self.database.transaction(write=True) as sql:
            descriptor_rows.add(sql, model, described, main)

    def described(self, *, main_only: bool = True) -> dict[tuple[str, str], int]:
        with self.database.transaction() as sql:
            return descriptor_rows.counts(sql, main_only)

    def descriptor_models(self) -> dict[str, int]:
        totals = Counter[str]()
        for (_, model), count in self.described(main_only=False).items():
            totals[model] += count
        return dict(totals)

    def minutes(
        self,
        first: int | None = None,
        last: int | None = None,
        *,
        unlinked: bool = False,
    ) -> dict[int, int]:
        with self.database.transaction() as sql:
            return link_rows.minutes(sql, first, last, unlinked)

    def passages_in(self, first: int, last: int) -> Iterator[Passage]:
        return self._found(
            f"{_KEYS} AND NOT dropped AND first_epoch_s >= ? AND first_epoch_s < ?",
            float(first * MINUTE_S),
            float((last + 1) * MINUTE_S),
        )

    def replace_links(self, first: int, last: int, links: Sequence[Link]) -> None:
        with self.database.transaction(write=True) as sql:
            link_rows.replace(sql, first, last, links)

    def mark_linked(self, versions: Mapping[int, int]) -> None:
        with self.database.transaction(write=True) as sql:
            link_rows.mark_linked(sql, versions)

    def links(
        self, first: int | None = None, last: int | None = None
    ) -> Iterator[Link]:
        with self.database.transaction() as sql:
            return iter(link_rows.read(sql, first, last))

    def links_of(self, passage_ids: Collection[str]) -> list[Link]:
        with self.database.transaction() as sql:
            return link_rows.naming(sql, list(passage_ids))

    def retention(self) -> Retention:
        with self.database.transaction() as sql:
            return retention.read(sql)

    def set_retention(self, days: Retention) -> None:
        with self.database.transaction(write=True) as sql:
            retention.write(sql, days)

    def expire(self, now: datetime, *, dry_run: bool = False) -> dict[str, int]:
        lost = retention.expire(self.database, now, dry_run)
        if not dry_run:
            self._sweep()
        return lost

    def hold(self, mark: Mark) -> None:
        with self.database.transaction(write=True) as sql:
            retention.hold(sql, mark)

    def release(self, passage_id: str) -> None:
        with self.database.transaction(write=True) as sql:
            retention.release(sql, passage_id)

    def holds(self) -> list[Mark]:
        with self.database.transaction() as sql:
            return retention.holds(sql)

    def erase(self, mark: Mark) -> list[str]:
        with self.database.transaction(write=True) as sql:
            cameras = retention.erase(sql, mark)
        self._sweep()
        return cameras

    def tombstones(self) -> list[Mark]:
        with self.database.transaction() as sql:
            return retention.tombstones(sql)

    @abstractmethod
    def index(self) -> None: ...

    def picture(self, image: str) -> bytes:
        return self.pictures.get(checked(image))

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _nearest(
        self, descriptor: Array, model: str, filters: Filters, limit: int, exact: bool
    ) -> dict[int, float]:
        """Cosines by key, the greatest first."""

    def _matches(self, cosines: Mapping[int, float]) -> list[Match]:
        with self.database.transaction() as sql:
            found = passage_rows.read(sql, list(cosines))
        return [
            Match(passage, round(min(1.0, cosines[key]), 4))
            for key, passage in found.items()
        ]

    def _sweep(self) -> None:
        """Removes what is left of deleted passages outside their rows."""
        doomed.remove_all(self.database, self.pictures)

    def _found(self, query: str, *parameters: object) -> Iterator[Passage]:
        """Takes the keys now, and reads their passages page by page."""
        with self.database.transaction() as sql:
            keys = column(sql, query, *parameters)
        return (passage for page in pages(keys) for passage in self._read(page))

    def _read(self, keys: Sequence[int]) -> Collection[Passage]:
        with self.database.transaction() as sql:
            return passage_rows.read(sql, keys).values()
