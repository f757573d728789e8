"""format_1/ is a store of painted cars that release 0.1.0 analysed and corrected."""

import json
import shutil
import sqlite3
from functools import partial
from pathlib import Path

import pytest

from roadsight import Corrections, Filters, StoreError, counts, open_store
from tests.passages import passage, put, recording

RELEASED = Path(__file__).with_name("format_1")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "store")


@pytest.fixture
def read_only_disk(monkeypatch):
    """Permissions do not stop root, so SQLite itself is told not to write."""

    def connect(real, path, *arguments, **options):
        place = f"{path.as_uri()}?mode=ro" if path else path
        return real(place, *arguments, **options, uri=True)

    monkeypatch.setattr(sqlite3, "connect", partial(connect, sqlite3.connect))


def holds(new, old):
    """Later releases may add fields."""
    if isinstance(old, dict):
        return all(holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old, strict=True))
    return new == old


def assert_whole(folder):
    lines = (RELEASED / "passages.jsonl").read_text().splitlines()
    with open_store(folder) as store:
        found = list(store.passages())
        assert holds([each.as_json() for each in found], list(map(json.loads, lines)))
        assert store.changes(0).cursor == store.latest_change()
        assert len(store.changes(0).passages) == len(found)
        first = found[0]
        assert store.picture(first.bestshots[0].image).startswith(b"\xff\xd8")
        at_gate = Filters(since=first.recording_start)
        [match] = store.nearest(first.descriptor, first.descriptor_model, at_gate, 1)
        assert match.passage == first
        assert len(store.corrections()) == len(store.described()) + 2 == 4
        assert len(store.minutes(unlinked=True)) == 1
    assert counts(folder) == json.loads((RELEASED / "counts.json").read_text())


def test_store_of_format_1_opens_whole_and_can_be_added_to(folder):
    assert_whole(folder)
    Corrections(folder).undo(2)
    with open_store(folder) as store:
        put(store, recording("new"), [passage(recording("new"), 1)])
        assert len(list(store.passages())) == 6


def test_store_of_format_1_is_read_from_a_read_only_disk(folder, read_only_disk):
    assert_whole(folder)
    with pytest.raises(StoreError, match="readonly"):
        Corrections(folder).undo(2)
    name = "roadsight.db"
    assert (folder / name).read_bytes() == (RELEASED / name).read_bytes()


def test_upgrade_that_is_cut_short_leaves_format_1(folder, monkeypatch):
    def full_disk(_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr("roadsight.store.event_rows.fill", full_disk)
        with pytest.raises(StoreError, match="disk is full"):
            open_store(folder)
    assert_whole(folder)
