import pytest
import yaml

from tests.junction import DRAWN, drive, fill, nonzero


@pytest.fixture
def ids(tmp_path):
    site = {
        "timezone": "Europe/Paris",
        "cameras": [{"id": "gate", "source": "x"} | DRAWN],
    }
    (tmp_path / "site.yaml").write_text(yaml.safe_dump(site))
    paths = [drive("west", "east", 200 * number) for number in range(18)]
    return fill(tmp_path / "study", paths, drawn={}, duration_s=3600)


def test_a_study_from_recount_to_export(roadsight, tmp_path, ids):
    store = ("--store", "study")
    printed, said = roadsight("counts", *store)
    assert (printed, "gate has no `lines`" in said) == ("", True)
    assert "left to right" in roadsight("counts", *store, "--propose")[0]

    printed, said = roadsight("counts", *store, "--config", "site.yaml")
    assert "People on foot are not counted" in said
    assert (
        "junction: Peak hour from 2026-03-14 08:00: 18 vehicles, factor 0.90" in printed
    )
    assert "36.0" in roadsight("counts", *store, "--speeds")[0]

    roadsight("correct", "class", ids[0], "bus", *store, "--note", "a coach")
    roadsight("correct", "drop", ids[1], *store)
    roadsight(
        "correct",
        "add",
        *store,
        "--time",
        "5",
        "--line",
        "west",
        "--direction",
        "forward",
    )
    roadsight("correct", "undo", 2, *store)
    [camera], _ = roadsight("cameras", *store, "--shift", "-1h", "--json")
    assert camera["start"] == "2026-03-14T07:00:00.000+01:00"
    assert len(roadsight("correct", "log", *store, "--json")[0]) == 4
    rows, _ = roadsight("counts", *store, "--bin", "1h", "--json")
    assert nonzero(
        [row for row in rows if row["line"] == "west"], "direction", "vehicle_class"
    ) == {
        ("backward", "car"): 17,
        ("backward", "bus"): 1,
        ("forward", "car"): 1,
    }

    (tmp_path / "manual.csv").write_text("time,west to east\n07:00,5\n07:15,14\n")
    printed, said = roadsight("counts", *store, "--compare", "manual.csv")
    assert ("1 of 2 counts agree" in said, printed.count("check")) == (True, 1)
    for command in (
        ("export", "--out", "a.xlsx"),
        ("clip", "--start", 0, "--bin", "2s", "--out", "a.mp4"),
    ):
        roadsight(*command, *store)
        assert (tmp_path / command[-1]).stat().st_size > 1000


@pytest.mark.parametrize(
    ("command", "status", "named"),
    [
        ("counts --bin 15", 2, "no length of time"),
        ("counts --bin 0s", 2, "a bin lasts"),
        ("counts --speeds --peaks", 2, "give one of"),
        ("counts --since 2026-03-15 --until 2026-03-14", 2, "is after"),
        ("counts --compare none.csv", 1, "none.csv: No such file"),
        ("clip --start 2030-01-01 --out a.mp4", 2, "no footage"),
        ("clip --start 0 --line north --out a.mp4", 2, "'north' is none"),
        ("correct class 0 car", 2, "several passages"),
        ("correct class zz tank", 2, "'tank' is no class"),
        ("correct undo 7", 1, "no correction 7"),
        ("cameras --shift 99999d", 2, "out of this era"),
        ("export --out a.csv --table trips", 2, "'trips' is no table"),
    ],
)
def test_mistake_gets_one_line(roadsight, ids, command, status, named):
    _, said = roadsight(*command.split(), "--store", "study", status=status)
    [line] = said.splitlines()
    assert named in line
