from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from roadsight import Filters, StoreError, open_store
from roadsight.passages import (
    AxleEvidence,
    Axles,
    Bestshot,
    Change,
    Crossing,
    Measures,
    Span,
    Turn,
    Wheel,
)
from roadsight.records import Attribute
from tests.passages import JPEG, START, passage, put, recording, unit
from tests.store.contents import pictures

GATE = recording()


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


def test_picture_outside_the_store_is_refused(store):
    with pytest.raises(StoreError):
        store.picture("bestshots/../roadsight.db")


def test_axles_evidence_changes_and_all_descriptors_come_back(store):
    axles = Axles(5, 0.9, None, (9, 11))
    wheels = (
        Wheel((0.1, 0.7, 0.2, 0.9), 0.8),
        Wheel((0, 0, 1, 1), 0.4, "off the line"),
    )
    shot = Bestshot(
        1,
        (1, 2, 3, 4),
        0.5,
        {"make": Attribute("Škoda", 0.5)},
        evidence=AxleEvidence(axles, wheels, (0, 0.8, 1, 0.9)),
    )
    given = passage(
        GATE,
        1,
        attributes={"roof box": Attribute("Yes", 0.7), "make": Attribute(None, 0.1)},
        bestshots=(shot,),
        axles=axles,
        changes=(Change("many axles", "body_type", "van", None),),
        other_descriptors={"words": unit(5, 768)},
    )
    put(store, GATE, [given])
    [found] = store.passages()
    assert found == given
    assert found.other_descriptors.keys() == {"words"}
    np.testing.assert_allclose(
        found.other_descriptors["words"], unit(5, 768), atol=1e-3
    )


def test_revisions_in_one_batch_count_once(store):
    put(store, GATE, [passage(GATE, 1, revision=each) for each in (2, 3, 1)])
    assert [each.revision for each in store.passages()] == [3]
    [events] = store.events("gate", ["vehicle"], False)[GATE.id]
    assert events.times_s.tolist() == [1]
    assert store.described() == {("gate", "net"): 1}


def test_replay_by_a_resumed_writer_takes_nothing_back(store):
    early = replace(GATE, complete=False, coverage=(Span(0, 10),))
    store.resume(early).save(early, [passage(GATE, 1)], None)
    store.resume(early).save(GATE, [passage(GATE, 2)], None)
    store.resume(early).save(early, [passage(GATE, 1)], None)
    assert store.recordings() == [GATE]
    assert store.count(Filters()) == len(pictures(store)) == 2


def test_writers_that_race_store_each_passage_once(store, location):
    def write(_):
        with open_store(location) as own:
            writer = own.resume(GATE)
            for number in range(8):
                writer.save(GATE, [passage(GATE, number, 40_000 * number)], None)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, range(3)))
    assert store.count(Filters()) == len(pictures(store)) == 8
    assert len(store.events("gate", ["vehicle"], False)[GATE.id][0].times_s) == 8


def test_new_models_descriptors_are_added_resumably(store):
    given = [passage(GATE, number) for number in range(3)]
    writer = put(store, GATE, [*given, passage(GATE, 3, bestshots=())])
    first, second, third = store.undescribed("new", main=True)
    writer.save(GATE, [replace(given[1], revision=2)], None)
    store.add_descriptors("new", [(first, unit(7, 8)), (second, unit(8, 8))], main=True)
    left = store.undescribed("new", main=True)
    assert [each.id for each in left] == [second.id, third.id]
    [match] = store.nearest(unit(7, 8), "new", Filters(), 5)
    assert (match.passage.revision, match.passage.descriptor_model) == (1, "new")
    assert match.passage.other_descriptors.keys() == {"net"}
    assert store.descriptor_models() == {"net": 4, "new": 1}
    assert store.described() == {("gate", "net"): 3, ("gate", "new"): 1}
