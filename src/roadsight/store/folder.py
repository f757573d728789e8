"""The store of one process: a folder with an SQLite file and JPEG files."""

import json
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from roadsight.errors import StoreError
from roadsight.events import Events
from roadsight.passages import Passage, Recording
from roadsight.records import Array
from roadsight.store import corrections, passage_rows, rows
from roadsight.store.database import Database
from roadsight.store.folder_writer import PICTURES, FolderWriter
from roadsight.store.protocol import Correction, Filters, Match, Measure

DATABASE_FILE = "roadsight.db"
_PAGE = 2000
"""Rows read in one transaction: a reader holds up writers for no longer than that."""
_JOINED = "passages JOIN recordings ON recordings.key = recording"


class FolderStore:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        try:
            if create:
                (folder / PICTURES).mkdir(parents=True, exist_ok=True)
            elif not (folder / DATABASE_FILE).is_file():
                raise StoreError(f"{folder}: no store here; `analyze --out` makes one")
        except OSError as error:
            raise StoreError(f"{folder}: {error.strerror}") from error
        self._database = Database(folder / DATABASE_FILE, create)

    def begin(self, recording: Recording, replaces: Collection[str]) -> FolderWriter:
        return FolderWriter(self._database, self.folder, recording, replaces)

    def recordings(self, camera: str | None = None) -> list[Recording]:
        with self._database.transaction() as connection:
            found = connection.execute(
                f"SELECT *, {corrections.STANDS_ON_RECORDING} AS corrected "
                "FROM recordings WHERE shown AND camera = coalesce(?, camera) "
                "ORDER BY camera, start_epoch_s NULLS LAST, key",
                [camera],
            )
            return [rows.recording_from(row) for row in found]

    def passages_by_id(self, beginning: str, limit: int) -> list[Passage]:
        query = (
            f"SELECT passages.key FROM {_JOINED} "
            "WHERE shown AND NOT dropped "
            "AND passages.id >= ? AND passages.id < ? LIMIT ?"
        )
        return list(self._load(self._keys(query, [beginning, f"{beginning}~", limit])))

    def passages(self, filters: Filters | None = None) -> Iterator[Passage]:
        where, parameters = rows.conditions(filters or Filters())
        query = (
            f"SELECT passages.key FROM {_JOINED} WHERE {where} "
            "ORDER BY start_epoch_s + first_seen_s NULLS LAST, "
            "camera, recordings.key, first_seen_s, passages.id"
        )
        return self._load(self._keys(query, parameters))

    def nearest(
        self, descriptor: Array, model: str, filters: Filters, limit: int
    ) -> list[Match]:
        where, parameters = rows.conditions(filters)
        keys: list[int] = []
        cosines = [np.zeros(0, np.float32)]
        with self._database.transaction() as connection:
            found = connection.execute(
                f"SELECT passage, vector FROM {_JOINED} "
                "JOIN descriptors ON passage = passages.key "
                f"WHERE model = ? AND {where}",
                [model, *parameters],
            )
            while page := found.fetchmany(_PAGE):
                page_keys, blobs = zip(*page, strict=True)
                keys += page_keys
                vectors = rows.vectors_from(b"".join(blobs)).reshape(len(page), -1)
                cosines.append(vectors @ descriptor)
        best = np.argsort(-np.concatenate(cosines), kind="stable")[:limit]
        return [
            Match(passage, round(min(1.0, float(passage.descriptor @ descriptor)), 4))
            for passage in self._load([keys[index] for index in best])
            if passage.descriptor is not None
        ]

    def events(
        self, camera: str, kinds: Collection[str], speeds: bool
    ) -> dict[str, list[Events]]:
        with self._database.transaction() as connection:
            return passage_rows.read_events(connection, camera, kinds, speeds)

    def recount(self, recordings: Sequence[Recording], measure: Measure) -> None:
        with self._database.transaction(write=True) as connection:
            for recording in recordings:
                passage_rows.remeasure(connection, recording, measure)

    def correct(self, correction: Correction, added: Passage | None = None) -> int:
        with self._database.transaction(write=True) as connection:
            return corrections.make(connection, correction, added)

    def undo(self, number: int) -> None:
        with self._database.transaction(write=True) as connection:
            corrections.undo(connection, number)

    def corrections(self) -> list[Correction]:
        with self._database.transaction() as connection:
            return corrections.read(connection)

    def picture(self, image: str) -> bytes:
        path = (self.folder / image).resolve()
        if not path.is_relative_to((self.folder / PICTURES).resolve()):
            raise StoreError(f"{image}: no picture of this store")
        try:
            return path.read_bytes()
        except OSError as error:
            raise StoreError(f"{path}: {error.strerror}") from error

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _keys(self, query: str, parameters: Sequence[object]) -> list[int]:
        with self._database.transaction() as connection:
            return [key for (key,) in connection.execute(query, parameters)]

    def _load(self, keys: list[int]) -> Iterator[Passage]:
        for start in range(0, len(keys), _PAGE):
            page = keys[start : start + _PAGE]
            with self._database.transaction() as connection:
                found = connection.execute(
                    "SELECT passages.*, details.*, recordings.id AS recording_id, "
                    f"camera, start_epoch_s, model, vector FROM {_JOINED} "
                    "JOIN details ON details.passage = passages.key "
                    "LEFT JOIN descriptors ON descriptors.passage = passages.key "
                    "WHERE passages.key IN (SELECT value FROM json_each(?))",
                    [json.dumps(page)],
                )
                by_key = {row["key"]: row for row in found}
            yield from (rows.passage_from(by_key[key]) for key in page if key in by_key)
