"""What a store of either kind holds."""

from pathlib import Path


def pictures(store):
    folder = Path(store.pictures.place)
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*.jpg")}


def vehicles_counted(store, camera="gate"):
    events = store.events(camera, ["vehicle"], False)
    return sum(len(each.times_s) for group in events.values() for each in group)
