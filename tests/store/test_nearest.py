"""Searches give the true nearest, whichever of a store's indexes they go through."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from roadsight import Filters
from roadsight.passages import Axles
from roadsight.records import Attribute
from roadsight.store import Correction, Mark
from tests.passages import START, passage, put, recording, unit

DAY = timedelta(days=1)
NOW = datetime.now(UTC)
NORTH, SOUTH = recording("north"), recording("south", START + DAY)
COUNT = 400


def vehicle(number, **changes):
    values = {
        "colour": "green" if number % 40 == 0 else "red",
        "body_type": ("suv", "sedan")[number % 2],
        "make": ("Škoda", "Ford", "MAN")[number % 3],
        "model": f"Model {number % 7}",
        "service": "taxi" if number % 9 == 0 else "none",
        "viewpoint": ("front", "rear")[number % 5 == 0],
    } | ({"roof's box?": "Yes"} if number % 11 == 0 else {})
    return passage(
        NORTH if number < COUNT / 2 else SOUTH,
        number,
        **{
            "vehicle_class": "truck" if number % 10 == 3 else "car",
            "attributes": {name: Attribute(each, 0.9) for name, each in values.items()},
            "axles": Axles(5 if number % 13 == 0 else 2, 0.9, None),
            "bestshots": (),
        }
        | changes,
    )


@pytest.fixture(params=["indexed", "not indexed"])
def traffic(store, request, monkeypatch):
    """The limits are lowered, so that a few passages take the ways of millions."""
    vehicles = [vehicle(number) for number in range(COUNT)]
    put(store, NORTH, vehicles[: COUNT // 2])
    put(store, SOUTH, vehicles[COUNT // 2 :])
    if request.param == "indexed":
        for name, value in (
            ("search_cache.MAX_BEHIND", 20),
            ("search_cache.SEGMENT_ROWS", 100),
            ("search_cache.PAGE", 16),
            ("partitions.MIN_INDEXED", 10),
            ("postgres_search.MAX_SCANNED", 0),
        ):
            monkeypatch.setattr(f"roadsight.store.{name}", value)
        store.index()
    return store


def found(store, query, filters=None, limit=8):
    matches = store.nearest(query, "net", filters or Filters(), limit)
    return [int(each.passage.first_seen_s) for each in matches]


def truth(query, numbers, limit=8):
    return sorted(numbers, key=lambda number: -unit(number) @ query)[:limit]


def correct(store, action, recording, value=None, passage_id=None):
    values = {recording.id: value}
    entry = Correction(action, recording.camera, values, passage_id, "", NOW, "test")
    return store.correct(entry)


def test_each_filter_gives_the_true_nearest_of_the_rows_that_pass(traffic):
    for filters, passes in (
        (Filters(), lambda n: True),
        (Filters(colours=["green"]), lambda n: n % 40 == 0),
        (Filters(body_types=["suv"]), lambda n: n % 2 == 0),
        (Filters(vehicle_classes=["truck", "bus"]), lambda n: n % 10 == 3),
        (Filters(makes=["ŠKODA", "man"]), lambda n: n % 3 != 1),
        (Filters(models=["model 3"], services=["taxi"]), lambda n: n % 63 == 45),
        (Filters(viewpoints=["rear"]), lambda n: n % 5 == 0),
        (Filters(axle_counts=[5, 6]), lambda n: n % 13 == 0),
        (Filters(attributes={"roof's box?": ["yes"]}), lambda n: n % 11 == 0),
        (Filters(attributes={"make": ["Ford"]}), lambda n: n % 3 == 1),
        (Filters(attributes={"trailer": ["yes"]}), lambda n: False),
        (Filters(cameras=["south"]), lambda n: n >= 200),
        (Filters(cameras=["east"]), lambda n: False),
        (Filters(recordings=[NORTH.id], since=150), lambda n: 150 <= n < 200),
        (Filters(since=START + DAY, until=250), lambda n: 200 <= n <= 250),
        (Filters(until=START + timedelta(seconds=30)), lambda n: n <= 30),
    ):
        numbers = list(filter(passes, range(COUNT)))
        assert found(traffic, unit(1), filters) == truth(unit(1), numbers), filters
        assert [each.first_seen_s for each in traffic.passages(filters)] == numbers
    assert traffic.nearest(unit(1), "another net", Filters(), 5) == []
    assert len(found(traffic, unit(1), limit=10**12)) == COUNT


def test_search_returns_the_full_number_after_many_deletions_and_updates(traffic):
    query = unit(1)
    ranked = truth(query, range(COUNT // 2), COUNT)
    revised = [vehicle(each, revision=2, descriptor=-query) for each in ranked[:90]]
    traffic.resume(NORTH).save(NORTH, revised, None)
    assert found(traffic, query) == truth(query, [*ranked[90:], *range(200, COUNT)])
    traffic.begin(SOUTH, [SOUTH.id]).commit()
    traffic.erase(Mark(vehicle(ranked[90]).id, NOW, "test"))
    assert found(traffic, query) == ranked[91:99]


def test_search_follows_corrections_and_replacements(traffic):
    correct(traffic, "class", NORTH, "bus", vehicle(4).id)
    assert found(traffic, unit(1), Filters(vehicle_classes=["bus"])) == [4]
    dropped = correct(traffic, "drop", NORTH, None, vehicle(1).id)
    assert 1 not in found(traffic, unit(1))
    traffic.undo(dropped)
    assert found(traffic, unit(1))[0] == 1
    correct(traffic, "clock", NORTH, 9 * 86_400)
    later = Filters(since=START + 5 * DAY)
    assert found(traffic, unit(1), later) == truth(unit(1), range(200))
    writer = traffic.begin(SOUTH, [SOUTH.id])
    writer.save(SOUTH, [replace(vehicle(999), descriptor=unit(1))], None)
    assert 999 not in found(traffic, unit(1))
    writer.commit()
    assert found(traffic, unit(1), Filters(cameras=["south"])) == [999]


def test_vehicle_that_stayed_for_days_is_found_on_the_last_of_them(store):
    put(store, NORTH, [vehicle(1, last_seen_s=3 * 86_400), vehicle(2)])
    assert found(store, unit(2), Filters(since=START + 2 * DAY)) == [1]


def test_each_cameras_nearest_are_found_though_another_crowds_them_out(store):
    busy, quiet, lone = (recording(name) for name in ("busy", "quiet", "lone"))
    alike = [unit(0) + 0.1 * unit(n) for n in range(1, 41)]
    alike = [each / np.linalg.norm(each) for each in alike]
    put(store, busy, [passage(busy, n, descriptor=one) for n, one in enumerate(alike)])
    put(store, quiet, [passage(quiet, n) for n in range(100, 110)])
    put(store, lone, [passage(lone, 200)])
    for cameras in (["busy", "quiet", "lone"], ["quiet", "lone"], []):
        assert store.nearest_at(unit(0), "net", cameras, 3) == [
            match
            for camera in cameras
            for match in store.nearest(unit(0), "net", Filters(cameras=[camera]), 3)
        ]
