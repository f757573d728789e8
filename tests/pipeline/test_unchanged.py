"""The detector rests where the picture does, and no vehicle is lost by that."""

from dataclasses import replace

import numpy as np
import pytest

from roadsight import analyze
from roadsight.detection.detector import ModelSettings
from roadsight.pipeline.models import load_models
from tests.footage import (
    BLUE,
    Car,
    PaintDetector,
    clip,
    crossing_times,
    frames,
    gaps,
    site,
    stored,
    write,
)


class WindowedPaint(PaintDetector):
    """Notes the share of the frame that each call was shown."""

    def __init__(self):
        self.shares = []

    def window(self, frame, fractions):
        sides = [frame.width, frame.height] * 2
        edges = (fractions * sides + [-12, -12, 12, 12]).clip(0, sides)
        return tuple(edges.astype(int).tolist())

    def __call__(self, frame, min_score, window=None):
        found = super().__call__(frame, min_score)
        left, top, right, bottom = window or (0, 0, frame.width, frame.height)
        self.shares.append((right - left) * (bottom - top) / frame.width / frame.height)
        xyxy = found.xyxy.clip([left, top] * 2, [right, bottom] * 2)
        return replace(found, xyxy=xyxy)[(xyxy[:, 2:] > xyxy[:, :2]).all(axis=1)]


@pytest.fixture
def shares(monkeypatch):
    models = replace(load_models(ModelSettings()), detector=WindowedPaint())
    monkeypatch.setattr("roadsight.api.analysis.load_models", lambda _: models)
    return models.detector.shares


def analysed(video, out, skip_unchanged=True):
    config = site().model_copy(update={"skip_unchanged": skip_unchanged})
    assert analyze(video, out=out, config=config, camera="gate").problems == []
    assert gaps(out) == []
    return stored(out)


def test_noisy_empty_road_is_looked_at_once(tmp_path, shares):
    random = np.random.default_rng(0)
    noisy = (
        (each + random.normal(0, 2, (*each.shape[:2], 1))).astype(np.uint8)
        for each in frames([], 4)
    )
    assert analysed(write(tmp_path / "a.mp4", noisy), tmp_path / "out") == []
    assert shares == [1]


def test_parked_car_stays_while_another_is_followed_in_a_window(tmp_path, shares):
    cars = [Car(0, BLUE, lane=0.25, widths_a_second=0), Car(3, lane=0.8)]
    parked, passing = analysed(clip(tmp_path / "a.mp4", cars, 8), tmp_path / "out")
    assert (parked.moved, passing.moved) == (False, True)
    assert parked.last_seen_s > 7.8
    assert crossing_times(tmp_path / "out") == pytest.approx([3], abs=0.05)
    assert sum(shares) < 0.3 * 8 * 7.5


def test_creeping_car_is_counted(tmp_path, shares):
    video = clip(tmp_path / "a.mp4", [Car(10, widths_a_second=0.012)], 20)
    [_] = analysed(video, tmp_path / "out")
    assert crossing_times(tmp_path / "out") == pytest.approx([10], abs=0.3)


class PlainTruck(Car):
    def box(self, time_s):
        return super().box(time_s) + np.array([-0.4, 0, 0.4, 0])


@pytest.mark.parametrize("vehicle", [Car(2), PlainTruck(3)])
def test_path_is_that_of_looking_at_every_frame_whole(tmp_path, shares, vehicle):
    video = clip(tmp_path / "a.mp4", [vehicle], 6)
    [skipping] = analysed(video, tmp_path / "skipping")
    shares.clear()
    [thorough] = analysed(video, tmp_path / "thorough", skip_unchanged=False)
    assert set(shares) == {1}
    assert len(shares) >= 45
    assert skipping.path == pytest.approx(thorough.path, abs=0.004)
