"""Pictures that no row names any more.

They are listed in the transaction that lets go of them, and stay listed until their
files are gone. So neither a crash nor an outage leaves one behind for good.
"""

from collections.abc import Collection, Iterable

from roadsight.store.pictures import Pictures
from roadsight.store.sql import Database, Sql, column


def add(sql: Sql, names: Iterable[str]) -> None:
    """A name that ends in a slash stands for all that is under it."""
    query = "INSERT INTO doomed_pictures VALUES (?) ON CONFLICT DO NOTHING"
    sql.many(query, [(name,) for name in names])


def strike_off(sql: Sql, names: Collection[str]) -> None:
    if names:
        sql.run("DELETE FROM doomed_pictures WHERE image IN ?", list(names))


def remove(database: Database, pictures: Pictures, names: Collection[str]) -> None:
    if not names:
        return
    folders = {name for name in names if name.endswith("/")}
    for folder in folders:
        pictures.remove_under(folder.removesuffix("/"))
    pictures.remove(set(names) - folders)
    with database.unordered() as sql:
        strike_off(sql, names)


def remove_all(database: Database, pictures: Pictures) -> None:
    while True:
        with database.transaction() as sql:
            names = column(sql, "SELECT image FROM doomed_pictures LIMIT 1000")
        if not names:
            return
        remove(database, pictures, names)
