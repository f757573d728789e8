"""A store is added to, and never loses or doubles what it has."""

import shutil
from threading import Event

import pytest

from roadsight import analyze
from tests.footage import (
    BLUE,
    GREEN,
    Car,
    clip,
    crossing_times,
    frames,
    recordings,
    site,
    stored,
    write,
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
    [{"config": site()}, {"start": "2026-03-14"}, {"detect_hz": 5}, {"replace": True}],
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
    large = {"preset": "ultrafast", "qp": "1", "g": "1"}
    video = write(tmp_path / "gate.ts", frames(CARS, 9), options=large)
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
