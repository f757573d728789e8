from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from roadsight import Corrections, Filters, StoreError, UsageError
from roadsight.api.keeping import Keeping
from roadsight.passages import Part
from roadsight.store import Mark
from tests.passages import passage, put, recording, unit
from tests.store.contents import pictures, vehicles_counted

AGES_DAYS = (400, 100, 40, 1)
FILE = (Part("a.mp4", 1, "head", "digest"),)


@pytest.fixture
def aged(store):
    """A passage of each age, and an undated one."""
    starts = [datetime.now(UTC) - timedelta(days) for days in AGES_DAYS]
    given = []
    for number, start in enumerate([*starts, None]):
        given.append(passage(of := recording(start=start), number))
        put(store, of, given[-1:])
    return given


def kept(store):
    return {
        int(each.first_seen_s): (
            each.descriptor is not None,
            each.bestshots[0].image in pictures(store),
        )
        for each in store.passages()
    }


def test_nothing_is_deleted_by_default(store, location, aged):
    assert not any(Keeping(location).retention().values())
    assert not any(Keeping(location).expire().values())
    assert kept(store) == dict.fromkeys(range(5), (True, True))


def test_each_part_has_its_own_retention_and_counts_stay(store, location, aged, caplog):
    keeping = Keeping(location)
    keeping.retention(pictures="30d", descriptors="90d")
    keeping.retention(passages="365 days")
    lost = {"passages": 1, "descriptors": 1, "pictures": 2}
    assert keeping.expire(dry_run=True) == lost
    assert len(pictures(store)) == 10
    assert keeping.expire() == lost
    whole = (True, True)
    assert kept(store) == {1: (False, False), 2: (True, False), 3: whole, 4: whole}
    assert len(pictures(store)) == 4
    assert len(store.nearest(unit(0), "net", Filters(), 9)) == 3
    assert store.descriptor_models() == {"net": 3}
    assert vehicles_counted(store) == 5
    assert "undated" in caplog.text
    assert not any(keeping.expire().values())


def test_hold_keeps_a_passage_whole_through_revisions(store, location, aged):
    keeping = Keeping(location, "someone", "case 12")
    keeping.retention(pictures="2d", descriptors="2d", passages="2d")
    oldest = store.recordings()[0]
    assert keeping.hold(aged[0].id[:8]) == aged[0].id
    writer = store.resume(oldest)
    writer.save(oldest, [replace(aged[0], revision=2)], None)
    keeping.expire()
    assert kept(store) == dict.fromkeys([0, 3, 4], (True, True))
    assert [each.held for each in store.recordings()] == [True] + [False] * 4
    assert [each["note"] for each in keeping.holds()] == ["case 12"]
    with pytest.raises(StoreError, match="is held"):
        keeping.erase(aged[0].id)
    keeping.release(aged[0].id)
    keeping.expire()
    writer.save(oldest, aged[:1], None)
    assert kept(store).keys() == {3, 4}
    assert vehicles_counted(store) == 5


def test_erased_passage_comes_back_by_no_replay_or_new_analysis(store, location):
    gate = recording()
    given = [passage(gate, 1), passage(gate, 2)]
    writer = put(store, gate, given)
    Corrections(location).drop(given[0].id)
    with pytest.raises(UsageError, match="whole id"):
        Keeping(location).erase(given[0].id[:8])
    Keeping(location, "someone").erase(given[0].id)
    Corrections(location).undo(1)
    writer.save(gate, [replace(given[0], revision=9)], None)
    assert not any(given[0].id in image for image in pictures(store))
    again = store.begin(gate, [gate.id])
    again.save(gate, given, None)
    again.commit()
    assert [each.id for each in store.passages()] == [given[1].id]
    assert [each["author"] for each in Keeping(location).tombstones()] == ["someone"]


def test_pictures_that_could_not_be_removed_go_the_next_time(store, location, aged):
    with disk_away(store):
        Keeping(location).erase(aged[0].id)
    Keeping(location).expire()
    assert not any(aged[0].id in image for image in pictures(store))


@pytest.mark.parametrize("length", ["0d", "-3d", "6m", "30", "6 months", ""])
def test_doubtful_retention_is_refused(store, location, length):
    with pytest.raises(UsageError):
        Keeping(location).retention(passages=length)
    assert store.retention().passages is None


@contextmanager
def disk_away(store):
    def refuse(_, names):
        if names:
            raise StoreError("the disk is away")

    with pytest.MonkeyPatch.context() as patch, pytest.raises(StoreError, match="away"):
        for method in ("remove", "remove_under"):
            patch.setattr(type(store.pictures), method, refuse)
        yield


def test_erasure_that_was_cut_short_is_finished_by_doing_it_again(store, location):
    put(store, gate := recording(), [car := passage(gate, 1)])
    mark = Mark(car.id, datetime.now(UTC), "someone")
    with disk_away(store):
        Keeping(location).erase(car.id)
    assert Keeping(location).erase(car.id) == car.id
    assert not any(car.id in image for image in pictures(store))
    assert store.erase(mark) == ["gate"]


def test_outage_leaves_no_picture_of_an_earlier_revision_or_analysis(store, location):
    gate = recording()
    writer = put(store, gate, [car := passage(gate, 1)])
    later = replace(car.bestshots[0], time_s=1.25)
    with disk_away(store):
        writer.save(gate, [replace(car, revision=2, bestshots=(later,))], None)
    Keeping(location).erase(car.id)
    assert not any(car.id in image for image in pictures(store))

    stricter = store.begin(gate, [gate.id])
    with disk_away(store):
        stricter.commit()
    Keeping(location).expire()
    assert pictures(store) == set()
    with pytest.raises(StoreError, match="another run"):
        writer.save(gate, [passage(gate, 2)], None)
    assert pictures(store) == set()


def test_picture_that_a_later_revision_takes_back_stays(store, location):
    gate = recording()
    writer = put(store, gate, [car := passage(gate, 1)])
    later = replace(car.bestshots[0], time_s=1.25)
    with disk_away(store):
        writer.save(gate, [replace(car, revision=2, bestshots=(later,))], None)
    writer.save(gate, [replace(car, revision=3)], None)
    Keeping(location).expire()
    assert kept(store) == {1: (True, True)}


def test_reader_that_was_away_for_months_still_hears_of_an_erasure(store, location):
    put(store, gate := recording(), [car := passage(gate, 1)])
    cursor = store.latest_change()
    Keeping(location).erase(car.id)
    store.expire(datetime.now(UTC) + timedelta(90))
    assert store.changes(cursor).removed == [car.id]


def test_stream_keeps_its_still_for_as_long_as_it_goes_on(store, location):
    put(
        store, recording(start=datetime.now(UTC) - timedelta(9), duration_s=777_000), []
    )
    Keeping(location).retention(pictures="2d")
    Keeping(location).expire()
    assert store.recordings()[0].still in pictures(store)
    store.expire(datetime.now(UTC) + timedelta(3))
    assert pictures(store) == set()


@pytest.mark.parametrize(
    ("time_s", "parts", "shown"),
    [(2, FILE, True), (302, FILE, False), (2, (), False), (302, (), True)],
)
def test_erasure_takes_a_still_that_shows_the_vehicle(
    store, location, time_s, parts, shown
):
    put(store, gate := recording(parts=parts), [car := passage(gate, 1, time_s)])
    Keeping(location).erase(car.id)
    assert (pictures(store) == set()) is shown
    assert (store.recordings()[0].still is None) is shown
