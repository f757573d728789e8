import sqlite3
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from roadsight import Filters, StoreError, open_store
from roadsight.passages import Crossing, Measures, Turn
from tests.passages import JPEG, START, passage, put, recording, unit

GATE = recording()


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store", create=True) as opened:
        yield opened


def pictures(store):
    return {
        path.relative_to(store.folder).as_posix()
        for path in store.folder.rglob("*.jpg")
    }


def test_passage_comes_back_whole(store):
    given = passage(
        GATE,
        1,
        measures=Measures(
            (Crossing("stop", "forward", 1.25),), Turn(None, "stop", None, 1.25), 48.5
        ),
    )
    put(store, GATE, [given])
    [found] = store.passages()
    assert replace(found, bestshots=given.bestshots) == given
    np.testing.assert_allclose(found.path, given.path, atol=1e-6)
    np.testing.assert_allclose(found.descriptor, given.descriptor, atol=1e-3)
    assert store.picture(found.bestshots[0].image) == JPEG
    assert replace(store.recordings()[0], still=None) == GATE


def test_only_a_higher_revision_replaces_a_passage_and_its_pictures(store):
    writer = put(store, GATE, [passage(GATE, 1, time_s=1)])
    writer.save(GATE, [passage(GATE, 1, time_s=3, revision=3)], None)
    writer.save(GATE, [passage(GATE, 1, time_s=2, revision=2)], None)
    [found] = store.passages()
    assert found.revision == 3
    assert pictures(store) == {found.bestshots[0].image, store.recordings()[0].still}


def test_replacement_shows_in_one_step(store):
    put(store, GATE, [passage(GATE, 1), passage(GATE, 2)])
    writer = store.begin(GATE, [GATE.id])
    writer.save(GATE, [passage(GATE, 1, colour="blue")], None)
    assert [each.description for each in store.passages()] == ["red suv"] * 2
    writer.commit()
    [found] = store.passages()
    assert found.description == "blue suv"
    assert pictures(store) == {found.bestshots[0].image}


def test_replacement_that_crashed_leaves_the_old_and_is_cleared_later(store):
    put(store, GATE, [passage(GATE, 1)])
    before = pictures(store)
    crashed = store.begin(GATE, [GATE.id])
    crashed.save(GATE, [passage(GATE, 2)], None)
    store.begin(GATE, [GATE.id]).discard()
    with pytest.raises(StoreError, match="another run"):
        crashed.commit()
    assert [each.first_seen_s for each in store.passages()] == [1]
    assert pictures(store) == before


def test_narrow_filter_gives_the_true_nearest_of_the_rows_that_pass(store):
    colours = ["red"] * 290 + ["green"] * 10
    put(
        store,
        GATE,
        [passage(GATE, n, colour=each, bestshots=()) for n, each in enumerate(colours)],
    )
    query = unit(0)
    matches = store.nearest(query, "net", Filters(colours=["green"]), 5)
    expected = sorted(range(290, 300), key=lambda n: -unit(n) @ query)[:5]
    assert [each.passage.first_seen_s for each in matches] == expected
    assert store.nearest(query, "another net", Filters(), 5) == []


def test_times_filter_dated_passages_and_offsets_filter_all(store):
    undated = recording("lane", start=None)
    for each in (GATE, undated):
        put(store, each, [passage(each, number) for number in (10, 20, 30)])

    def found(**filters):
        return [
            (each.camera, each.first_seen_s)
            for each in store.passages(Filters(**filters))
        ]

    assert found(since=START + timedelta(seconds=25)) == [("gate", 30)]
    assert found(since=20.2, until=21.0) == [("gate", 20), ("lane", 20)]
    assert found(cameras=["lane'; DROP TABLE passages; --"]) == []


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


def test_picture_outside_the_store_is_refused(store):
    with pytest.raises(StoreError):
        store.picture("bestshots/../roadsight.db")
