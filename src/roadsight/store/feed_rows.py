"""The streams that `roadsight serve` reads: each camera's settings, as JSON."""

from roadsight.store.sql import Sql


def read(sql: Sql) -> dict[str, str]:
    return dict(sql.rows("SELECT id, settings FROM feeds ORDER BY id"))


def put(sql: Sql, camera: str, settings: str) -> None:
    sql.run(
        "INSERT INTO feeds VALUES (?, ?) "
        "ON CONFLICT (id) DO UPDATE SET settings = excluded.settings",
        camera,
        settings,
    )


def remove(sql: Sql, camera: str) -> None:
    sql.run("DELETE FROM feeds WHERE id = ?", camera)
