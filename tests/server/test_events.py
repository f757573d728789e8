import json
from contextlib import contextmanager
from dataclasses import replace

import httpx2

from roadsight import Keys
from roadsight.api.server.listening import listening
from tests.passages import passage, put, recording
from tests.server.serving import bearer, ids, ok, refusal


@contextmanager
def following(address, key, **headers):
    """Gives each event's type and data."""
    headers |= bearer(key) | {"Accept": "text/event-stream"}
    with (
        httpx2.Client(timeout=60, trust_env=False) as client,
        client.stream("GET", f"{address}/v1/events", headers=headers) as reply,
    ):
        assert reply.headers["Content-Type"].startswith("text/event-stream")

        def events():
            fields = {}
            for line in reply.iter_lines():
                if line:
                    fields.update([line.split(": ", 1)])
                else:
                    yield fields.pop("event"), json.loads(fields.pop("data"))

        yield events()


def next_change(events):
    return next((kind, data) for kind, data in events if kind != "cursor")


def test_batches_miss_nothing_and_hold_only_the_cameras_asked_for(api, store):
    gate, other = recording(), recording("other")
    put(store, other, [passage(other, n) for n in range(100, 110)])
    put(store, gate, cars := [passage(gate, n) for n in range(7)])
    assert ok(api.viewer.get("events"))["events"] == []
    ok(api.admin.delete(f"passages/{cars.pop().id}"), 204)
    asked, events = {"cursor": 0, "limit": 3, "camera": "gate"}, []
    while (batch := ok(api.viewer.get("events", params=asked)))["events"]:
        events += batch["events"]
        asked["cursor"] = batch["cursor"]
    assert [each["type"] for each in events] == ["passage"] * 6 + ["removed"]
    assert ids(events[:6]) == [each.id for each in cars]
    assert "not of this store" in refusal(api.viewer.get("events?cursor=999"), 422)


def test_stream_is_live_resumes_and_ends_with_its_key(api, store, location):
    gate, key = recording(), api.keys["viewer"]
    writer = put(store, gate, [passage(gate, 0)])
    with listening(api.app, api.backend) as address:
        with following(address, key) as events:
            assert next(events)[0] == "cursor"
            writer.save(gate, [first := passage(gate, 1)], None)
            assert next_change(events)[1]["id"] == first.id
            _, cursor = next(events)
        writer.save(
            gate, [second := passage(gate, 2), replace(first, revision=2)], None
        )
        with following(address, key, **{"Last-Event-ID": str(cursor)}) as events:
            missed = [next_change(events)[1]["passage"] for _ in range(2)]
            assert {(each["id"], each["revision"]) for each in missed} == {
                (second.id, 1),
                (first.id, 2),
            }
            Keys(location).revoke(key)
            kind, problem = next_change(events)
            assert (kind, list(events)) == ("error", [])
            assert "revoked" in problem["detail"]
