"""The store of one process: a folder with an SQLite file and JPEG files."""

import threading
from pathlib import Path

import numpy as np

from roadsight.errors import StoreError
from roadsight.records import Array
from roadsight.store import folder_search, segments
from roadsight.store.filters import Filters, selection_of
from roadsight.store.pictures import PICTURES, FolderPictures
from roadsight.store.search_cache import SearchCache, reach
from roadsight.store.sql_store import SqlStore
from roadsight.store.sqlite import SqliteDatabase

DATABASE_FILE = "roadsight.db"


class FolderStore(SqlStore):
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        try:
            if create:
                (folder / PICTURES).mkdir(parents=True, exist_ok=True)
            elif not (folder / DATABASE_FILE).is_file():
                raise StoreError(f"{folder}: no store here; `analyze --out` makes one")
        except OSError as error:
            raise StoreError(f"{folder}: {error.strerror}") from error
        database = SqliteDatabase(folder / DATABASE_FILE, create)
        super().__init__(str(folder), database, FolderPictures(folder))
        self._thread = threading.local()
        self._cache = SearchCache(database, folder / "search")

    def index(self) -> None:
        self._sweep()
        for model in self.descriptor_models():
            self._cache.segments(model)

    def _nearest(
        self, descriptor: Array, model: str, filters: Filters, limit: int, exact: bool
    ) -> dict[int, float]:
        chain = self._cache.segments(model)
        with self.database.transaction() as sql:
            selection = selection_of(sql, filters)
        scan = getattr(self._thread, "scan", None)
        if scan is None or not np.array_equal(scan.descriptor, descriptor):
            scan = self._thread.scan = segments.Scan(descriptor)
        # The long part, during which other threads may use the database.
        proposals = [
            scan.scored(each.name, each.columns, selection)
            for each in chain
            if each.size
        ]
        with self.database.transaction() as sql:
            return folder_search.nearest(
                sql, proposals, reach(chain), descriptor, model, selection, limit
            )

    def _sweep(self) -> None:
        self._cache.forget()
        super()._sweep()
