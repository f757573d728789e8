import csv
from datetime import UTC, datetime

import av
import openpyxl
import pyarrow.parquet as pq
import pytest

import roadsight
from roadsight import Corrections, UsageError
from roadsight.passages import Span
from tests.footage import GREEN, Car, clip, site, stored
from tests.junction import drive, fill

FORMULA = '=HYPERLINK("x", "é")'


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    paths = [
        drive("west", "east", 900 * quarter + 10 * n)
        for quarter in range(4)
        for n in range(quarter + 1)
    ]
    coverage = (Span(0, 3600), Span(3600, 4500, "blinded"))
    fill(folder, paths, camera=FORMULA, coverage=coverage, zone="Europe/Paris")
    return folder


def test_csv_tables_keep_text_as_text(store, tmp_path):
    paths = {path.stem: path for path in roadsight.export(store, tmp_path / "tables")}
    with paths["crossings"].open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 20
    assert (rows[0]["camera"], rows[0]["time"]) == (
        f"'{FORMULA}",
        "2026-03-14T08:00:02.000+01:00",
    )


def test_parquet_has_typed_columns_and_unknown_counts(store, tmp_path):
    roadsight.export(store, tmp_path, format="parquet")
    counts = pq.read_table(tmp_path / "counts.parquet").to_pylist()
    assert (counts[0]["camera"], counts[0]["start"]) == (
        FORMULA,
        datetime(2026, 3, 14, 7, tzinfo=UTC),
    )
    assert counts[-1]["count"] is None
    assert (
        pq.read_table(tmp_path / "passages.parquet")["speed_kmh"].to_pylist()
        == [36] * 10
    )
    assert pq.read_table(tmp_path / "corrections.parquet").num_rows == 0


def test_workbook_is_a_turning_count_with_totals_peak_and_coverage(store, tmp_path):
    book = openpyxl.load_workbook(*roadsight.export(store, tmp_path / "study.xlsx"))
    assert not any(
        cell.data_type == "f" for sheet in book for row in sheet for cell in row
    )
    assert book["Passages"]["B2"].value == FORMULA
    rows = list(book.worksheets[1].values)
    cars = rows[1].index("west to east")
    assert [(row[2], row[3], row[cars]) for row in rows[3:9]] == [
        *((1, count, count) for count in (1, 2, 3, 4)),
        (0, None, None),
        (None, 10, 10),
    ]
    assert rows[-2][:4] == ("Peak hour", datetime(2026, 3, 14, 8), None, 10)
    assert rows[-1][3] == 0.62


def test_name_of_no_known_format_is_refused(store, tmp_path):
    with pytest.raises(UsageError, match="xlsx"):
        roadsight.export(store, tmp_path / "study.xls")


def frames_of(path):
    with av.open(path) as container:
        return [
            (each.time, each.to_ndarray(format="bgr24")) for each in container.decode()
        ]


def is_green(pixels):
    blue, green, red = pixels[
        pixels.shape[0] * 53 // 100, pixels.shape[1] // 2 + 10
    ].tolist()
    return green > max(blue, red) + 80


def test_clip_shows_its_bin_from_the_right_place_in_the_right_file(
    tmp_path, paint_detector, caplog
):
    cars = [Car(2), Car(20, GREEN)]
    clip(tmp_path / "cam/1.mp4", cars, 5)
    clip(tmp_path / "cam/2.mkv", cars, 20, from_s=5)
    out, video = tmp_path / "out", tmp_path / "bin.mp4"
    roadsight.analyze(
        tmp_path / "cam", out=out, config=site(), start="2026-03-14 07:00"
    )
    (tmp_path / "cam").rename(tmp_path / "moved")
    for footage, expected in ((tmp_path / "moved", [3]), (None, [])):
        roadsight.clip(out, "2026-03-14 07:00:19", video, bin="3s", footage=footage)
        frames = frames_of(video)
        assert frames[-1][0] == pytest.approx(5, abs=0.2)
        assert (
            sorted({round(time_s) for time_s, pixels in frames if is_green(pixels)})
            == expected
        )
    assert "--footage" in caplog.text


def test_new_analysis_stops_where_it_would_lose_corrections(tmp_path, paint_detector):
    video, out = clip(tmp_path / "a.mp4", [Car(1.5)], 3), tmp_path / "out"
    roadsight.analyze(video, out=out, start="2026-03-14")
    Corrections(out).set_class(stored(out)[0].id, "bus")
    Corrections(out).shift_clock("1h")
    assert roadsight.analyze(video, out=out, start="2026-03-14").problems == []
    [problem] = roadsight.analyze(video, out=out, detect_hz=5).problems
    assert "--replace" in problem
    assert stored(out)[0].vehicle_class == "bus"
    roadsight.analyze(video, out=out, detect_hz=5, replace=True)
    assert stored(out)[0].vehicle_class == "car"
    assert {each["state"] for each in Corrections(out).log()} == {"replaced"}
