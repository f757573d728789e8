from dataclasses import replace
from datetime import UTC, datetime
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsight import Corrections, open_store
from roadsight.api.journeys import journeys
from roadsight.pipeline.linking import Linker
from roadsight.reid import assignment
from roadsight.reid.links import Link
from roadsight.reid.places import Places
from roadsight.reid.routes import chained
from roadsight.reid.visits import course
from roadsight.store.retention import Retention
from tests.journeys.city import (
    camera,
    fill,
    one_of,
    pairs,
    sighting,
    three_cameras,
    traffic,
    true_pairs,
)
from tests.passages import put


def linked(store, least=0.7):
    Linker(store).update()
    return pairs(store, least)


@pytest.mark.parametrize("placed", [True, False])
def test_vehicles_are_followed_from_camera_to_camera(store, placed):
    fill(store, three_cameras() if placed else [*map(camera, "abc")])
    assert linked(store) == true_pairs()


def test_learned_travel_times_tell_exact_look_alikes_apart(store):
    fill(store, three_cameras(), like=one_of(12))
    found, sure = linked(store), pairs(store, 0.9)
    assert len(found & true_pairs()) >= 0.95 * len(found) >= 0.7 * len(true_pairs())
    assert sure <= true_pairs()


def test_one_vehicle_alone_is_linked(store):
    for each, time_s in zip(three_cameras(), (0, 70, 160), strict=True):
        put(store, each, [sighting(each, 1, time_s)])
    assert linked(store) == true_pairs(2)


def test_no_link_is_faster_than_any_vehicle(store):
    fill(store, [camera("a", 0), camera("b", 20)])
    assert linked(store, least=0) == set()


def test_strangers_are_not_linked(store):
    for number, each in enumerate(three_cameras()):
        put(store, each, [sighting(each, 100 * number + n, 5 * n) for n in range(80)])
    assert linked(store) == set()


def test_vehicle_that_one_camera_missed_is_linked_past_it(store):
    cameras = three_cameras()
    seen = traffic(cameras)
    for each in cameras:
        put(store, each, [one for one in seen[each.camera] if one.id[3:] != "7b"])
    assert ("0017a", "0017c") in linked(store)


def test_links_do_not_depend_on_the_order_of_arrival(store, tmp_path):
    cameras = three_cameras()
    options = {"vehicles": 40, "every_s": 30, "like": one_of(9)}
    seen = fill(store, cameras, **options)
    assert linked(store) == true_pairs(40)
    with open_store(tmp_path / "late", create=True) as late:
        linker = Linker(late)
        writers = {each.camera: late.begin(each, []) for each in cameras}
        for half, each in product((slice(15, None), slice(15)), cameras[::-1]):
            writers[each.camera].save(each, seen[each.camera][half], None)
            linker.update()
        assert set(late.links()) == set(store.links())
        assert len({link.minute // 15 for link in late.links()}) > 1
        assert late.minutes(unlinked=True) == {}


def test_linker_reads_only_the_minutes_that_changed(store, monkeypatch):
    cameras = three_cameras()
    fill(store, cameras)
    linker, read = Linker(store), []
    linker.update()
    passages_in = store.passages_in
    monkeypatch.setattr(
        store, "passages_in", lambda *span: read.append(span) or passages_in(*span)
    )
    linker.update()
    assert read == []
    store.resume(cameras[1]).save(cameras[1], [sighting(cameras[1], 5, 108)], None)
    linker.update()
    assert len(read) == 1
    assert ("0005a", "0005b") in pairs(store)


def test_links_follow_drops_classes_and_undoing(store):
    fill(store, three_cameras())
    corrections = Corrections(store.folder)
    dropped = corrections.drop("0007b")
    assert not any("0007b" in pair for pair in pairs(store, 0))
    corrections.undo(dropped)
    assert pairs(store) == true_pairs()
    for each in "ab":
        corrections.set_class(f"0008{each}", "van")
    assert [
        each.id for each in journeys(store.folder, vehicle_class="van").journeys
    ] == ["0008a"]


def test_links_outlive_their_descriptors_but_not_a_drop(store):
    fill(store, three_cameras())
    linked(store)
    store.set_retention(Retention(descriptors=1))
    assert store.expire(datetime(2100, 1, 1, tzinfo=UTC))["descriptors"]
    Corrections(store.folder).drop("0007b")
    Linker(store).update(everything=True)
    assert pairs(store) == {pair for pair in true_pairs() if "0007b" not in pair}


def test_links_follow_a_corrected_clock(store):
    fill(store, [camera("a", 0), camera("b", 1)])
    corrections = Corrections(store.folder)
    corrections.shift_clock("3h", "b")
    assert pairs(store, 0) == set()
    corrections.shift_clock(-3 * 3600 + 20, "b")
    [way] = journeys(store.folder).travel_times()
    assert (way["vehicles"], way["median_s"]) == (48, pytest.approx(100, abs=1.5))


def test_links_follow_a_new_analysis(store):
    cameras = three_cameras()
    seen = fill(store, cameras)
    linked(store)
    writer = store.begin(cameras[2], [cameras[2].id])
    writer.save(cameras[2], [replace(one, id=f"{one.id}2") for one in seen["c"]], None)
    writer.commit()
    assert linked(store) == {
        (earlier, later.replace("c", "c2")) for earlier, later in true_pairs()
    }


def test_undated_standing_and_otherwise_described_passages_are_not_linked(
    store, caplog
):
    first = camera("a", 0)
    put(store, first, [sighting(first, 1, 0)])
    for each, changes in (
        (camera("undated", 1, start=None), {}),
        (camera("parked", 1), {"moved": False}),
        (camera("other", 1), {"descriptor_model": "another"}),
    ):
        put(store, each, [sighting(each, 1, 80, **changes)])
    assert journeys(store.folder).journeys == []
    assert "undated footage of undated" in caplog.text
    assert "another, which has no calibration" in caplog.text


def test_passages_are_linked_once_their_model_is_calibrated(store, calibrations):
    fill(store, three_cameras())
    away = (calibrations / "net.json").rename(calibrations / "away")
    assert linked(store) == set()
    away.rename(calibrations / "net.json")
    assert linked(store) == true_pairs()


def test_passage_that_two_blocks_claim_goes_to_the_surer_link():
    def link(earlier, later, probability):
        return Link(0, earlier, later, "a", "b", 0, 9, "car", "car", probability)

    [journey] = chained([link("1", "2", 0.6), link("1", "3", 0.9), link("3", "4", 0.8)])
    assert [stop.passage for stop in journey.stops] == ["1", "3", "4"]
    assert journey.probability == 0.72


def test_wait_in_view_does_not_move_the_middle_of_a_path():
    centres = [(0, 0.1), *((t, 0.2 + t % 2 / 100) for t in range(1, 60)), (67, 0.9)]
    path = np.array([(t, x, 0.5, x, 0.5, 1) for t, x in centres])
    first_s, middle_s, _, *headings = course(sighting(camera("a"), 1, 0, path=path))
    assert middle_s - first_s == pytest.approx(62.4, abs=0.1)
    assert headings == [0, 0]


def test_distance_is_short_across_the_date_line():
    east, west = camera("east"), camera("west")
    east.drawing["location"] = {"lat": 0, "lon": 179.995}
    west.drawing["location"] = {"lat": 0, "lon": -179.995}
    assert Places([east, west]).distance_m("east", "west") == pytest.approx(1112, abs=1)


@given(st.lists(st.floats(-8, 8), min_size=2, max_size=2), st.floats(-8, 8))
def test_shares_are_exact_where_rival_links_make_no_loop(rivals, other):
    a, b, c = odds = np.exp([*rivals, other])
    shares = assignment.probabilities(np.array([0, 0, 1]), np.array([2, 3, 3]), odds)
    exact = np.array([a + a * c, b, c + a * c]) / (1 + a + b + c + a * c)
    assert shares == pytest.approx(exact)


def test_look_alikes_that_drive_together_are_not_told_apart_by_a_hair():
    ends = np.array([0, 0, 1, 1]), np.array([2, 3, 2, 3])
    odds = np.array([300.0, 200, 200, 300])
    shares = assignment.probabilities(*ends, odds)
    exact = (300 + 300**2) / (1 + 1000 + 300**2 + 200**2)
    held = assignment.allowing_for_swaps(*ends, odds, shares)
    assert held[[0, 3]] == pytest.approx(exact, abs=0.01)
