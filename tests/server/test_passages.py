import csv
import io
from dataclasses import replace

import pytest

from roadsight.api.server import replies
from roadsight.errors import StoreUnavailableError
from roadsight.files import decode_jpeg
from roadsight.passages import AxleEvidence, Axles, Wheel
from tests.journeys.city import camera
from tests.passages import JPEG, passage, put, recording
from tests.server.serving import MARKUP, ids, ok, refusal


def test_passage_comes_with_its_path_wheels_and_pictures(api, store):
    gate, two = recording(), Axles(2, 0.9, None, (2,))
    wheels = (Wheel((0.1, 0.7, 0.3, 1), 0.9), Wheel((0, 0, 0.1, 0.1), 0.4, "too high"))
    [shot] = (car := passage(gate, 1, axles=two)).bestshots
    shot = replace(shot, evidence=AxleEvidence(two, wheels, (0, 0.8, 1, 0.8)))
    put(store, gate, [replace(car, bestshots=(shot,))])

    whole = ok(api.viewer.get(f"passages/{car.id}"))
    assert whole.keys() == replies.WholePassage.model_fields.keys()
    assert whole["path"] == [[1, 0.1, 0.1, 0.2, 0.2], [1.5, 0.6, 0.6, 0.8, 0.8]]
    [shown] = whole["bestshots"]
    assert [each["rejected"] for each in shown["wheels"]] == [None, "too high"]
    assert shown["axles"]["count"] == whole["axles"]["count"] == 2
    picture = api.viewer.get(f"pictures/{shown['image']}")
    assert (picture.content, picture.headers["Cache-Control"]) == (JPEG, "no-store")
    assert decode_jpeg(api.viewer.get(f"passages/{car.id}/evidence").content).size


@pytest.mark.parametrize(
    "path",
    [
        "pictures/roadsight.db",
        "pictures/bestshots/%2E%2E/roadsight.db",
        "pictures/bestshots",
        "pictures/bestshots/none.jpg",
        "passages/000001",
        "passages/no-such-id",
    ],
)
def test_only_the_stores_own_pictures_and_whole_ids_are_found(api, store, path):
    put(store, gate := recording(), [passage(gate, 1)])
    assert "there is no" in refusal(api.viewer.get(path), 404)


@pytest.mark.usefixtures("city")
def test_erasing_removes_pictures_descriptors_and_links_unless_held(api, store):
    put(store, gate := recording(), [pictured := passage(gate, 900)])
    [shot] = ok(api.viewer.get(f"passages/{pictured.id}"))["bestshots"]
    counts = ok(api.counts.get("counts/charts"))
    ok(api.admin.put("passages/0007b/hold", params={"reason": "case 7"}), 204)
    assert ok(api.viewer.get("passages/0007b"))["hold"]["note"] == "case 7"
    assert "held" in refusal(api.admin.delete("passages/0007b"), 409)
    ok(api.admin.delete("passages/0007b/hold"), 204)

    for each in ("0007b", pictured.id):
        ok(api.admin.delete(f"passages/{each}"), 204)
        assert api.viewer.get(f"passages/{each}").status_code == 404
    assert api.viewer.get(f"pictures/{shot['image']}").status_code == 404
    found = ok(api.viewer.post("search", json={"passage": "0007a", "limit": 100}))
    assert "0007b" not in ids(found["matches"])
    assert store.links_of(["0007b"]) == []
    assert ok(api.counts.get("counts/charts")) == counts


def test_timeline_is_in_order_of_time_and_keeps_names_as_text(api, store):
    first, second = camera(MARKUP, 0), camera("=b", 1, zone="Asia/Tokyo")
    put(store, first, [early := passage(first, 1, 10)])
    put(store, second, [late := passage(second, 2, 70)])
    asked = {"passage": [late.id, early.id], "reason": "<b>case</b>"}

    page = api.viewer.post("timeline", json=asked).text
    assert page.index(early.id) < page.index(late.id)
    assert page.count("<img") == page.count("data:image/jpeg") == 2
    assert "<b>" not in page
    table = api.viewer.post("timeline", json=asked | {"format": "csv"}).content
    _, row = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    assert (row["camera"], row["time"]) == ("'=b", "2026-03-14T16:01:10.000+09:00")
    assert (row["since_previous_s"], row["from_previous_m"]) == ("60.0", "1000")


def test_picture_has_no_second_name_that_the_audit_log_would_miss(api, store):
    put(store, gate := recording(), [car := passage(gate, 1)])
    image = store.passages_by_id(car.id, 1)[0].bestshots[0].image
    for other in (f"{image}/", f"{image}/%2E", image.replace("/", "//")):
        assert api.viewer.get(f"pictures/{other}").status_code == 404


def test_erasure_that_fails_halfway_is_logged_and_can_be_finished(api, store):
    put(store, gate := recording(), [car := passage(gate, 1)])
    image = store.passages_by_id(car.id, 1)[0].bestshots[0].image

    def refuse(pictures, _):
        raise StoreUnavailableError(f"{pictures.place}/{image}: away")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(store.pictures), "remove", refuse)
        assert refusal(api.admin.delete(f"passages/{car.id}"), 503) == "the store: away"
    assert [each["passages"] for each in api.audit(action="erase")] == [[car.id]]
    ok(api.admin.delete(f"passages/{car.id}"), 204)
    assert api.viewer.get(f"pictures/{image}").status_code == 404
