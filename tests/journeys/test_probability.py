from dataclasses import replace

import numpy as np
import pytest

from roadsight import StoreError, UsageError, search
from roadsight.passages import Axles
from roadsight.pipeline.linking import Linker
from roadsight.records import Attribute
from tests.journeys.city import camera, fill, look, sighting, three_cameras
from tests.passages import put


def chances(store, passage="0001a", **options):
    found = search(store.folder, passage=passage, **options).matches
    return {match.passage.id: match.match_probability for match in found}


def two_cameras(store, later, km=1, **dating):
    first, second = camera("a", 0, **dating), camera("b", km, **dating)
    put(store, first, [sighting(first, 1, 0)])
    crowd = [sighting(second, vehicle, vehicle) for vehicle in range(100, 130)]
    put(store, second, crowd + later(second))


def test_rare_look_is_likely_and_strangers_are_not(store):
    two_cameras(store, lambda b: [sighting(b, 1, 80)])
    found = chances(store)
    assert found.pop("0001b") > 0.9
    assert max(found.values()) < 0.01


def test_vehicle_that_never_passed_has_no_likely_match(store):
    two_cameras(store, lambda b: [])
    assert max(chances(store).values()) < 0.1


def test_one_likeness_means_less_in_a_larger_network(store):
    two_cameras(store, lambda b: [sighting(b, 1, 80, descriptor=look(1, 5, noise=0.9))])
    among_two = chances(store)["0001b"]
    for number in range(6):
        other = camera(f"k{number}", 1)
        put(store, other, [sighting(other, 200 + number, 80)])
    among_eight = chances(store)["0001b"]
    odds = [each / (1 - each) for each in (among_two, among_eight)]
    assert odds[0] == pytest.approx(4 * odds[1], rel=0.1)


def test_look_alikes_share_the_probability_whatever_is_shown(store):
    two_cameras(store, lambda b: [sighting(b, n, 80 * n, like=1) for n in range(1, 21)])
    everything = chances(store, limit=50)
    assert max(everything.values()) < 0.25
    for shown in ({"limit": 1}, {"since": 75, "until": 85}, {"since": 1500}):
        assert chances(store, **shown).items() <= everything.items()


def test_conflicting_attributes_count_against_a_match(store):
    same = {"descriptor": look(1, 5)}
    two_cameras(
        store,
        lambda b: [
            sighting(b, 1, 80, **same),
            sighting(b, 2, 90, body_type="bus", **same),
            sighting(b, 3, 99, body_type="sedan", **same),
        ],
    )
    found = chances(store)
    assert found["0001b"] == found["0003b"] > 2 * found["0002b"]


def test_impossible_journey_has_no_chance_and_is_no_rival(store):
    two_cameras(store, lambda b: [sighting(b, 2, 60, like=1), sighting(b, 1, 900)], 20)
    found = chances(store)
    assert found["0002b"] == 0
    assert found["0001b"] > 0.5


def test_time_rules_nothing_out_in_undated_footage(store):
    two_cameras(store, lambda b: [sighting(b, 1, 1)], km=20, start=None)
    assert chances(store)["0001b"] > 0.9


def test_two_vehicles_in_one_picture_are_not_one(store, caplog):
    gate = camera("a", start=None)
    put(store, gate, [sighting(gate, 1, 0), sighting(gate, 2, 0, like=1)])
    assert chances(store) == {"0002a": 0}
    assert chances(store, ["0001a", "0002a"]) == {}
    assert "are two vehicles" in caplog.text


def test_learned_travel_times_pick_one_of_several_look_alikes(store):
    fill(
        store,
        three_cameras(),
        like=lambda vehicle: 13 if vehicle in (3, 22, 41) else None,
    )
    assert chances(store, "0013a", camera="c")["0013c"] < 0.5
    Linker(store).update()
    found = chances(store, "0013a", camera="c")
    assert found.pop("0013c") > 0.9
    assert found["0003c"] < 0.05
    assert found["0022c"] < 0.05
    assert max(found.values()) < 0.2


def test_several_passages_find_a_vehicle_better_than_one(store):
    for view, each in enumerate(three_cameras()):
        seen = sighting(each, 1, 80 * view, descriptor=look(1, view, noise=0.8))
        put(store, each, [seen, sighting(each, 2 + view, 50)])
    one, both = (
        search(store.folder, passage=ids, limit=1).matches[0]
        for ids in ("0001a", ["0001a", "0001b", "0001a"])
    )
    assert both.passage.id == "0001c"
    assert both.match_probability > chances(store)["0001c"]
    assert both.similarity > one.similarity


def test_model_with_no_calibration_has_no_probability(store, calibrations):
    two_cameras(store, lambda b: [sighting(b, 1, 80)])
    (calibrations / "net.json").unlink()
    assert set(chances(store).values()) == {None}


def test_passages_of_another_model_are_named_with_the_remedy(store, caplog):
    two_cameras(store, lambda b: [sighting(b, 1, 80, descriptor_model="old")])
    assert "0001b" not in chances(store)
    assert "1 passages of b" in caplog.text
    assert "models reindex" in caplog.text
    with pytest.raises(StoreError, match=r"different models.*models reindex"):
        chances(store, ["0001a", "0001b"])
    with pytest.raises(StoreError, match=r"32 passages.*models reindex"):
        search(store.folder, image=np.zeros((40, 40, 3), np.uint8))


@pytest.fixture
def fleet(store):
    gate = camera("a")
    gate.settings["attributes.operator"] = "own"
    values = {"make": "Škoda", "model": "Octavia", "service": "taxi"}
    values |= {"viewpoint": "rear_side", "operator": "Acme, Ltd"}
    taxi, truck = sighting(gate, 1, 0), sighting(gate, 2, 9, axles=Axles(5, 0.9, None))
    known = {name: Attribute(value, 0.9) for name, value in values.items()}
    put(store, gate, [replace(taxi, attributes=known), truck])
    return store.folder


@pytest.mark.parametrize(
    ("options", "found"),
    [
        (["--make", "škoda", "--make", "Ford"], ["0001a"]),
        (["--model", "OCTAVIA", "--service", "Taxi"], ["0001a"]),
        (["--viewpoint", "rear side"], ["0001a"]),
        (["--attribute", "operator=acme, ltd"], ["0001a"]),
        (["--attribute", "body_type=car"], ["0002a"]),
        (["--axles", "4+"], ["0002a"]),
        (["--axles", "2-4,6"], []),
    ],
)
def test_search_filters_by_every_attribute(roadsight, fleet, options, found):
    rows, _ = roadsight("search", "--store", fleet, "--json", *options)
    assert [row["id"] for row in rows] == found


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"axles": "many"}, "no number of axles"),
        ({"axles": "5-3"}, "no number of axles"),
        ({"axles": 0}, "no number of axles"),
        ({"service": "limousine"}, "no service"),
        ({"attributes": {"owner": "Acme"}}, "no attribute of this store.*operator"),
        ({"text": "red van", "passage": "0001a"}, "only one of"),
    ],
)
def test_wrong_filter_is_named(fleet, options, message):
    with pytest.raises(UsageError, match=message):
        search(fleet, **options)
