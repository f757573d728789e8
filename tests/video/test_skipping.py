"""Skipping B-frames changes nothing of the frames that are analysed."""

import numpy as np
import pytest

from roadsight.video.decoding import played
from roadsight.video.files import FileFootage, probe
from roadsight.video.grid import Grid
from tests.footage import Car, frames, write
from tests.video.test_relay import relayed, seen

B_FRAMES = {"preset": "veryfast", "x264-params": "bframes=3:b-adapt=0:keyint=20"}
OPEN_GROUPS = B_FRAMES | {"x264-params": B_FRAMES["x264-params"] + ":open-gop=1"}


def footage_of(*paths):
    return FileFootage(tuple(map(probe, paths)), None, (0.0,) * len(paths))


def video(path, options=B_FRAMES, **how):
    return write(path, frames([Car(1)], 2.1, fps=30), fps=30, options=options, **how)


def on_grid(decoded, rate_hz):
    return seen(filter(Grid(rate_hz).is_due, decoded))


def all_times(decoded):
    return [time_s for each in decoded for time_s in (*each.skipped_s, each.time_s)]


@pytest.mark.parametrize("rate_hz", [1, 7.5, 11])
@pytest.mark.parametrize("options", [B_FRAMES, OPEN_GROUPS])
@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_grid_has_the_same_times_and_pixels(tmp_path, suffix, options, rate_hz):
    path = video(tmp_path / f"a.{suffix}", options)
    footage = footage_of(path, path)
    whole, thinned = list(footage.frames()), list(footage.frames(rate_hz))
    assert len(thinned) < 0.85 * len(whole)
    assert all_times(thinned) == all_times(whole)
    assert on_grid(thinned, rate_hz) == on_grid(whole, rate_hz)


def test_relayed_packets_skip_the_same_frames(tmp_path):
    footage = footage_of(video(tmp_path / "a.mp4"))
    assert seen(played(relayed(footage), 7.5)) == seen(footage.frames(7.5))


def test_variable_frame_rate_keeps_every_time_and_its_rate_of_detection(tmp_path):
    times_s = np.random.default_rng(0).uniform(0.01, 0.07, 63).cumsum()
    footage = footage_of(video(tmp_path / "a.mp4", times_s=times_s))
    whole, thinned = list(footage.frames()), list(footage.frames(7.5))
    assert all_times(thinned) == all_times(whole)
    assert len(on_grid(thinned, 7.5)) == len(on_grid(whole, 7.5))
