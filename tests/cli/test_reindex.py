from pathlib import Path
from threading import Event

import cv2
import pytest

from roadsight.api import reindexing
from roadsight.store import open_store
from tests.identities import pictured, striped
from tests.passages import put, recording

REINDEX = "models", "reindex", "--store", "store", "--json"


@pytest.fixture
def store(tmp_path):
    """Five passages that an earlier model, `net`, described."""
    gate = recording()
    with open_store(tmp_path / "store", create=True) as opened:
        put(opened, gate, [pictured(gate, number) for number in range(5)])
    return tmp_path / "store"


def passages(store):
    with open_store(store) as opened:
        return list(opened.passages())


def test_reindexed_store_is_searched_by_picture(roadsight, store):
    before = passages(store)
    [done], _ = roadsight(*REINDEX)
    assert (done["described"], done["searchable"]) == (5, 5)
    cv2.imwrite("query.png", striped(3, view=9))
    found, _ = roadsight("search", "--store", store, "--image", "query.png", "--json")
    assert found[0]["id"] == before[3].id
    after = passages(store)
    assert [each.as_json() for each in after] == [each.as_json() for each in before]
    assert all("net" in each.other_descriptors for each in after)
    assert roadsight(*REINDEX)[0][0]["described"] == 0


def test_stopped_reindexing_goes_on_where_it_was(store, monkeypatch):
    monkeypatch.setattr(reindexing, "PAGE", 2)
    stop = Event()
    [first] = reindexing.reindex(store, stop=stop, progress=lambda *_: stop.set())
    steps = []
    [second] = reindexing.reindex(store, progress=lambda *step: steps.append(step))
    assert (first.described, second.described, second.searchable) == (2, 3, 5)
    assert steps == [(2, 3), (3, 3)]


def test_passage_that_lost_its_pictures_is_named_and_others_go_on(roadsight, store):
    lost, halved, *_ = passages(store)
    for shot in lost.bestshots:
        Path(store, shot.image).unlink()
    Path(store, halved.bestshots[0].image).write_bytes(b"")
    [done], err = roadsight(*REINDEX, status=1)
    assert (done["described"], done["unreadable"]) == (4, 1)
    assert lost.id in err
    assert passages(store)[0].descriptor_model == "net"


def test_accurate_preset_adds_the_vector_for_words(roadsight, store, monkeypatch):
    class Words:
        id = "words"

        def embed(self, picture):
            return picture.mean(axis=(0, 1))

    monkeypatch.setattr(reindexing, "load_siglip", lambda _: Words())
    [main, words], _ = roadsight("models", "--preset", "accurate", *REINDEX[1:])
    assert (words["model"], words["searchable"]) == ("words", 5)
    assert {each.descriptor_model for each in passages(store)} == {main["model"]}
