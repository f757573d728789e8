"""Floors for the bundled detector, on simulated stills of a seed it never trained on.

Each lies a little under what it scores. Raise them with better weights.
"""

import cv2
import numpy as np
import pytest

from roadsight.detection.detector import ModelSettings, load_detector
from roadsight.detection.labels import read_labels
from roadsight.evaluation.detections import MIN_SCORE, score_detections
from roadsight.files import decode_jpeg, encode_jpeg, read_picture
from roadsight.simulation import write_stills
from roadsight.video.frame import StillFrame


def as_it_is(picture):
    return picture


def at_dusk(picture):
    noise = np.random.default_rng(0).normal(0, 4, picture.shape)
    return (picture * 0.3 + noise).clip(0, 255).astype(np.uint8)


def from_a_cheap_camera(picture):
    small = cv2.resize(picture, (352, 198), interpolation=cv2.INTER_AREA)
    return decode_jpeg(encode_jpeg(small, 30))


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stills")
    write_stills(folder, 24, seed=9041)
    return read_labels(folder).pictures


@pytest.mark.parametrize(
    ("shown", "least_ap50", "least_class_accuracy"),
    [(as_it_is, 80, 74), (at_dusk, 77, 73), (from_a_cheap_camera, 72.5, 72)],
)
def test_detector_is_no_worse(stills, shown, least_ap50, least_class_accuracy):
    detector = load_detector(ModelSettings())
    frames = (StillFrame(shown(read_picture(each.path))) for each in stills)
    scores = score_detections(
        (labels, detector(frame, MIN_SCORE), (frame.width, frame.height))
        for labels, frame in zip(stills, frames, strict=True)
    )
    assert scores.vehicles >= 100
    assert scores.ap50 >= least_ap50, scores
    assert scores.class_accuracy >= least_class_accuracy, scores
