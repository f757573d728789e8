from datetime import timedelta

import pytest

from roadsight.api.journeys import Selection, journeys_in
from roadsight.api.server.journey_pages import journeys_after, start_of
from roadsight.reid.links import MINUTE_S, Link
from tests.journeys.city import three_cameras
from tests.passages import START, put
from tests.server.serving import ok, refusal

STARTS_S = [*range(0, 20_000, 700), *range(900_000, 904_000, 500)]


@pytest.fixture
def slow_journeys(store):
    """Hours of them, and more ten days later. Each takes 50 minutes from a to c."""
    for each in three_cameras():
        put(store, each, [])
    links = []
    for start_s in STARTS_S:
        for step, cameras in enumerate(("ab", "bc")):
            left_s = START.timestamp() + start_s + 1500 * step
            ids = [f"{start_s}{camera}" for camera in cameras]
            minute, times_s = int(left_s + 1500) // MINUTE_S, (left_s, left_s + 1500)
            links.append(Link(minute, *ids, *cameras, *times_s, "car", "car", 0.9))
    store.replace_links(0, 0, links)


@pytest.mark.usefixtures("slow_journeys")
@pytest.mark.parametrize(
    "asked",
    [
        {},
        {"since": 5000, "until": 901_000},
        {"camera": "c", "since": START + timedelta(hours=2)},
        {"camera": "c", "until": 8000},
    ],
)
def test_pages_hold_what_one_reading_gives(store, asked):
    whole = journeys_in(store, selection := Selection(**asked)).journeys
    assert list(journeys_after(store, selection)) == whole
    assert list(journeys_after(store, selection, start_of(whole[3]))) == whole[4:]


@pytest.mark.usefixtures("slow_journeys")
def test_first_page_reads_only_its_own_hours(api, store, monkeypatch):
    read, links = [], store.links

    def noted(*minutes):
        read.extend(found := list(links(*minutes)))
        return found

    monkeypatch.setattr(store, "links", noted)
    assert len(ok(api.viewer.get("journeys?limit=2"))["journeys"]) == 2
    assert max(each.later_epoch_s for each in read) < START.timestamp() + 4 * 3600


@pytest.mark.usefixtures("slow_journeys")
def test_summary_of_too_long_a_time_is_refused(api, monkeypatch):
    monkeypatch.setattr("roadsight.api.server.journey_pages.MOST_SUMMED_LINKS", 20)
    assert "shorter time" in refusal(api.viewer.get("journeys/summary"), 422)
    assert ok(api.viewer.get("journeys/summary?since=900000"))["journeys"] == 8
