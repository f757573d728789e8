import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from roadsight import Filters, StoreError, UsageError, analyze, counts, open_store
from roadsight.errors import StoreUnavailableError
from roadsight.store import Mark, Retention
from tests.cli.conftest import roadsight  # noqa: F401
from tests.cluster.city import PASSWORD
from tests.footage import GREEN, Car, clip, site, stored
from tests.passages import JPEG, passage, put, recording, unit
from tests.store.test_format_1 import RELEASED

GATE = recording()


def tables(postgres, location, beginning):
    query = f"SELECT relname FROM pg_class WHERE relname ~ '^{beginning}' ORDER BY 1"
    return [name for (name,) in postgres.run(query, location.rpartition("/")[2])]


def test_replicas_that_start_at_once_make_one_store(location):
    def start(number):
        with open_store(location, create=True) as store:
            put(store, recording(f"camera {number}"), [])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(start, range(4)))
    with open_store(Path(location)) as store:
        assert len(store.recordings()) == 4


def test_missing_or_newer_store_is_named_and_left_alone(postgres, location):
    with pytest.raises(StoreError, match="no store here"):
        open_store(location)
    assert tables(postgres, location, "passages") == []
    with open_store(location, create=True) as store, store.database.session() as sql:
        sql.run("UPDATE settings SET value = '99' WHERE name = 'format'")
    with pytest.raises(StoreError, match="newer roadsight"):
        open_store(location, create=True)


@pytest.mark.parametrize(
    "password",
    ["hunter2", "x@hunter2", "hunter2/x", "hunter2%zz", "hunter2%ff", "a hunter2"],
)
def test_wrong_or_badly_written_password_is_in_no_message(postgres, password):
    with pytest.raises((StoreError, UsageError), match="password") as raised:
        open_store(postgres.url(password=password))
    assert "hunter2" not in str(raised.value)
    assert raised.value.__cause__ is None


def test_outage_is_told_apart_and_the_store_goes_on_after_it(postgres, store, location):
    writer = put(store, GATE, [passage(GATE, 1)])
    with pytest.raises(StoreError) as raised:
        writer.save(GATE, [passage(GATE, 2, colour="r\0d")], None)
    assert not isinstance(raised.value, StoreUnavailableError)
    postgres.stop()
    try:
        with pytest.raises(StoreUnavailableError, match="refused"):
            open_store(location)
    finally:
        postgres.start()
    writer.save(GATE, [passage(GATE, 2)], None)
    assert store.count(Filters()) == 2


def test_past_days_are_indexed_and_emptied_ones_dropped(
    postgres, store, location, monkeypatch
):
    monkeypatch.setattr("roadsight.store.partitions.MIN_INDEXED", 2)
    now = datetime.now(UTC)
    days = [recording(start=now + timedelta(each)) for each in (-9, -2, 1)]
    for each in days:
        put(store, each, [passage(each, number) for number in range(3)])
    store.set_retention(Retention(passages=5))
    store.expire(now)
    store.index()
    store.index()
    names = [f"descriptors_{each.start:%Y%m%d}" for each in days]
    assert tables(postgres, location, r"descriptors_\d+$") == names[1:]
    [graph] = tables(postgres, location, r"descriptors_\d+_\w{12}$")
    assert graph.startswith(names[1])
    assert len(store.nearest(unit(1), "net", Filters(), 9)) == 6


@pytest.mark.parametrize("place", ["database", "bucket"])
def test_pictures_come_and_go_with_their_passages(
    location, place, request, monkeypatch
):
    if place == "bucket":
        monkeypatch.setenv("ROADSIGHT_PICTURES", request.getfixturevalue("bucket"))
    with open_store(location, create=True) as store:
        put(store, GATE, [passage(GATE, 1), passage(GATE, 2)])
    monkeypatch.delenv("ROADSIGHT_PICTURES", raising=False)
    with open_store(location) as store:
        assert place == "database" or store.pictures.place.startswith("s3://")
        given = list(store.passages())
        erased, replaced = (each.bestshots[0].image for each in given)
        store.erase(Mark(given[0].id, datetime.now(UTC), "test"))
        assert store.picture(replaced) == JPEG
        with pytest.raises(StoreError, match="no picture"):
            store.picture(erased)
        store.begin(GATE, [GATE.id]).commit()
        with pytest.raises(StoreError, match="no picture"):
            store.picture(replaced)


def test_bucket_that_refuses_loses_no_passage_and_shows_no_key(
    location, bucket, monkeypatch
):
    open_store(location, create=True, pictures=bucket).close()
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    with open_store(location) as store:
        with pytest.raises(StoreUnavailableError, match="403") as raised:
            put(store, GATE, [passage(GATE, 1)])
        assert "hunter2" not in str(raised.value)
        assert store.count(Filters()) == 0


def test_pictures_are_pointed_elsewhere_only_once_they_are_there(
    store, location, tmp_path
):
    put(store, GATE, [passage(GATE, 1)])
    with pytest.raises(UsageError, match="copy them"):
        open_store(location, pictures=str(tmp_path / "empty"))
    moved = Path(store.pictures.place).rename(tmp_path / "moved")
    open_store(location, pictures=str(moved)).close()
    with open_store(location) as again:
        assert again.picture(next(again.passages()).bestshots[0].image) == JPEG


@pytest.mark.usefixtures("paint_detector")
def test_analysis_into_postgres_equals_that_into_a_folder(location, tmp_path):
    video = clip(tmp_path / "gate.mp4", [Car(1.5), Car(4.5, GREEN)], 6)
    for out in (location, tmp_path / "folder"):
        [camera] = analyze(video, out=out, camera="gate", config=site()).cameras
        assert (camera.passages, camera.crossings) == (2, 2)
    assert stored(location) == stored(tmp_path / "folder")
    moved = site(lines=[{"name": "other", "points": [[0.3, 1], [0.3, 0]]}])
    assert counts(location, config=moved) == counts(tmp_path / "folder", config=moved)
    assert analyze(video, out=location, camera="gate").cameras[0].frames == 0
    with pytest.raises(UsageError, match="folder store"):
        analyze(video, out=location, mot=True)


def test_commands_take_an_address_and_never_show_its_password(
    location,
    tmp_path,
    roadsight,  # noqa: F811
):
    def command(*arguments, status=0):
        out, err = roadsight(*arguments, status=status)
        assert PASSWORD not in f"{out}{err}"
        return out

    source = shutil.copytree(RELEASED, tmp_path / "source")
    first = stored(source)[0].id
    for arguments in (
        ["store", "create", "--pictures", tmp_path / "pictures"],
        ["store", "import", source],
        ["store", "hold", first],
        ["store", "retention", "--pictures", "30d"],
        ["store", "expire"],
        ["search", "--passage", first],
        ["journeys"],
        ["cameras"],
        ["correct", "class", first, "bus"],
        ["export", "--out", tmp_path / "tables"],
    ):
        command(*arguments, "--store", location)
    assert command("counts", "--store", location, "--json") == counts(location)
    command("counts", location, status=2)
    command("counts", "--store", location, location, status=2)
