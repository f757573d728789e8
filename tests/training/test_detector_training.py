import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from roadsight import VehicleFinder, boxes
from roadsight.detection.detr import DETR, DetrDetector
from roadsight.detection.heatmap import decode
from roadsight.detection.labels import LabelledPicture
from roadsight.errors import ModelError
from roadsight.inference import bundled, load_model
from roadsight.simulation import Renderer, scripted, write_stills
from roadsight.training.detector.echoes import mirrored
from roadsight.training.detector.large_teacher import relabelled
from roadsight.training.detector.loss import targets
from roadsight.training.detector.net import HeatmapNet
from roadsight.training.detector.recipe import PictureSet
from roadsight.training.detector.teacher import DETR_MEANINGS, merged
from roadsight.training.export import load_weights
from roadsight.training.loop import Schedule, fit
from roadsight.training.weather import weathered
from roadsight.video.frame import StillFrame


def test_targets_decode_to_the_labels():
    xyxy = np.array([[10, 20, 130, 90], [200, 30, 214, 41.0]])
    maps = targets(xyxy, np.eye(6, dtype=bool)[[3, 0]], 128, 256)
    logits = np.where(maps["heat"] == 1, 5.0, -5.0)[None]
    sides = np.log(np.maximum(maps["sides"] + 0.5, 1e-6))
    found = decode(
        logits, *(each.transpose(2, 0, 1) for each in (sides, maps["allowed"])), 0.5
    )
    best = boxes.iou(xyxy, found.xyxy).argmax(axis=1)
    np.testing.assert_allclose(found.xyxy[best], xyxy, atol=0.01)
    assert found.class_ids[best].tolist() == [3, 0]


def test_teacher_adds_only_what_the_labels_lack():
    labelled = LabelledPicture(
        None, np.array([[0, 0, 0.4, 0.4]]), np.eye(6, dtype=bool)[:1]
    )
    rows = np.array(
        [
            [0, 0, 0.41, 0.4, 0.9, 0],
            [0.5, 0.5, 0.8, 0.8, 0.9, 0],
            [0.9, 0.9, 1, 1, 0.3, 0],
        ]
    )
    taught = merged(labelled, rows, 0.5, DETR_MEANINGS, "truck")
    assert [np.flatnonzero(each).tolist() for each in taught.classes] == [[0], [3], []]


def test_run_that_is_broken_off_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("roadsight.training.loop.CHECKPOINT_EVERY_S", 0)

    def trained(folder, breaks_at=None):
        def make_batch(step):
            if step == breaks_at:
                raise KeyboardInterrupt
            seen.append(step)
            return {"x": torch.full((2, 3), float(step))}

        def losses(net, batch):
            return {"square": net(batch["x"]).float().square().mean()}

        torch.manual_seed(0)
        net, seen = torch.nn.Linear(3, 1), []
        fit(net, make_batch, losses, Schedule(steps=8, warm_up_steps=2), folder)
        return net.weight, seen

    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "broken", breaks_at=5)
    resumed, seen = trained(tmp_path / "broken")
    assert seen == [5, 6, 7]
    assert torch.equal(resumed, trained(tmp_path / "whole")[0])


def test_trained_detector_is_exported_with_its_card_and_runs(tmp_path):
    write_stills(tmp_path / "set", 8, width=512, height=288)
    command = [
        "train",
        "detector",
        "set",
        "--validation",
        "set",
        "--out",
        "run",
        "--steps",
        "4",
    ]
    subprocess.run(
        [sys.executable, "-m", "roadsight", *command], cwd=tmp_path, check=True
    )
    assert "4 steps" in (tmp_path / "run/detector.md").read_text()
    finder = VehicleFinder(detector=tmp_path / "run/detector.onnx")
    assert finder.evaluate(tmp_path / "set").ap50_near > 70


@pytest.mark.parametrize("runtime", ["auto", "onnxruntime"])
def test_detr_runs_from_the_hubs_weights(runtime):
    scene = scripted.waiting_on_line(5, width=640, height=360)
    sightings = scene.sightings(5)
    picture, truth = Renderer(scene).frame(5, sightings), np.array([sightings[0].xyxy])
    alone = DetrDetector(load_model(DETR.fetch(), runtime))(StillFrame(picture), 0.7)
    joined = VehicleFinder("accurate", runtime=runtime).detect(picture).detections
    for found in (alone, joined):
        assert boxes.iou(truth, found.xyxy[:1]).max() > 0.75


def test_net_for_export_gives_the_same_outputs():
    net = HeatmapNet(pretrained=False).eval()
    load_weights(net, bundled("detector.safetensors"))
    picture = torch.randint(
        0, 256, (1, 64, 96, 3), generator=torch.manual_seed(0)
    ).byte()
    torch.testing.assert_close(
        net.for_export()(picture), net(picture), atol=1e-3, rtol=1e-3
    )


def test_cab_and_trailers_become_one_subject():
    bare = LabelledPicture(None, np.zeros((0, 4)), np.zeros((0, 6), bool))
    trailer, cab = [0.1, 0.3, 0.6, 0.8, 0.9, 3], [0.59, 0.35, 0.8, 0.81, 0.9, 3]
    far_car = [0.78, 0.5, 0.9, 0.6, 0.9, 0]
    taught = merged(
        bare, np.array([trailer, cab, far_car]), 0.5, DETR_MEANINGS, "truck"
    )
    assert taught.xyxy.tolist() == [[0.1, 0.3, 0.8, 0.81], far_car[:4]]


def test_mirrored_batch_has_the_targets_of_the_mirrored_boxes():
    def batch(xyxy):
        maps = targets(np.array([xyxy]), np.eye(6, dtype=bool)[:1], 64, 128)
        return {key: torch.from_numpy(each)[None] for key, each in maps.items()}

    torch.testing.assert_close(
        mirrored(batch([10, 9, 61, 50])), batch([67, 9, 118, 50])
    )


def test_weather_keeps_a_pictures_shape_and_type():
    random = np.random.default_rng(0)
    picture, xyxy = np.full((64, 96, 3), 120, np.uint8), np.array([[0, 0, 96, 64.0]])
    shown = [weathered(picture.copy(), xyxy, random) for _ in range(200)]
    assert {(each.shape, each.dtype.name) for each in shown} == {((64, 96, 3), "uint8")}
    assert 40 < sum((each != picture).any() for each in shown) < 90


def test_large_teacher_finds_the_vehicles_that_labels_left_out(tmp_path):
    write_stills(tmp_path, 3, width=512, height=288)
    source = PictureSet(path=tmp_path, widths=(512, 900))
    net = HeatmapNet(pretrained=False).eval()
    load_weights(net, bundled("detector.safetensors"))
    truth = source.read()
    bare = [
        replace(each, xyxy=each.xyxy[:0], classes=each.classes[:0]) for each in truth
    ]
    overlaps = [
        boxes.iou(true.xyxy, found.xyxy).max(axis=1, initial=0)[
            boxes.areas(true.xyxy) > 0.004
        ]
        for true, found in zip(truth, relabelled(net, source, bare, 0), strict=True)
    ]
    assert np.median(np.concatenate(overlaps)) > 0.7


def test_weights_of_another_net_are_refused_by_name():
    with pytest.raises(ModelError, match=r"crops\.safetensors: not the weights"):
        load_weights(HeatmapNet(pretrained=False), bundled("crops.safetensors"))
