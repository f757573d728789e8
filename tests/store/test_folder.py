import shutil
import sqlite3
from datetime import UTC, datetime

import numpy as np
import pytest

from roadsight import Filters, StoreError, UsageError, open_store
from roadsight.report.folder import write_overview
from roadsight.store import Mark
from tests.passages import START, passage, put, recording, unit

GATE = recording()


def test_store_of_a_newer_format_is_refused_untouched(store):
    path = store.folder / "roadsight.db"
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer roadsight"):
        open_store(store.folder, create=True)
    assert path.read_bytes() == before


def test_damaged_or_missing_store_is_named(tmp_path):
    with pytest.raises(StoreError, match="no store here"):
        open_store(tmp_path)
    (tmp_path / "roadsight.db").write_text("not a database " * 100)
    with pytest.raises(StoreError, match=r"roadsight\.db: file is not a database"):
        open_store(tmp_path, create=True)


@pytest.mark.parametrize(
    "address", ["mysql://me:secret@db/x", "host=db password=secret"]
)
def test_other_address_is_refused_without_being_repeated(address):
    with pytest.raises(UsageError, match="postgresql://") as raised:
        open_store(address, create=True)
    assert "secret" not in str(raised.value)


@pytest.fixture
def cached(store, monkeypatch):
    monkeypatch.setattr("roadsight.store.search_cache.MAX_BEHIND", 5)
    put(store, GATE, [passage(GATE, each, bestshots=()) for each in range(20)])
    store.index()
    return store.folder


def nearest_to(folder, number):
    with open_store(folder) as store:
        return store.nearest(unit(number), "net", Filters(), 1)[0].passage.first_seen_s


@pytest.mark.parametrize("size", [0, 50, 1500])
def test_damaged_search_cache_is_made_again(cached, size):
    [path] = (cached / "search").iterdir()
    whole = path.read_bytes()
    path.write_bytes(whole[:size])
    assert nearest_to(cached, 7) == 7
    assert path.read_bytes() == whole


def test_search_needs_no_cache_where_none_can_be_written(cached):
    shutil.rmtree(cached / "search")
    (cached / "search").touch()
    assert nearest_to(cached, 7) == 7


def test_cache_of_a_database_that_was_put_back_is_not_believed(cached, tmp_path):
    copy = shutil.copytree(cached, tmp_path / "copy")
    for folder, first in ((cached, 100), (copy, 200)):
        with open_store(folder) as store:
            more = [passage(GATE, first + each, bestshots=()) for each in range(200)]
            store.resume(GATE).save(GATE, more, None)
            store.index()
    shutil.rmtree(copy / "search")
    shutil.copytree(cached / "search", copy / "search")
    assert [nearest_to(copy, each) for each in range(390, 400)] == list(range(390, 400))


def test_erased_descriptor_is_in_no_file(cached, store):
    vector = unit(7)
    traces = [
        vector.astype("<f2").tobytes(),
        (vector * 127 / np.abs(vector).max()).round().astype(np.int8).tobytes()[:6],
    ]

    def found():
        files = [path.read_bytes() for path in cached.rglob("*") if path.is_file()]
        return [any(trace in each for each in files) for trace in traces]

    assert found() == [True, True]
    store.erase(Mark(passage(GATE, 7).id, datetime.now(UTC), "test"))
    assert found() == [False, False]


def test_passage_erased_while_the_report_is_written_is_not_left_in_it(
    store, location, monkeypatch
):
    put(store, gate := recording(), [car := passage(gate, 1)])
    read = store.passages

    def read_then_erase():
        found = list(read())
        store.erase(Mark(car.id, START, "another process"))
        return found

    monkeypatch.setattr(store, "passages", read_then_erase)
    write_overview(store)
    for name in ("passages.jsonl", "report.html"):
        assert car.id not in (location / name).read_text(encoding="utf-8")
