"""The cameras that the cluster reads, and which of their files it has sent."""

from dataclasses import dataclass

from roadsight.pipeline.site import Camera

from ..common.servers import Database


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    settings: str | None
    """JSON; None once the camera is removed."""
    version: int


@dataclass(frozen=True, slots=True)
class FileRun:
    version: int
    """The camera's."""
    content: str
    """A digest of the recording's files."""
    run: int
    done: bool


def as_json(camera: Camera) -> str:
    return camera.model_dump_json(by_alias=True, exclude_defaults=True)


class Registry:
    def __init__(self, database: Database) -> None:
        self._rows = database.rows

    def entries(self) -> list[Entry]:
        rows = self._rows(
            "SELECT id, settings, version FROM cluster.cameras ORDER BY id"
        )
        return [Entry(*row) for row in rows]

    def settings(self, camera_id: str) -> str | None:
        query = "SELECT settings FROM cluster.cameras WHERE id = %s"
        return next((text for (text,) in self._rows(query, [camera_id])), None)

    def is_seeded(self, camera: Camera) -> bool:
        query = "SELECT 1 FROM cluster.seeds WHERE camera = %s AND digest = sha256(%s)"
        return bool(self._rows(query, [camera.id, as_json(camera).encode()]))

    def note_seed(self, camera: Camera) -> None:
        self._rows(
            "INSERT INTO cluster.seeds VALUES (%s, sha256(%s)) "
            "ON CONFLICT (camera) DO UPDATE SET digest = excluded.digest",
            [camera.id, as_json(camera).encode()],
        )

    def put(self, camera: Camera) -> None:
        """Putting what is there already disturbs nothing."""
        self._rows(
            "INSERT INTO cluster.cameras VALUES (%s, %s) ON CONFLICT (id) DO UPDATE "
            "SET settings = excluded.settings, version = excluded.version "
            "WHERE cameras.settings IS DISTINCT FROM excluded.settings",
            [camera.id, as_json(camera)],
        )

    def remove(self, camera_id: str) -> bool:
        return bool(
            self._rows(
                "UPDATE cluster.cameras SET settings = NULL, version = DEFAULT "
                "WHERE id = %s AND settings IS NOT NULL RETURNING 1",
                [camera_id],
            )
        )

    def forget(self, entry: Entry) -> None:
        """Unless it has been put again meanwhile."""
        query = "DELETE FROM cluster.cameras WHERE id = %s AND version = %s"
        self._rows(query, [entry.id, entry.version])

    def runs(self, camera_id: str) -> dict[str, FileRun]:
        """By recording."""
        rows = self._rows(
            "SELECT recording, version, content, run, done FROM cluster.runs "
            "WHERE camera = %s",
            [camera_id],
        )
        return {recording: FileRun(*rest) for recording, *rest in rows}

    def note(self, camera_id: str, recording: str, run: FileRun) -> None:
        self._rows(
            "INSERT INTO cluster.runs VALUES (%s, %s, %s, %s, %s, %s) "
            "ON CONFLICT (camera, recording) DO UPDATE SET version = excluded.version, "
            "content = excluded.content, run = excluded.run, done = excluded.done "
            "WHERE runs.run <= excluded.run",
            [camera_id, recording, run.version, run.content, run.run, run.done],
        )
