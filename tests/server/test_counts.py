import csv
import io

import av
import openpyxl
import pytest

import roadsight
from tests.junction import DRAWN, LINES, drive, fill, nonzero
from tests.server.serving import MARKUP, ids, ok, refusal

SOUTH = {("north", "forward"), ("south", "forward")}


@pytest.fixture
def driven(store, location):
    """Two vehicles go south in the first minute, and one east in the third."""
    paths = [drive("north", "south", 5), drive("north", "south", 20)]
    return fill(location, [*paths, drive("west", "east", 130)])


def counted(api, *names, **asked):
    return nonzero(ok(api.counts.get("counts", params=asked))["counts"], *names)


@pytest.mark.usefixtures("driven")
@pytest.mark.parametrize("what", ["lines", "movements", "speeds"])
def test_counts_are_those_of_the_command(api, location, what):
    rows = ok(api.counts.get("counts", params={"what": what, "bin": "5m"}))["counts"]
    assert rows == roadsight.counts(location, what, bin="5m")


@pytest.mark.parametrize("dated", [True, False])
def test_bin_lists_the_vehicles_that_its_bar_counts(api, store, location, dated):
    paths = [drive("north", "south", 5), drive("north", "south", 55)]
    early, across = fill(location, paths, **{} if dated else {"start": None})
    [chart] = ok(api.counts.get("counts/charts", params={"bin": "1m"}))["charts"]
    [south] = (each for each in chart["series"] if each["label"] == "south, forward")
    assert [sum(each) for each in south["counts"][:3]] == [1, 1, 0]
    for index, expected in enumerate([[early], [across], []]):
        start = chart["bins"][index]["start" if dated else "start_s"]
        asked = {"camera": "gate", "bin": "1m", "start": start}
        inside = ok(api.viewer.get("counts/bin", params=asked))["passages"]
        labels = {
            one["id"]: [each["label"] for each in one["events"]] for one in inside
        }
        assert [key for key in labels if "south, forward" in labels[key]] == expected


def test_corrections_change_counts_and_are_undone(api, driven):
    before = counted(api, "line", "vehicle_class")
    made = [
        ok(api.admin.post("corrections", json=each), 201)
        for each in (
            {"action": "class", "passage": driven[0], "vehicle_class": "bus"},
            {"action": "drop", "passage": driven[2], "note": "a shadow"},
            {
                "action": "add",
                "camera": "gate",
                "time": 30,
                "vehicle_class": "van",
                "line": "north",
                "direction": "forward",
            },
            {"action": "clock", "camera": "gate", "shift": "15m"},
        )
    ]
    assert counted(api, "line", "vehicle_class") == {
        **{("north", name): 1 for name in ("car", "van", "bus")},
        **{("south", name): 1 for name in ("car", "bus")},
    }
    assert set(counted(api, "start")) == {("2026-03-14T07:15:00+00:00",)}
    assert ok(api.viewer.get("corrections"))["corrections"] == made
    assert (made[1]["author"], made[1]["note"]) == ("the admin", "a shadow")
    for each in made:
        ok(api.admin.delete(f"corrections/{each['number']}"), 204)
    assert counted(api, "line", "vehicle_class") == before
    assert "standing" in refusal(api.admin.delete("corrections/1"), 409)
    assert api.admin.delete("corrections/99").status_code == 404


def test_redrawing_counts_stored_vehicles_again(api, store, location):
    fill(location, [drive("north", "south", n) for n in range(5)], {}, camera=MARKUP)
    path = "cameras/" + "".join(f"%{byte:02X}" for byte in MARKUP.encode())
    assert len(ok(api.viewer.get(f"{path}/paths"))["paths"]) == 5
    proposal = ok(api.admin.post(f"{path}/proposal", json={"lines": LINES}))
    assert [each["name"] for each in proposal["movements"]] == ["north to south"]
    assert counted(api, "line") == {}
    assert ok(api.admin.put(f"{path}/drawing", json=proposal))["drawing"] == proposal
    assert counted(api, "line", "direction") == dict.fromkeys(SOUTH, 5)

    few = {"ground": DRAWN["ground"][:3]}
    assert "four or more" in refusal(api.admin.put(f"{path}/drawing", json=few), 422)
    assert counted(api, "movement", what="movements") == {("north to south",): 5}
    assert api.admin.put("cameras/nobody/drawing", json={}).status_code == 404

    text = api.counts.get("export").content.decode("utf-8-sig")
    assert {row["camera"] for row in csv.DictReader(io.StringIO(text))} == {MARKUP}


def test_exports_are_those_of_the_command(api, driven, location, tmp_path):
    [written] = roadsight.export(location, tmp_path / "counts.csv")
    reply = api.counts.get("export")
    assert reply.content == written.read_bytes()
    assert reply.headers["Content-Disposition"] == 'attachment; filename="counts.csv"'
    workbook = api.counts.get("export", params={"format": "xlsx"}).content
    cells = str(
        [list(each.values) for each in openpyxl.load_workbook(io.BytesIO(workbook))]
    )
    assert "north" in cells
    assert not any(each in cells for each in driven)
    table = api.viewer.get("export", params={"table": "passages"}).content
    assert ids(csv.DictReader(io.StringIO(table.decode("utf-8-sig")))) == driven


@pytest.mark.usefixtures("driven")
def test_bin_is_shown_as_a_clip(api):
    asked = {"camera": "gate", "start": 6, "bin": "1s"}
    with av.open(
        io.BytesIO(api.viewer.get("counts/clip", params=asked).content)
    ) as clip:
        assert clip.duration / av.time_base == pytest.approx(3, abs=0.3)
    too_long = api.viewer.get("counts/clip", params=asked | {"bin": "1h"})
    assert "15 minutes" in refusal(too_long, 422)
