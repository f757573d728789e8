from datetime import datetime, time

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import roadsight
from roadsight import InputError
from tests.junction import drive, fill

LONG = """start,movement,class,count
07:00,west to east,car,2
07:15,west to east,car,1234
"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    start = datetime.fromisoformat("2026-03-02T07:00+01:00")
    paths = [drive("west", "east", each) for each in (10, 20, 950)]
    fill(folder, paths, start=start, duration_s=1800, zone="Europe/Paris")
    return folder


def compared(store, text, encoding="utf-8"):
    (store / "manual.csv").write_bytes(text.encode(encoding))
    return roadsight.compare(store, store / "manual.csv")


def test_manual_count_stands_beside_ours(store):
    names = ("start", "manual", "count", "difference", "within_tolerance")
    assert [[row[name] for name in names] for row in compared(store, LONG)] == [
        ["2026-03-02T07:00:00+01:00", 2, 2, 0, True],
        ["2026-03-02T07:15:00+01:00", 1234, 1, -1233, False],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + LONG.replace("\n", "\r\n"),
        LONG.replace(",", ";").replace("1234", "1.234"),
        "sep=;\n" + LONG.replace(",", ";"),
        LONG.replace(",", "\t"),
        LONG.replace("car,2", "car,\N{FULLWIDTH DIGIT TWO}"),
        LONG.replace("1234", '"1,234"').replace(",2\n", ",2.0\n"),
        "Count at the gate,,,\nStart time,07:00,,\n,,,\n"
        + LONG
        + ",,,\nTotal,,,1236\n",
        LONG.replace("07:00", "7:00 AM").replace("07:15", "7:15:00 am"),
        LONG.replace("07:15", "0715 - 0730").replace("07:00", "07:00-07:15"),
        LONG.replace("07:", "02/03/2026 07:"),
        LONG.replace("07:", "3/2/26 7:"),
        LONG.replace("07:00", "2026-03-02T06:00:00Z").replace(
            "07:15", "2026-03-02T07:15:00+01:00"
        ),
        "Date,Start Time,End Time,Movement,Cars,Pedestrians,Total,Notes\n"
        "02.03.2026,07:00,07:15,West to East,2,9,2,rain\n"
        "2-Mar-26,07:15,07:30,WEST TO EAST,1234,,1234,\n",
    ],
)
def test_file_as_a_spreadsheet_saves_it_reads_the_same(store, text):
    assert compared(store, text) == compared(store, LONG)


def test_excel_file_reads_the_same(store, tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("Cover", 0).append(["A count at the gate"])
    book.active = 1
    for row in (
        ["Time", "Movement", "Car"],
        [time(7), "west to east", 2],
        [datetime(2026, 3, 2, 7, 15), "west to east", 1234.0],
    ):
        book.active.append(row)
    book.save(tmp_path / "manual.xlsx")
    assert roadsight.compare(store, tmp_path / "manual.xlsx") == compared(store, LONG)


def test_columns_may_be_lines_and_classes_that_are_one_here_add_up(store):
    rows = compared(
        store, "time,west,east backward,west forward\n07:00,2,2,0\n09:00,5,,\n07:15,1,,"
    )
    assert [(row["name"], row["count"]) for row in rows] == [
        ("west", 2),
        ("east, backward", 2),
        ("west, forward", 0),
        ("west", None),
        ("west", 1),
    ]
    [row] = compared(store, "time,line,OGV1,OGV2\n07:00,west,3,4")
    assert (row["vehicle_class"], row["manual"]) == ("truck", 7)


def test_our_own_export_compares_equal(store, tmp_path):
    for table in ("counts", "movements"):
        [path] = roadsight.export(store, tmp_path / f"{table}.csv")
        assert {row["difference"] for row in roadsight.compare(store, path)} == {0}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1234", "12.5", "row 3: '12.5' is no count"),
        ("1234", "1,234", "row 3: more cells"),
        ("1234", "-3", "row 3: '-3' is no count"),
        ("07:15", "07:00", "row 3: it repeats"),
        ("07:15", "0.302", "row 3: '0.302' is not a time"),
        ("07:15", "", "row 3: it has a count but no time"),
        (
            "07:15,west to east",
            "07:15,west to mars",
            "row 3: 'west to mars' is no class, line or movement",
        ),
        ("car,2", "tram,2", "row 2: 'tram' is none of"),
        ("start,", "when,", "no row is a header"),
        ("car,2", "caré,2", "save it as UTF-8"),
    ],
)
def test_mistake_is_named_with_its_row(store, old, new, message):
    with pytest.raises(InputError, match=message):
        compared(store, LONG.replace(old, new), "cp1252")


def test_bare_time_in_footage_of_several_days_asks_for_the_date(tmp_path):
    fill(tmp_path, [], duration_s=2 * 86_400)
    with pytest.raises(
        InputError, match="more than once; write it as 2026-03-14T07:00"
    ):
        compared(tmp_path, LONG)


@given(st.text("0123456789:/-.,; apmzT+", max_size=24))
def test_any_time_is_read_or_named(store, text):
    try:
        [row] = compared(store, f'start,line,count\n"{text}",west,7\n')
    except InputError as error:
        assert "manual.csv" in str(error)
    else:
        assert row["manual"] == 7
