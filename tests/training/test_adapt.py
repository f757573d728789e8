from pathlib import Path

import numpy as np
import pytest

from roadsight import InputError, UsageError
from roadsight.detection.detector import ModelSettings, load_detector
from roadsight.files import read_picture
from roadsight.records import VEHICLE_CLASSES, Detections
from roadsight.simulation import simulate
from roadsight.training.adapt import run
from roadsight.training.adapt.labelling import Opinions, labelled
from roadsight.training.adapt.moments import Moment
from roadsight.training.adapt.verdict import Verdict
from roadsight.video.frame import BLANK
from tests.footage import Car, clip, site

BOX, BUS = [0.4, 0.4, 0.5, 0.5], VEHICLE_CLASSES.index("bus")


def seen(score, box=BOX):
    if score is None:
        return Detections.empty()
    return Detections(np.array([box]), np.array([score]), np.array([BUS]))


def taught(ours=None, detr=None, track=None, traffic_at_other_times=False, box=BOX):
    """What the box is taken for in the first of two pictures."""
    tracks = [seen(track), seen(0.9 if traffic_at_other_times else None)]
    moments = [Moment(Path(), (100, 100), each) for each in tracks]
    opinions = [Opinions(seen(ours, box), seen(detr)), Opinions(seen(None), seen(None))]
    match labelled(moments, opinions)[0].classes.sum(axis=1).tolist():
        case []:
            return "background"
        case [classes]:
            return {0: "ignored", 1: "the track's class", 6: "vehicle"}[classes]


@pytest.mark.parametrize(
    ("witnesses", "expected"),
    [
        ({"ours": 0.7}, "background"),
        ({"ours": 0.7, "traffic_at_other_times": True}, "vehicle"),
        ({"ours": 0.3, "traffic_at_other_times": True}, "ignored"),
        ({"ours": 0.7, "box": [0.1, 0.1, 0.12, 0.12]}, "ignored"),
        ({"ours": 0.15, "detr": 0.7}, "vehicle"),
        ({"detr": 0.95}, "vehicle"),
        ({"detr": 0.7}, "ignored"),
        ({"track": 0.6}, "the track's class"),
        ({"track": 0.3}, "ignored"),
        ({"ours": 0.8, "detr": 0.99, "track": 0.8}, "the track's class"),
    ],
)
def test_box_is_labelled_by_its_witnesses(witnesses, expected):
    assert taught(**witnesses) == expected


@pytest.mark.parametrize(
    ("before", "after", "kept"), [(100, 80, True), (100, 98, False), (0, 0, False)]
)
def test_only_a_clearly_better_model_is_handed_over(tmp_path, before, after, kept):
    for name in ("new.onnx", "new.safetensors"):
        (tmp_path / name).touch()
    target = tmp_path / "detector.onnx"
    verdict = Verdict("detector", "", before, after).decided(
        tmp_path / "new.onnx", target
    )
    assert (verdict.file == target) == target.exists() == kept


@pytest.fixture
def adapt(tmp_path, monkeypatch):
    """Our own net stands in for DETR, which takes thirty times as long."""
    monkeypatch.setattr(run, "load_detr", lambda _: load_detector(ModelSettings()))
    return lambda *sources, **options: run.adapt(
        sources, out=tmp_path / "out", pictures=10, steps=2, **options
    )


def test_footage_gives_verdicts_and_no_picture_of_what_is_ignored(tmp_path, adapt):
    size = {"width": 384, "height": 224, "fps": 7.5}
    made = simulate(tmp_path, seed=1, cameras=["gantry"], duration_s=8, **size)
    corner = [[0, 0], [0.2, 0], [0.2, 0.2], [0, 0.2]]
    detector, descriptor = adapt(made.videos["gantry"], config=site(ignore=[corner]))
    assert detector.measure == "missed and false boxes in 2 pictures"
    assert (detector.file is not None) == (detector.after < 0.95 * detector.before)
    assert descriptor.file is None
    assert "too few" in descriptor.measure
    assert read_picture(tmp_path / "out" / run.SHEET_FILE).size
    pictures = list((tmp_path / "out" / "pictures").iterdir())
    assert len(pictures) == 10
    for path in pictures:
        assert read_picture(path)[:30, :60] == pytest.approx(BLANK[0], abs=3)


def test_unfit_footage_is_refused_with_its_reason(tmp_path, adapt):
    short = clip(tmp_path / "short.mp4", [Car(0.5)], 1)
    with pytest.raises(UsageError, match="`keep: counts` forbids"):
        adapt(short, config=site(keep="counts"))
    assert not (tmp_path / "out").exists()
    with pytest.raises(InputError, match="too little footage"):
        adapt(short)
    with pytest.raises(InputError, match="none of its footage could be read"):
        adapt(tmp_path / "missing.mp4")
