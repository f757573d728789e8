"""Faults of cameras and footage, from the pixels to the store."""

import cv2
import numpy as np
import pytest

from roadsight import analyze
from roadsight.records import Detections
from tests.footage import (
    BLUE,
    FPS,
    GREEN,
    Car,
    clip,
    crossing_times,
    frames,
    gaps,
    picture,
    recordings,
    site,
    stored,
    write,
)

pytestmark = pytest.mark.usefixtures("paint_detector")
TRAFFIC = [Car(1.5), Car(3, GREEN, 0.85), Car(4.5, BLUE, 0.3, -0.4)]


def run(tmp_path, source, **options):
    analyze(source, out=tmp_path / "out", **{"config": site()} | options)
    return tmp_path / "out"


def described(folder, camera="gate"):
    rows = [each.as_json() for each in stored(folder) if each.camera == camera]
    for shot in (shot for row in rows for shot in row["bestshots"]):
        shot["image"] = (folder / shot["image"]).read_bytes()
    return rows


def test_each_vehicle_is_one_passage_with_its_crossing_and_bestshots(tmp_path):
    out = run(tmp_path, clip(tmp_path / "a.mp4", TRAFFIC, 6))
    passages = stored(out)
    directions = [each.direction for one in passages for each in one.crossings]
    assert directions == ["forward", "forward", "backward"]
    assert crossing_times(out) == pytest.approx([1.5, 3, 4.5], abs=0.03)
    assert all(len(each.bestshots) == 3 and each.final for each in passages)
    assert gaps(out) == []


def test_slow_machine_gives_the_same_passages(tmp_path, paint_detector):
    video = clip(tmp_path / "a.mp4", TRAFFIC, 6)
    fast = described(run(tmp_path / "fast", video))
    paint_detector.delay_s = 0.03
    assert described(run(tmp_path / "slow", video)) == fast != []


def test_camera_among_others_gives_what_it_gives_alone(tmp_path):
    videos = [
        clip(tmp_path / "a.mp4", TRAFFIC[:2], 4),
        clip(tmp_path / "b.mp4", TRAFFIC, 6),
    ]
    alone = described(run(tmp_path / "alone", videos[1], config=None), "b")
    assert described(run(tmp_path / "both", videos, config=None), "b") == alone != []


def test_vehicle_on_the_cut_between_files_counts_once(tmp_path):
    for index in range(4):
        clip(
            tmp_path / "day" / f"part{index + 8}.mp4", TRAFFIC, 1.4, from_s=1.4 * index
        )
    out = run(tmp_path, tmp_path / "day", start="2026-03-14 07:00")
    assert len(recordings(out)) == 1
    assert len(stored(out)) == 3
    assert crossing_times(out) == pytest.approx([1.5, 3, 4.5], abs=0.03)
    assert (
        stored(out)[0]
        .as_json()["crossings"][0]["time"]
        .startswith("2026-03-14T07:00:01.")
    )


def test_variable_frame_rate_keeps_true_times(tmp_path):
    times_s = np.cumsum(np.random.default_rng(0).uniform(0.02, 0.25, 45))
    times_s -= times_s[0]
    pictures = [picture(TRAFFIC, each) for each in times_s]
    out = run(tmp_path, write(tmp_path / "a.mkv", pictures, fps=30, times_s=times_s))
    assert crossing_times(out) == pytest.approx([1.5, 3, 4.5], abs=0.03)


@pytest.mark.parametrize("fps", [1, 2, 3])
def test_slow_camera_still_gives_tracks(tmp_path, fps):
    cars = [Car(3, widths_a_second=0.2), Car(8, GREEN, widths_a_second=0.2)]
    out = run(tmp_path, write(tmp_path / "a.mp4", frames(cars, 12, fps), fps=fps))
    assert len(stored(out)) == 2
    assert crossing_times(out) == pytest.approx([3, 8], abs=0.05)


def test_fast_vehicle_that_crosses_before_it_is_confirmed_is_counted(tmp_path):
    near_entry = {"name": "entry", "points": [[0.12, 1], [0.12, 0]]}
    video = clip(tmp_path / "a.mp4", [Car(1, widths_a_second=1.2)], 2)
    assert (
        len(crossing_times(run(tmp_path, video, config=site(lines=[near_entry])))) == 1
    )


def test_overlay_in_every_frame_is_not_counted(tmp_path):
    out = run(tmp_path, clip(tmp_path / "a.mp4", [Car(0, widths_a_second=0)], 12))
    [logo] = stored(out)
    assert (logo.moved, logo.crossings, logo.final, logo.revision) == (
        False,
        (),
        True,
        2,
    )
    assert gaps(out) == []


def test_still_scene_is_no_freeze(tmp_path):
    out = run(tmp_path, clip(tmp_path / "a.mp4", [Car(1), Car(9)], 11))
    assert gaps(out) == []
    assert crossing_times(out) == pytest.approx([1, 9], abs=0.03)


def test_track_survives_a_freeze_which_leaves_coverage(tmp_path):
    moving = list(frames([Car(2)], 4))
    frozen = moving[:25] + moving[24:25] * 8 * FPS + moving[25:]
    out = run(tmp_path, write(tmp_path / "a.mp4", frozen))
    [gap] = gaps(out)
    assert gap.gap == "frozen"
    assert (gap.start_s, gap.end_s) == pytest.approx((1.6, 9.7), abs=0.2)
    assert len(stored(out)) == 1
    assert crossing_times(out) == pytest.approx([10], abs=0.05)


@pytest.mark.parametrize("level", [0, 128, 255])
def test_blinded_camera_leaves_coverage(tmp_path, level):
    pictures = list(frames([Car(1), Car(8)], 10))
    pictures[3 * FPS : 6 * FPS] = [np.full_like(pictures[0], level)] * 3 * FPS
    out = run(tmp_path, write(tmp_path / "a.mp4", pictures))
    [gap] = gaps(out)
    assert gap.gap == "blinded"
    assert (gap.start_s, gap.end_s) == pytest.approx((3, 6), abs=0.2)
    assert len(crossing_times(out)) == 2


def knocked(tmp_path):
    pictures = list(frames([Car(1), Car(6), Car(11)], 13))
    pictures[4 * FPS : 9 * FPS] = [
        np.roll(each, (18, 30), (0, 1)) for each in pictures[4 * FPS : 9 * FPS]
    ]
    return write(tmp_path / "a.mp4", pictures)


def test_camera_knocked_askew_counts_nothing_until_it_is_put_back(tmp_path):
    out = run(tmp_path, knocked(tmp_path))
    [gap] = gaps(out)
    assert gap.gap == "moved"
    assert (gap.start_s, gap.end_s) == pytest.approx((4, 9), abs=0.6)
    assert crossing_times(out) == pytest.approx([1, 11], abs=0.05)


def test_camera_that_is_not_fixed_may_move(tmp_path):
    out = run(tmp_path, knocked(tmp_path), config=site(fixed=False))
    assert (gaps(out), len(crossing_times(out))) == ([], 3)


def test_no_track_bridges_a_change_of_resolution_and_lines_still_fit(tmp_path):
    cars = [Car(1), Car(3, GREEN, 0.85, 0), Car(5)]
    clip(tmp_path / "cam" / "1.mp4", cars, 3)
    write(tmp_path / "cam" / "2.mp4", frames(cars, 4, from_s=3, size=(480, 360)))
    out = run(tmp_path, tmp_path / "cam")
    assert not any(each.first_seen_s < 3 < each.last_seen_s for each in stored(out))
    assert crossing_times(out) == pytest.approx([1, 5], abs=0.03)


def test_missing_frames_are_a_gap_that_no_track_bridges(tmp_path):
    times_s = [n / FPS + (20 if n >= 30 else 0) for n in range(60)]
    out = run(
        tmp_path, write(tmp_path / "a.mkv", frames([Car(1.97)], 4), times_s=times_s)
    )
    [gap] = gaps(out)
    assert (gap.gap, round(gap.end_s - gap.start_s)) == ("no frames", 20)
    assert (len(stored(out)), crossing_times(out)) == (2, [])


def test_cut_off_file_keeps_what_it_has_and_the_others_go_on(tmp_path):
    cut = clip(tmp_path / "cut.mkv", TRAFFIC, 8)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size * 3 // 8])
    (tmp_path / "empty.mp4").touch()
    sources = [cut, tmp_path / "empty.mp4", clip(tmp_path / "good.mp4", TRAFFIC, 6)]
    for _ in range(2):
        analysis = analyze(sources, out=tmp_path / "out")
        assert [bool(each.problems) for each in analysis.cameras] == [True, True, False]
        assert [each.passages > 0 for each in analysis.cameras] == [True, False, True]
    assert [(each.gap, each.end_s) for each in gaps(tmp_path / "out")] == [
        ("damaged", 8)
    ]


@pytest.mark.parametrize("size", [(2, 2), (16, 16), (640, 2)])
def test_tiny_dark_video_is_no_failure(tmp_path, monkeypatch, size):
    monkeypatch.undo()
    video = write(tmp_path / "a.mp4", [np.zeros((*size[::-1], 3), np.uint8)] * 20)
    analysis = analyze(video, out=tmp_path / "out", config=site(), mot=True, video=True)
    assert analysis.problems == []
    assert (tmp_path / "out" / "passages.jsonl").read_text() == ""


def test_stills_are_timed_by_their_names(tmp_path):
    (tmp_path / "cam").mkdir()
    for index, pixels in enumerate(frames([Car(3, widths_a_second=0.2)], 6, fps=2)):
        name = f"20260314_07000{index // 2}_{index % 2}.jpg"
        cv2.imwrite(str(tmp_path / "cam" / name), pixels)
    out = run(tmp_path, tmp_path / "cam", time_from_name="%Y%m%d_%H%M%S")
    assert crossing_times(out) == pytest.approx([3], abs=0.03)
    assert recordings(out)[0].start.isoformat() == "2026-03-14T07:00:00+00:00"


def test_traffic_along_the_rim_beside_a_parked_car_is_no_freeze(tmp_path):
    cars = [Car(0, GREEN, 0.5, 0), *(Car(each, lane=1.03) for each in (1.5, 5, 8.5))]
    out = run(tmp_path, clip(tmp_path / "a.mp4", cars, 10))
    assert (gaps(out), len(crossing_times(out))) == ([], 3)


def test_vehicle_that_emerges_after_a_quiet_spell_is_no_freeze(tmp_path):
    left_third = [[0, 0], [0.3, 0], [0.3, 1], [0, 1]]
    out = run(
        tmp_path,
        clip(tmp_path / "a.mp4", [Car(5)], 7),
        config=site(ignore=[left_third]),
    )
    assert (gaps(out), len(crossing_times(out))) == ([], 1)


def test_title_before_the_footage_is_not_taken_for_the_cameras_aim(tmp_path):
    pictures = list(frames([Car(4), Car(11)], 13))
    pictures[:FPS] = [np.flip(pictures[0], (0, 1)).copy()] * FPS
    out = run(tmp_path, write(tmp_path / "a.mp4", pictures))
    assert (gaps(out), len(crossing_times(out))) == ([], 2)


def test_odd_name_or_link_stops_no_other_input(tmp_path):
    (tmp_path / "loop.mp4").symlink_to("loop.mp4")
    sources = [tmp_path / "loop.mp4", clip(tmp_path / "a\tb.mp4", TRAFFIC, 2)]
    cameras = analyze(sources, out=tmp_path / "out").cameras
    assert [(each.camera, len(each.problems)) for each in cameras] == [
        ("loop", 1),
        ("a_b", 0),
    ]


@pytest.mark.parametrize(("right", "count"), [(300, 0), (150, 1)])
def test_box_that_stands_over_the_whole_road_is_no_vehicle(
    tmp_path, paint_detector, monkeypatch, right, count
):
    box = Detections(
        np.array([[10.0, 40, right, 180]]), np.array([0.8]), np.zeros(1, int)
    )
    monkeypatch.setattr(type(paint_detector), "__call__", lambda *_: box)
    assert len(stored(run(tmp_path, clip(tmp_path / "a.mp4", [], 3)))) == count
