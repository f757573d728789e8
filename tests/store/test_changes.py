"""Readers that go on from where they were: feeds, and the linker of journeys."""

from dataclasses import replace
from threading import Thread

from roadsight import open_store
from roadsight.passages import Measures
from roadsight.reid.links import Link
from roadsight.store import Mark
from tests.passages import START, passage, put, recording
from tests.store.test_nearest import NOW, correct

GATE = recording()
MINUTE = int(START.timestamp() // 60)


class Mirror:
    def __init__(self, store):
        self.store, self.cursor, self.passages = store, 0, {}

    def caught_up(self):
        while (batch := self.store.changes(self.cursor, 2)).cursor != self.cursor:
            self.cursor = batch.cursor
            for each in batch.removed:
                self.passages.pop(each, None)
            self.passages |= {each.id: each for each in batch.passages}
        return self.passages


def test_reader_of_changes_can_mirror_the_store(store):
    mirror = Mirror(store)
    given = [passage(GATE, number) for number in range(5)]
    writer = put(store, GATE, given)
    replacement = store.begin(GATE, [GATE.id])
    for step in (
        lambda: None,
        lambda: writer.save(GATE, [replace(given[0], revision=2)], None),
        lambda: replacement.save(GATE, [given[1], passage(GATE, 9)], None),
        lambda: correct(store, "drop", GATE, None, given[1].id),
        lambda: correct(store, "class", GATE, "van", given[2].id),
        lambda: store.undo(1),
        lambda: correct(store, "clock", GATE, 3600),
        lambda: store.recount([GATE], lambda p, *_: [Measures(speed_kmh=5)] * len(p)),
        lambda: store.erase(Mark(given[3].id, NOW, "test")),
        replacement.commit,
    ):
        step()
        now = {each.id: each for each in store.passages()}
        assert mirror.caught_up() == now == Mirror(store).caught_up()
    assert len(now) == 2


def test_reader_misses_nothing_while_others_write(store, location):
    def write(camera):
        own = recording(camera)
        with open_store(location) as opened:
            writer = opened.begin(own, [])
            for number in range(15):
                writer.save(own, [passage(own, number, bestshots=())], None)

    mirror = Mirror(store)
    writers = [Thread(target=write, args=[camera]) for camera in "abc"]
    for each in writers:
        each.start()
    for each in writers:
        while each.is_alive():
            mirror.caught_up()
            each.join(0.005)
    assert len(mirror.caught_up()) == 45


def test_minutes_are_due_for_linking_whenever_their_passages_change(store):
    def due():
        versions = store.minutes(unlinked=True)
        store.mark_linked(versions)
        return [minute - MINUTE for minute in versions]

    def recount(**drawing):
        changed = replace(GATE, drawing=GATE.drawing | drawing)
        store.recount([changed], lambda paths, *_: [Measures()] * len(paths))

    put(store, GATE, [passage(GATE, 59), passage(GATE, 120)])
    assert (due(), due()) == ([0, 2], [])
    assert [each.first_seen_s for each in store.passages_in(MINUTE, MINUTE + 1)] == [59]
    recount(lines=[])
    assert due() == []
    recount(location={"lat": 1, "lon": 2})
    assert due() == [0, 2]
    correct(store, "clock", GATE, 2)
    assert due() == [0, 1, 2]


def test_links_are_replaced_by_minute_and_go_with_an_erased_passage(store):
    given = [passage(GATE, number) for number in range(3)]
    put(store, GATE, given)
    one, two = (
        Link(n, given[n - 1].id, given[n].id, "a", "b", 1.5, 2.5, "car", "car", 0.9)
        for n in (1, 2)
    )
    store.replace_links(0, 5, [one, two, two])
    store.replace_links(2, 2, [two])
    assert list(store.links()) == store.links_of([given[1].id]) == [one, two]
    store.erase(Mark(given[0].id, NOW, "test"))
    assert list(store.links()) == [two]
    store.replace_links(0, 5, [one, two])
    assert list(store.links()) == [two]
