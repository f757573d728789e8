import json
from datetime import timedelta

import pytest
import yaml

import roadsight
from roadsight import Corrections, UsageError
from roadsight.passages import Span
from tests.footage import stored
from tests.junction import DRAWN, LINES, drive, fill, nonzero, site
from tests.passages import START

TRAFFIC = [
    drive("west", "east", 10),
    drive("west", "north", 950, 50),
    drive("south", None, 1000),
]


def test_counts_are_by_bin_line_direction_and_class(tmp_path):
    fill(tmp_path, TRAFFIC, classes=["truck"], duration_s=1800, zone="Europe/Paris")
    rows = [row for row in roadsight.counts(tmp_path) if row["line"] == "west"]
    assert len(rows) == 2 * 2 * 6
    assert nonzero(rows, "start", "direction", "vehicle_class") == {
        ("2026-03-14T08:00:00+01:00", "backward", "truck"): 1,
        ("2026-03-14T08:15:00+01:00", "backward", "car"): 1,
    }
    assert nonzero(
        roadsight.counts(tmp_path, "movements", bin="1d"), "movement", "from"
    ) == {
        ("west to east", "west"): 1,
        ("west to north", "west"): 1,
        (None, "south"): 1,
    }


def test_outage_is_never_a_zero(tmp_path):
    frozen = (Span(0, 900), Span(900, 1350, "frozen"), Span(1350, 1800))
    fill(tmp_path, [], coverage=frozen)
    fill(tmp_path, [], start=START + timedelta(minutes=45), duration_s=900)
    rows = roadsight.counts(tmp_path)[:: 4 * 2 * 6]
    assert [(row["count"], row["coverage"]) for row in rows] == [
        (0, 1),
        (0, 0.5),
        (None, 0),
        (0, 1),
    ]
    [camera] = roadsight.cameras(tmp_path)
    assert camera["coverage"] == 0.625
    assert [(gap["reason"], gap["length_s"]) for gap in camera["gaps"]] == [
        ("frozen", 450),
        ("no footage", 900),
    ]


def test_undated_footage_is_binned_by_offset(tmp_path):
    fill(tmp_path, TRAFFIC[:2], start=None, duration_s=1800)
    rows = roadsight.counts(tmp_path, "movements", since=900)
    assert nonzero(rows, "start", "start_s") == {(None, 900): 1}


def test_peak_hour_and_its_factor(tmp_path):
    volumes = [5, 18, 20, 24, 17, 6, 90]
    paths = [
        drive("west", "east", 900 * quarter + 5 * n)
        for quarter, volume in enumerate(volumes)
        for n in range(volume)
    ]
    fill(tmp_path, paths, duration_s=6 * 900 + 500)
    junction = roadsight.counts(tmp_path, "peaks")[0]
    assert (
        junction["start"][11:16],
        junction["volume"],
        junction["peak_hour_factor"],
    ) == ("07:15", 79, 0.82)


def test_speeds_have_mean_median_and_85th_percentile(tmp_path):
    fill(
        tmp_path,
        [drive("west", "east", 20 * n, each) for n, each in enumerate((30, 40, 80))],
    )
    row = roadsight.counts(tmp_path, "speeds")[0]
    assert [
        row[name] for name in ("vehicles", "mean_kmh", "median_kmh", "p85_kmh")
    ] == [3, 50, 40, 68]


def test_drawing_after_the_analysis_gives_what_one_before_it_gives(tmp_path):
    askew = {"gaps": (Span(900, 980, "moved"),), "duration_s": 1800}
    covered = (Span(0, 900), Span(900, 980, "moved"), Span(980, 1800))
    fill(tmp_path / "before", TRAFFIC, coverage=covered, **askew)
    fill(tmp_path / "after", TRAFFIC, drawn={}, **askew)
    for what in ("lines", "movements", "speeds"):
        expected = roadsight.counts(tmp_path / "before", what)
        assert (
            roadsight.counts(tmp_path / "after", what, config=site(**DRAWN)) == expected
        )
    first = json.loads((tmp_path / "after/passages.jsonl").read_text().splitlines()[0])
    assert (first["movement"]["name"], first["speed_kmh"], first["revision"]) == (
        "west to east",
        36,
        2,
    )


def test_site_of_other_cameras_is_refused(tmp_path):
    for camera in ("north", "south"):
        fill(tmp_path, [], camera=camera)
    with pytest.raises(UsageError, match="north, south"):
        roadsight.counts(tmp_path, config=site("east"))


def test_proposal_is_a_site_that_counts(tmp_path):
    fill(tmp_path, [drive("west", "east", 10 * n) for n in range(9)], drawn={})
    config = roadsight.Site(**yaml.safe_load(roadsight.propose(tmp_path)))
    assert nonzero(
        roadsight.counts(tmp_path, "movements", config=config), "movement"
    ) == {("left to right",): 9}


def test_corrections_are_counted_logged_kept_by_a_recount_and_undone(tmp_path):
    first, second, _ = fill(tmp_path, TRAFFIC, duration_s=1800)
    original = roadsight.counts(tmp_path, "movements")
    corrections = Corrections(tmp_path, author="tester", note="checked on the clip")
    numbers = [
        corrections.set_class(first, "Van"),
        corrections.drop(second),
        corrections.add("2026-03-14 07:20", "bus", movement="east to west"),
    ]
    expected = {
        ("west to east", "van"): 1,
        ("east to west", "bus"): 1,
        (None, "car"): 1,
    }
    moved = [LINES[0] | {"points": [[0.3, 0.2], [0.7, 0.2]]}, *LINES[1:]]
    for config in (None, site(**DRAWN | {"lines": moved})):
        rows = roadsight.counts(tmp_path, "movements", config=config)
        assert nonzero(rows, "movement", "vehicle_class") == expected
    assert [each.corrected for each in stored(tmp_path)] == [True, False, True]
    for number in numbers:
        corrections.undo(number)
    assert roadsight.counts(tmp_path, "movements") == original
    log = [
        (each["action"], each["state"], each["author"]) for each in corrections.log()
    ]
    assert log == [(each, "undone", "tester") for each in ("class", "drop", "add")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"time": "2026-03-15 07:00", "movement": "west to east"}, "no footage"),
        ({"time": 5, "movement": "west to nowhere"}, "no movement"),
        ({"time": 5, "line": "west"}, "with its direction"),
    ],
)
def test_vehicle_that_could_not_be_counted_is_not_added(tmp_path, arguments, message):
    fill(tmp_path, [])
    with pytest.raises(UsageError, match=message):
        Corrections(tmp_path).add(vehicle_class="car", **arguments)
    assert Corrections(tmp_path).log() == []


def test_clock_is_corrected_afterwards(tmp_path):
    fill(tmp_path, TRAFFIC[:1], start=None, zone="Europe/Paris")
    corrections = Corrections(tmp_path)

    def counted_at():
        [(start,)] = nonzero(roadsight.counts(tmp_path, "movements"), "start")
        return start

    dating = corrections.set_start("2026-03-14 08:00")
    shifting = corrections.shift_clock("-11s")
    assert counted_at() == "2026-03-14T08:00:00+01:00"
    further = corrections.shift_clock("-2s")
    assert counted_at() == "2026-03-14T07:45:00+01:00"
    with pytest.raises(UsageError, match="undo that first"):
        corrections.undo(dating)
    for number in (further, shifting, dating):
        corrections.undo(number)
    assert counted_at() is None
