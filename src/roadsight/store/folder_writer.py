"""Writes one analysis into a folder store.

A picture is written before the row that names it and removed after it, so a crash may
leave a spare file but never a missing one.
"""

import json
import shutil
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from sqlite3 import Connection

from roadsight.errors import StoreError
from roadsight.passages import Passage, Recording
from roadsight.store import corrections, rows
from roadsight.store.database import Database
from roadsight.store.passage_rows import insert_passage

PICTURES = "bestshots"
_SUBFOLDER_S = 3600


class FolderWriter:
    def __init__(
        self,
        database: Database,
        folder: Path,
        recording: Recording,
        replaces: Collection[str],
    ) -> None:
        self._database = database
        self._folder = folder
        self._replaces = json.dumps(list(replaces))
        self._camera = recording.camera
        # What a crashed replacement left behind.
        self._remove("NOT shown AND id = ?", recording.id)
        with database.transaction(write=True) as connection:
            start = recording.start
            row = connection.execute(
                "INSERT INTO recordings "
                "(id, shown, camera, given_start, start_epoch_s, parts, settings, "
                "timing, timezone, drawing) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT DO NOTHING RETURNING key",
                (
                    recording.id,
                    not replaces,
                    recording.camera,
                    start and start.isoformat(),
                    start and start.timestamp(),
                    json.dumps([asdict(part) for part in recording.parts]),
                    json.dumps(recording.settings),
                    json.dumps(recording.timing),
                    recording.timezone,
                    json.dumps(recording.drawing),
                ),
            ).fetchone()
        if row is None:
            raise self._taken_over()
        self._key: int = row["key"]
        self._pictures = _pictures_of(recording.id, self._key)

    def save(
        self, recording: Recording, passages: Sequence[Passage], still: bytes | None
    ) -> None:
        with self._database.transaction(write=True) as connection:
            updated = connection.execute(
                "UPDATE recordings SET complete = ?, coverage = ?, gaps = ?, "
                "losses = ?, "
                "width = ?, height = ?, still = coalesce(?, still) WHERE key = ?",
                (
                    recording.complete,
                    rows.spans_text(recording.coverage),
                    rows.spans_text(recording.gaps),
                    json.dumps(recording.losses),
                    *recording.size,
                    still and self._write("still.jpg", still),
                    self._key,
                ),
            )
            if not updated.rowcount:
                raise self._taken_over()
            spare = [
                image for each in passages for image in self._put(connection, each)
            ]
        for image in spare:
            (self._folder / image).unlink(missing_ok=True)

    def commit(self) -> None:
        replaced = "shown AND id IN (SELECT value FROM json_each(?))"
        self._remove(replaced, self._replaces, then_show=True)

    def discard(self) -> None:
        self._remove("key = ?", self._key)

    def _remove(self, where: str, value: object, then_show: bool = False) -> None:
        with self._database.transaction(write=True) as connection:
            query = f"DELETE FROM recordings WHERE {where} RETURNING id, key"
            removed = connection.execute(query, [value]).fetchall()
            show = "UPDATE recordings SET shown = 1 WHERE key = ?"
            if then_show and not connection.execute(show, [self._key]).rowcount:
                raise self._taken_over()
            if then_show:
                corrections.mark_replaced(connection, [each["id"] for each in removed])
        for recording_id, key in removed:
            pictures = self._folder / _pictures_of(recording_id, key)
            shutil.rmtree(pictures, ignore_errors=True)

    def _taken_over(self) -> StoreError:
        return StoreError(f"{self._camera}: another run is analysing the same footage")

    def _put(self, connection: Connection, passage: Passage) -> set[str]:
        """Returns the pictures that only the revision before had."""
        before = connection.execute(
            "SELECT key, revision, bestshots FROM passages "
            "JOIN details ON passage = key WHERE id = ? AND recording = ?",
            (passage.id, self._key),
        ).fetchone()
        if before and before["revision"] >= passage.revision:
            return set()
        subfolder = f"{int(passage.first_seen_s // _SUBFOLDER_S):03}"
        bestshots = tuple(
            replace(shot, image=self._write(f"{subfolder}/{name}", shot.jpeg))
            for shot in passage.bestshots
            if shot.jpeg and (name := f"{passage.id}-{round(shot.time_s * 1000)}.jpg")
        )
        key = before and before["key"]
        insert_passage(
            connection, self._key, replace(passage, bestshots=bestshots), key
        )
        earlier = rows.bestshots_from(before["bestshots"]) if before else ()
        kept = {shot.image for shot in bestshots}
        return {shot.image for shot in earlier if shot.image and shot.image not in kept}

    def _write(self, name: str, jpeg: bytes) -> str:
        image = f"{self._pictures}/{name}"
        path = self._folder / image
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jpeg)
        return image


def _pictures_of(recording_id: str, key: int) -> str:
    return f"{PICTURES}/{recording_id}-{key}"
