"""The store of a cluster: Postgres with pgvector, and pictures wherever it was told."""

import os
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from roadsight.errors import StoreError, StoreUnavailableError, UsageError
from roadsight.records import Array
from roadsight.store import partitions, postgres_search
from roadsight.store.filters import Filters, selection_of
from roadsight.store.pictures import FolderPictures, Pictures
from roadsight.store.postgres_database import PostgresDatabase
from roadsight.store.sql import column, set_setting, setting
from roadsight.store.sql_store import SqlStore

PICTURES_VARIABLE = "ROADSIGHT_PICTURES"
IN_DATABASE = "database"


class PostgresStore(SqlStore):
    database: PostgresDatabase

    def __init__(
        self, url: str, *, create: bool = False, pictures: str | None = None
    ) -> None:
        """The store remembers where its pictures go, so that all its users agree. A new
        one takes `pictures`, else $ROADSIGHT_PICTURES, else the database itself."""
        database = PostgresDatabase(url, create)
        try:
            with database.transaction() as sql:
                place = setting(sql, "pictures")
            if place is None or pictures is not None:
                wanted = pictures or os.environ.get(PICTURES_VARIABLE) or IN_DATABASE
                place = _settled(database, wanted, move=pictures is not None)
            super().__init__(database.name, database, _pictures_at(place, database))
        except BaseException:
            database.close()
            raise

    def index(self) -> None:
        with suppress(StoreUnavailableError), self.database.transaction(True) as sql:
            partitions.drop_empty(sql)
        with self.database.session() as sql:
            partitions.index_closed(sql, time.time())

    def _nearest(
        self, descriptor: Array, model: str, filters: Filters, limit: int, exact: bool
    ) -> dict[int, float]:
        with self.database.transaction() as sql:
            selection = selection_of(sql, filters)
            return postgres_search.nearest(
                sql, descriptor, model, selection, limit, exact
            )


class _DatabasePictures:
    """Each call commits by itself, and waits for no writer of passages."""

    def __init__(self, database: PostgresDatabase) -> None:
        self._database = database
        self.place = "the database"

    def put(self, jpegs: Mapping[str, bytes]) -> None:
        if jpegs:
            with self._database.unordered() as sql:
                sql.many(
                    "INSERT INTO pictures VALUES (?, ?) "
                    "ON CONFLICT (image) DO UPDATE SET jpeg = excluded.jpeg",
                    sorted(jpegs.items()),
                )

    def get(self, image: str) -> bytes:
        with self._database.transaction() as sql:
            found = column(sql, "SELECT jpeg FROM pictures WHERE image = ?", image)
        if not found:
            raise StoreError(f"{image}: no picture of this store")
        return bytes(found[0])

    def remove(self, images: Collection[str]) -> None:
        if images:
            with self._database.unordered() as sql:
                sql.run("DELETE FROM pictures WHERE image IN ?", list(images))

    def remove_under(self, prefix: str) -> None:
        with self._database.unordered() as sql:
            query = "DELETE FROM pictures WHERE image > ? AND image < ?"
            sql.run(query, f"{prefix}/", f"{prefix}0")


def _pictures_at(place: str, database: PostgresDatabase) -> Pictures:
    if place == IN_DATABASE:
        return _DatabasePictures(database)
    if "://" not in place:
        return FolderPictures(Path(place))
    from roadsight.store.bucket import BucketPictures

    return BucketPictures(place)


def _settled(database: PostgresDatabase, place: str, move: bool) -> str:
    """Tries the place before it is remembered."""
    if place != IN_DATABASE and "://" not in place:
        place = str(Path(place).absolute())
    pictures = _pictures_at(place, database)
    probe = f"bestshots/probe-{os.urandom(8).hex()}"
    pictures.put({probe: b""})
    pictures.remove([probe])
    with database.transaction(write=True) as sql:
        if (known := setting(sql, "pictures")) and not move:
            return known
        query = (
            "SELECT still FROM recordings WHERE still NOTNULL ORDER BY key DESC LIMIT 1"
        )
        for image in column(sql, query):
            try:
                pictures.get(image)
            except StoreError:
                raise UsageError(
                    f"the store's pictures are in {known}; copy them to {place} first"
                ) from None
        set_setting(sql, "pictures", place)
    return place
