import csv
from datetime import timedelta

import pytest

from roadsight import analyze, export
from roadsight.api.journeys import journeys
from roadsight.evaluation.journeys import TrueStop, score_links
from roadsight.reid.links import Link
from tests.footage import BLUE, GREEN, Car, clip
from tests.journeys.city import camera, fill, sighting, three_cameras
from tests.passages import START, put


@pytest.fixture
def city(store):
    fill(store, three_cameras(), vehicles=25)
    return store.folder


def test_journeys_are_printed_with_their_passages_and_links(roadsight, city):
    rows, _ = roadsight("journeys", "--store", city, "--json")
    assert len(rows) == 20
    first = rows[0]
    assert (first["id"], first["route"]) == ("0001a", ["a", "b", "c"])
    assert [each["id"] for each in first["passages"]] == ["0001a", "0001b", "0001c"]
    assert first["start"].startswith("2026-03-14T07:00:0")
    legs_s = [link["travel_time_s"] for link in first["links"]]
    assert sum(legs_s) == pytest.approx(first["duration_s"], abs=0.01)


def test_tables_give_routes_travel_times_and_ends(roadsight, city):
    def table(option):
        return roadsight("journeys", "--store", city, "--json", option)[0]

    about = pytest.approx(160, abs=4)
    assert table("--routes") == [{"route": [*"abc"], "vehicles": 20, "median_s": about}]
    assert table("--od") == [
        {"origin": "a", "destination": "c", "vehicles": 20, "median_s": about}
    ]
    way = table("--travel-times")[0]
    assert (way["from"], way["to"], way["distance_m"]) == ("a", "b", 1000)
    assert 72 < way["p15_s"] < way["median_s"] < way["p85_s"] < 88
    printed, _ = roadsight("journeys", "--store", city)
    assert "a > b > c  20" in printed
    assert printed.split()[-4:] == ["all", "0", "20", "20"]


def test_journey_is_found_by_any_of_its_passages(roadsight, city):
    printed, _ = roadsight("journeys", "--store", city, "--passage", "0007b")
    assert [row.split()[2] for row in printed.splitlines()[1:]] == [*"abc"]
    _, message = roadsight("journeys", "--store", city, "--passage", "0005a")
    assert "No journey" in message


def test_journey_that_passes_the_time_asked_for_is_whole(store):
    for number in range(8):
        each = camera(f"k{number}", 10 * number)
        put(store, each, [sighting(each, 1, 1200 * number, descriptor=LOOK)])
    found = journeys(store.folder, since="2026-03-14 06:59", until="2026-03-14 07:01")
    assert [len(each.route) for each in found.journeys] == [8]
    assert [row["from"] for row in found.travel_times()] == ["k0"]
    assert journeys(store.folder, camera="k3", until=60).journeys == []


LOOK = sighting(camera("a"), 1, 0).descriptor


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--min-probability", "0.1"], "from 0.5 to 1"),
        (["--min-probability", "nan"], "from 0.5 to 1"),
        (["--routes", "--od"], "give one of"),
        (["--camera", "z"], "no camera 'z'"),
        (["--since", "2026-03-15", "--until", "2026-03-14"], "is after"),
    ],
)
def test_wrong_option_is_named(roadsight, store, options, message):
    assert (
        message in roadsight("journeys", "--store", store.folder, *options, status=2)[1]
    )


def test_export_has_a_row_for_each_link(city, tmp_path):
    [path] = export(city, tmp_path / "journeys.csv")
    with path.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 40
    names = ("journey", "leg", "origin", "destination", "from_camera", "to_passage")
    assert [rows[1][name] for name in names] == ["0001a", "2", "a", "c", "b", "0001c"]
    assert all(each.is_file() for each in export(city, tmp_path, format="parquet"))


def test_analyze_links_dated_cameras(roadsight, tmp_path, paint_detector):
    video = clip(tmp_path / "road.mp4", [Car(1.5, GREEN), Car(3.5, BLUE)], 5)
    for name, later_s in (("west", 0), ("east", 20)):
        start = START + timedelta(seconds=later_s)
        analyze(video, out=tmp_path / "out", camera=name, start=start)
    assert '"journeys":{"count":2' in (tmp_path / "out/report.html").read_text("utf-8")
    [way] = journeys(tmp_path / "out").travel_times()
    assert (way["from"], way["vehicles"], way["median_s"]) == ("west", 2, 20)


def test_scores_count_wrong_and_missing_links():
    truth = [
        TrueStop(10 * step + vehicle, name, vehicle)
        for vehicle in (1, 2)
        for step, name in enumerate("ab")
    ]
    links = [
        Link(0, "a1", later, "a", "b", 0, 11, "car", "car", 1) for later in ("b1", "b2")
    ]
    scores = score_links(links, truth, {"a1": 1, "b1": 1, "b2": 2}, fewest=2)
    assert (scores.true_links, scores.precision, scores.recall) == (2, 0.5, 0.5)
    assert scores.median_errors == {("a", "b"): pytest.approx(0.1)}
