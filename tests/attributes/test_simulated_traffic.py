"""A floor for the bundled net, on a simulated road that it was not trained on."""

from collections import defaultdict

import numpy as np
import pytest

from roadsight.attributes import describe
from roadsight.detection.cropping import cut
from roadsight.evaluation.crops import score_answers, score_matches
from roadsight.simulation import Renderer, make_scenes
from roadsight.video.frame import StillFrame


@pytest.fixture(scope="module")
def cameras(net):
    """For each of two cameras, the outputs of each vehicle's three largest crops."""
    seen = []
    for scene in make_scenes(seed=7, cameras=["junction", "kerbside"], duration_s=24):
        renderer, outputs = Renderer(scene), defaultdict(list)
        for time_s in range(24):
            sightings = scene.sightings(time_s)
            frame = StillFrame(renderer.frame(time_s, sightings))
            for each in sightings:
                if each.visibility > 0.8:
                    outputs[each.vehicle].append(net(cut(frame, np.array(each.xyxy))))
        seen.append(
            {
                vehicle: sorted(found, key=lambda each: -each.size_px)[:3]
                for vehicle, found in outputs.items()
            }
        )
    return seen


@pytest.mark.parametrize("attribute", ["colour", "body_type"])
def test_most_passages_get_an_answer_and_it_is_right(cameras, attribute):
    passages = [passage for camera in cameras for passage in camera.items()]
    scores = score_answers(
        [describe(outputs, None, False)[attribute].value for _, outputs in passages],
        [getattr(vehicle, attribute) for vehicle, _ in passages],
    )
    assert scores.answer_rate >= 0.85
    assert scores.accuracy_of_answers >= 0.9


def test_vehicles_are_found_at_the_next_camera(cameras):
    first, second = (
        np.array([outputs[0].descriptor for outputs in camera.values()])
        for camera in cameras
    )
    same = np.array([[one == other for other in cameras[1]] for one in cameras[0]])
    assert same.sum() >= 8
    assert score_matches(first @ second.T, same).mean_average_precision >= 0.72
