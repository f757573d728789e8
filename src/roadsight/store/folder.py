"""The store of one process: a folder with an SQLite file and JPEG files."""

from pathlib import Path

import numpy as np

from roadsight.errors import StoreError
from roadsight.records import Array
from roadsight.store.filters import Filters, selection_of
from roadsight.store.pictures import PICTURES, FolderPictures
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
        super().__init__(database, FolderPictures(folder))

    def _nearest(
        self, descriptor: Array, model: str, filters: Filters, limit: int, exact: bool
    ) -> dict[int, float]:
        with self.database.transaction() as sql:
            where, parameters = selection_of(sql, filters).where()
            rows = sql.rows(
                "SELECT key, vector FROM passages JOIN descriptors ON passage = key "
                f"WHERE model = ? AND {where}",
                model,
                *parameters,
            )
            if not rows:
                return {}
            cosines = sql.unpacked([row.vector for row in rows]) @ descriptor
        best = np.argsort(-cosines, kind="stable")[:limit]
        return {rows[index].key: float(cosines[index]) for index in best}
