from dataclasses import replace

import pytest

from roadsight import search
from tests.journeys.city import sighting, three_cameras
from tests.passages import passage, put, recording
from tests.server.serving import ids, ok, refusal


def pages(ask, name):
    cursor = None
    while True:
        page = ok(ask({"cursor": cursor} if cursor else {}))
        yield page[name]
        if not (cursor := page["next_cursor"]):
            return


@pytest.mark.usefixtures("city")
def test_search_answers_as_the_command_does(api, location):
    found = ok(api.viewer.post("search", json={"passage": "0007a", "limit": 5}))
    expected = search(location, passage="0007a", limit=5).matches
    assert found["matches"] == [each.as_json() for each in expected]
    assert set(ids(found["matches"][:2])) == {"0007b", "0007c"}
    assert found["matches"][0]["match_probability"] > 0.9
    as_form = api.viewer.post(
        "search", data={"passage": "0007a", "limit": 5, "text": ""}
    )
    assert ok(as_form) == found


@pytest.mark.usefixtures("city")
def test_confirmed_matches_sharpen_the_query_and_rejected_ones_leave(api, location):
    asked = {"passage": "0007a", "confirmed": ["0007b"], "limit": 3}
    [best, second, third] = ok(api.viewer.post("search", json=asked))["matches"]
    alone = search(location, passage="0007a", camera="c", limit=1).matches[0]
    assert best["id"] == alone.passage.id == "0007c"
    assert best["similarity"] > alone.similarity
    rest = ok(api.viewer.post("search", json=asked | {"rejected": [second["id"]]}))
    assert ids(rest["matches"])[:2] == [best["id"], third["id"]]
    assert len(rest["matches"]) == 3


@pytest.mark.usefixtures("city")
@pytest.mark.parametrize(
    ("filters", "cameras"),
    [
        ({}, "abc"),
        ({"camera": ["a", "c"]}, "ac"),
        ({"near": "0,5,1500"}, "ab"),
        ({"near": [0, 5, 1500], "camera": ["b", "c"]}, "b"),
        ({"area": "4,0.005,6,1"}, "bc"),
        ({"area": "170,-1,6,0.005"}, "a"),
        ({"area": "10,10,11,11"}, ""),
        ({"until": "2026-03-14T07:00:40Z"}, "a"),
        ({"colour": "blue"}, ""),
    ],
)
def test_filters_narrow_lists_and_searches_alike(api, filters, cameras):
    listed = ok(api.viewer.get("passages", params=filters))["passages"]
    asked = filters | {"passage": "0007a", "limit": 100}
    matches = ok(api.viewer.post("search", json=asked))["matches"]
    assert {each["camera"] for each in listed} == set(cameras)
    assert set(ids(matches)) == set(ids(listed)) - {"0007a"}


def test_caller_is_told_what_was_not_searched(api, store):
    put(store, lost := recording("lost", None), [passage(lost, 1)])
    by_time = ok(api.viewer.get("passages", params={"since": "2026-01-01"}))
    assert "undated footage of lost" in by_time["warnings"][0]
    by_area = ok(api.viewer.get("passages", params={"near": "0,0,10"}))
    assert "no location: lost" in by_area["warnings"][0]


@pytest.mark.parametrize("order", ["oldest", "newest"])
def test_pages_neither_repeat_nor_skip_while_passages_come_and_go(api, store, order):
    dated, undated, late = recording("a"), recording("b", None), recording("c")
    # Five at each moment, so that pages end among ties.
    first = [passage(dated, n, n // 5) for n in range(20)]
    second = [passage(undated, 100 + n, n // 5) for n in range(10)]
    put(store, dated, first)
    put(store, undated, second)
    asked, seen = {"limit": 3, "order": order}, []
    for page in pages(
        lambda more: api.viewer.get("passages", params=asked | more), "passages"
    ):
        if not seen:
            put(store, late, [passage(late, 200, 0), passage(late, 201, 99)])
            ok(api.admin.delete(f"passages/{page[-1]['id']}"), 204)
        seen += [each["id"] for each in page if each["camera"] != "c"]
    step = 1 if order == "oldest" else -1
    assert seen == [each.id for each in first[::step] + second[::step]]


@pytest.mark.usefixtures("city")
def test_better_match_that_arrives_between_pages_pushes_no_other_out(api, store):
    asked = {"passage": "0007a", "limit": 7}
    whole = ids(ok(api.viewer.post("search", json=asked | {"limit": 100}))["matches"])
    late, seen = replace(three_cameras()[1], id="late", camera="d"), []
    for page in pages(
        lambda more: api.viewer.post("search", json=asked | more), "matches"
    ):
        if not seen:
            put(store, late, [sighting(late, 7, 50)])
        seen += ids(page)
    assert seen == [*whole[:7], "0007d", *whole[7:]]


@pytest.mark.usefixtures("city")
def test_journeys_come_in_pages_and_with_their_passage(api):
    asking = pages(
        lambda more: api.viewer.get("journeys", params={"limit": 5} | more), "journeys"
    )
    found = [each for page in asking for each in page]
    assert ids(found) == [f"{n:04}a" for n in range(20) if n % 5]
    summary = ok(api.viewer.get("journeys/summary"))
    assert [(each["route"], each["vehicles"]) for each in summary["routes"]] == [
        (["a", "b", "c"], 16)
    ]
    own = ok(api.viewer.get("passages/0007b"))["journey"]
    assert ids(own["passages"]) == ["0007a", "0007b", "0007c"]
    assert ok(api.viewer.get("passages/0005a"))["journey"] is None


@pytest.mark.usefixtures("city")
@pytest.mark.parametrize(
    ("asked", "status", "cause"),
    [
        ({"color": "red"}, 422, "color: unknown"),
        ({"colour": "tartan"}, 422, "tartan"),
        ({"camera": "z"}, 422, "no camera 'z'"),
        ({"make": "a\0b"}, 422, "NUL"),
        ({"limit": 1001}, 422, "1000"),
        ({"since": "soon"}, 422, "soon"),
        ({"near": "91,0,1"}, 422, "latitude"),
        ({"cursor": "e30"}, 422, "cursor"),
        ({"passage": "0007a", "text": "van"}, 422, "only one"),
        ({"passage": "0007"}, 404, "no passage"),
        ({"image": "%"}, 422, "no picture"),
        ({"text": "red van"}, 409, "accurate"),
    ],
)
def test_wrong_search_is_refused_with_its_cause(api, asked, status, cause):
    assert cause in refusal(api.viewer.post("search", json=asked), status)


def test_search_of_an_empty_store_finds_nothing(api):
    assert ok(api.viewer.post("search"))["matches"] == []
    assert ok(api.viewer.get("journeys"))["journeys"] == []
    assert ok(api.counts.get("counts")) == {"counts": []}
    assert "body" in refusal(api.viewer.post("search?colour=red"), 422)
    as_curl_sends = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = api.viewer.post("search", content='{"limit": 1}', headers=as_curl_sends)
    assert "Content-Type" in refusal(reply, 422)
