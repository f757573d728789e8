"""A store is added to, and never loses or doubles what it has."""

import shutil
from threading import Event

import pytest

from roadsight import Keeping, analyze
from roadsight.pipeline.sources import plan_files
from tests.footage import (
    BLUE,
    GREEN,
    Car,
    clip,
    crossing_times,
    recordings,
    site,
    stored,
)

pytestmark = pytest.mark.usefixtures("paint_detector")
CARS = [Car(1.5), Car(4.5, GREEN), Car(7.5, BLUE)]
PATTERN = "%Y%m%d_%H%M%S"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def part(folder, index):
    return clip(folder / f"20260314_0700{3 * index:02}.mp4", CARS, 3, from_s=3 * index)


def stopping(detector, monkeypatch, at_s):
    stop, detect = Event(), type(detector).__call__

    def detect_and_stop(self, frame, min_score):
        if frame.time_s >= at_s:
            stop.set()
            self.delay_s = 0.1
        return detect(self, frame, min_score)

    monkeypatch.setattr(type(detector), "__call__", detect_and_stop)
    return stop


def test_second_run_changes_nothing(tmp_path):
    video, out = clip(tmp_path / "a.mp4", CARS, 6), tmp_path / "out"
    analyze(video, out=out, mot=True)
    before = contents(out)
    shutil.copy(video, (tmp_path / "a.mov"))
    for source in (video, tmp_path / "a.mov"):
        [camera] = analyze(source, out=out, mot=True).cameras
        assert (camera.frames, camera.passages) == (0, 2)
        assert contents(out) == before


@pytest.mark.parametrize(
    "change",
    [{"start": "2026-03-14"}, {"detect_hz": 5}, {"replace": True}],
)
def test_other_settings_replace_the_passages(tmp_path, change):
    video, out = clip(tmp_path / "gate.mp4", CARS, 6), tmp_path / "out"
    analyze(video, out=out, mot=True)
    assert analyze(video, out=out, **change).cameras[0].frames == 90
    assert (len(stored(out)), len(recordings(out))) == (2, 1)
    assert len(list(out.rglob("*.jpg"))) == 2 * 3 + 1
    assert not (out / "mot" / "gate.txt").exists()


def test_folder_that_grows_stays_one_timeline(tmp_path):
    options = {"out": tmp_path / "out", "config": site(), "time_from_name": PATTERN}
    for index in (1, 2, 0):
        part(tmp_path / "cam", index)
        analyze(tmp_path / "cam", **options)
    assert crossing_times(tmp_path / "out") == pytest.approx([1.5, 4.5, 7.5], abs=0.03)
    assert analyze(part(tmp_path / "cam", 1), **options).cameras[0].frames == 0


def test_copy_of_a_file_counts_once_unless_its_name_gives_another_time(tmp_path):
    first = part(tmp_path / "cam", 0)
    shutil.copy(first, first.with_stem(f"{first.stem} - Copy"))
    shutil.copy(first, first.with_stem("20260314_080000"))
    for pattern, count in ((None, 1), (PATTERN, 2), (PATTERN, 2)):
        analyze(tmp_path / "cam", out=tmp_path / "out", time_from_name=pattern)
        assert len(stored(tmp_path / "out")) == count


def test_rolling_folder_keeps_the_passages_of_deleted_files(tmp_path):
    out = tmp_path / "out"
    options = {"out": out, "config": site(), "time_from_name": PATTERN}
    oldest, _ = part(tmp_path / "cam", 0), part(tmp_path / "cam", 1)
    analyze(tmp_path / "cam", **options)
    oldest.unlink()
    part(tmp_path / "cam", 2)
    assert analyze(tmp_path / "cam", **options).cameras[0].frames == 45
    assert analyze(tmp_path / "cam", **options).cameras[0].frames == 0
    times = [each.as_json()["crossings"][0]["time"][17:19] for each in stored(out)]
    assert times == ["01", "04", "07"]

    [problem] = analyze(tmp_path / "cam", detect_hz=5, **options).problems
    assert oldest.name in problem
    assert "--replace" in problem
    assert len(stored(out)) == 3
    analyze(tmp_path / "cam", detect_hz=5, replace=True, **options)
    assert len(stored(out)) == 2


def test_file_that_was_still_being_written_is_not_counted_twice(tmp_path):
    video = clip(tmp_path / "gate.ts", CARS, 9)
    whole = video.read_bytes()
    video.write_bytes(whole[: len(whole) // 376 * 188])
    analyze(video, out=tmp_path / "out")
    video.write_bytes(whole)
    analyze(video, out=tmp_path / "out")
    assert len(stored(tmp_path / "out")) == 3


def test_stop_keeps_what_was_done_and_the_next_run_finishes(
    tmp_path, paint_detector, monkeypatch
):
    video, out = clip(tmp_path / "a.mp4", CARS, 9), tmp_path / "out"
    with monkeypatch.context() as patch:
        [camera] = analyze(
            video, out=out, stop=stopping(paint_detector, patch, 4)
        ).cameras
    paint_detector.delay_s = 0
    assert (camera.finished, camera.passages) == (False, 2)
    assert 4 <= recordings(out)[0].duration_s < 7
    assert len((out / "passages.jsonl").read_text().splitlines()) == 2
    analyze(video, out=out)
    assert len(stored(out)) == 3


def test_stopped_replacement_leaves_the_whole_earlier_analysis(
    tmp_path, paint_detector, monkeypatch
):
    video, out = clip(tmp_path / "a.mp4", CARS, 9), tmp_path / "out"
    analyze(video, out=out)
    before = stored(out)
    analyze(video, out=out, replace=True, stop=stopping(paint_detector, monkeypatch, 2))
    assert stored(out) == before
    assert len(list(out.rglob("*.jpg"))) == 3 * 3 + 1


def test_hold_placed_during_a_new_analysis_is_not_lost(
    tmp_path, paint_detector, monkeypatch
):
    video, out = clip(tmp_path / "a.mp4", CARS, 3), tmp_path / "out"
    analyze(video, out=out)
    [first] = stored(out)
    detect = type(paint_detector).__call__

    def hold_and_detect(self, frame, min_score):
        if frame.time_s == 0:
            Keeping(out).hold(first.id)
        return detect(self, frame, min_score)

    monkeypatch.setattr(type(paint_detector), "__call__", hold_and_detect)
    [problem] = analyze(video, out=out, detect_hz=5).problems
    assert "held or corrected meanwhile" in problem
    assert len(Keeping(out).holds()) == 1
    assert stored(out) == [first]


def test_new_line_needs_no_new_analysis_and_is_kept_without_the_site(tmp_path):
    video, out = clip(tmp_path / "gate.mp4", CARS, 6), tmp_path / "out"
    analyze(video, out=out)
    for config in (site(), None):
        assert analyze(video, out=out, config=config).cameras[0].frames == 0
        assert crossing_times(out) == pytest.approx([1.5, 4.5], abs=0.03)


def test_run_without_the_site_or_start_keeps_its_limits_and_dates(tmp_path):
    video, out = clip(tmp_path / "gate.mp4", CARS, 6), tmp_path / "out"
    analyze(video, out=out, config=site(keep="counts"), start="2026-03-14")
    assert analyze(video, out=out, mot=True).cameras[0].frames == 0
    analyze(video, out=out, detect_hz=5)
    assert not list(out.rglob("*.jpg"))
    assert recordings(out)[0].start.day == 14


def test_files_that_are_dated_anew_all_move(tmp_path):
    cam, out = tmp_path / "cam", tmp_path / "out"
    part(cam, 0)
    part(cam, 1).rename(cam / "20260314_080000.mp4")
    analyze(cam, out=out, start="2026-03-14 07:00")
    analyze(cam, out=out, time_from_name=PATTERN)
    assert [each.as_json()["first_seen"][11:16] for each in stored(out)] == [
        "07:00",
        "08:00",
    ]


def test_rolling_folder_with_a_half_written_file_counts_each_vehicle_once(tmp_path):
    cam, options = (
        tmp_path / "cam",
        {"out": tmp_path / "out", "time_from_name": PATTERN},
    )
    cars = [*CARS, Car(10.5, lane=0.3)]
    oldest = part(cam, 0)
    clip(cam / "20260314_070003.mkv", cars, 3, from_s=3)
    analyze(cam, config=site(), **options)
    oldest.unlink()
    clip(cam / "20260314_070003.mkv", cars, 6, from_s=3)
    clip(cam / "20260314_070009.mkv", cars, 3, from_s=9)
    for frame_count in (90, 0):
        [camera] = analyze(cam, config=site(), **options).cameras
        assert (camera.problems, camera.frames) == ((), frame_count)
    times = [
        each.as_json()["crossings"][0]["time"][17:19] for each in stored(options["out"])
    ]
    assert times == ["01", "04", "07", "10"]


def test_file_that_vanishes_for_a_while_costs_nothing(tmp_path, monkeypatch):
    video, out = clip(tmp_path / "a.mp4", CARS, 6), tmp_path / "out"
    analyze(video, out=out)

    def plan_then_vanish(*arguments):
        planned = plan_files(*arguments)
        video.unlink()
        return planned

    monkeypatch.setattr("roadsight.pipeline.cameras.plan_files", plan_then_vanish)
    assert "No such file" in analyze(video, out=out, replace=True).problems[0]
    assert len(stored(out)) == 2


def test_files_after_an_unreadable_one_get_no_guessed_date(tmp_path):
    for index in range(3):
        part(tmp_path / "cam", index)
    part(tmp_path / "cam", 1).write_bytes(b"lost")
    analyze(tmp_path / "cam", out=tmp_path / "out", start="2026-03-14")
    assert [bool(each.recording_start) for each in stored(tmp_path / "out")] == [
        True,
        False,
    ]
