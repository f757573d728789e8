"""Updates of the cluster's runs, as they come after crashes: again, and late."""

from dataclasses import replace

from roadsight.passages import Span
from roadsight.pipeline.receiving import Update, receive
from roadsight.pipeline.recount import recount
from roadsight.traffic.drawing import Drawing
from tests.passages import passage, recording

WHOLE = recording()
BEGUN = replace(WHOLE, complete=False, coverage=(Span(0, 10),))


def run(number, numbers, replaces=(), of=WHOLE):
    """Its beginning, an update for each passage, and its end."""
    begun = replace(BEGUN, id=of.id)
    return [
        Update(begun, number, replaces),
        *(Update(begun, number, replaces, (passage(of, each),)) for each in numbers),
        Update(of, number, replaces, last=True),
    ]


def published(store, updates):
    return [each.first_seen_s for one in updates for each in receive(store, one)]


def held(store):
    return [each.first_seen_s for each in store.passages()]


def test_new_analysis_shows_and_is_published_in_one_step(store):
    assert published(store, run(1, [1, 2])) == [1, 2]
    *updates, last = run(2, [2, 3], [WHOLE.id])
    assert (published(store, updates), held(store)) == ([], [1, 2])
    assert (published(store, [last]), held(store)) == ([2, 3], [2, 3])


def test_any_update_that_comes_again_changes_nothing(store):
    first, second = run(1, [1, 2]), run(2, [3], [WHOLE.id])
    published(store, first + second)
    for update in first + second:
        assert published(store, [update]) in ([], [3])
        assert (held(store), store.recordings()) == ([3], [WHOLE])


def test_recording_that_another_replaced_does_not_come_back(store):
    longer, first = replace(WHOLE, id="rlonger"), run(1, [1])
    published(store, first + run(2, [1, 2], [WHOLE.id], longer) + first)
    assert (held(store), store.recordings()) == ([1, 2], [longer])


def test_analysis_that_was_cut_short_displaces_no_whole_one(store):
    cut_short = run(2, [3], [WHOLE.id], BEGUN)
    assert published(store, run(1, [1, 2]) + cut_short + cut_short) == [1, 2]
    assert (held(store), store.recordings()) == ([1, 2], [WHOLE])
    assert published(store, run(3, [4], [WHOLE.id])) == held(store) == [4]


def test_passage_that_was_on_its_way_is_measured_by_the_new_drawing(store):
    beginning, early, late, end = run(1, [1, 2])
    published(store, [beginning, early])
    line = {"name": "new", "points": [[0, 0.5], [1, 0.5]]}
    recount(store, "gate", Drawing(lines=[line]), WHOLE.zone)
    published(store, [late, end])
    assert [each.line for one in store.passages() for each in one.crossings] == [
        "new"
    ] * 2
