import json
from datetime import datetime

import av
import cv2
import numpy as np
import pytest
import yaml

from roadsight.errors import UsageError
from roadsight.records import VEHICLE_CLASSES
from roadsight.simulation import simulate, write_stills


@pytest.fixture(scope="module")
def progress():
    return []


@pytest.fixture(scope="module")
def simulation(tmp_path_factory, progress):
    return simulate(
        tmp_path_factory.mktemp("simulation"),
        duration_s=4.0,
        fps=2.5,
        width=320,
        height=180,
        on_progress=lambda *counts: progress.append(counts),
    )


def test_each_camera_of_the_site_file_has_a_dated_video(simulation):
    cameras = yaml.safe_load(simulation.site_file.read_text())["cameras"]
    assert [camera["id"] for camera in cameras] == ["gantry", "junction", "kerbside"]
    for camera in cameras:
        with av.open(simulation.site_file.parent / camera["source"]) as video:
            created = datetime.fromisoformat(video.metadata["creation_time"])
            frames = list(video.decode(video=0))
        assert created == simulation.start
        assert (len(frames), frames[-1].time, frames[0].width) == (10, 3.6, 320)
    longitudes = [camera["location"]["lon"] for camera in cameras]
    assert longitudes == sorted(set(longitudes))


def test_progress_counts_every_frame(simulation, progress):
    assert progress == [(done, 30) for done in range(1, 31)]


def test_truth_and_mot_files_agree_on_who_was_seen_and_when(simulation):
    truth = json.loads(simulation.truth_file.read_text())
    assert [vehicle["id"] for vehicle in truth["vehicles"]] == list(simulation.vehicles)
    for camera in truth["cameras"]:
        rows = np.loadtxt(simulation.mot[camera["id"]], delimiter=",")
        seen = rows[rows[:, 6] == 1]
        first_s = {row[1]: round((row[0] - 1) / 2.5, 4) for row in seen[::-1].tolist()}
        passages = camera["passages"]
        assert first_s == {one["vehicle_id"]: one["first_seen_s"] for one in passages}


def test_an_odd_size_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(UsageError, match="must be even, not 321x180"):
        simulate(tmp_path, cameras=1, width=321, height=180)
    assert list(tmp_path.iterdir()) == []


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(UsageError, match="taken: cannot write there"):
        simulate(tmp_path / "taken", cameras=1, duration_s=1.0)


def test_stills_are_a_repeatable_yolo_data_set(tmp_path):
    for folder in ("first", "second"):
        write_stills(tmp_path / folder, 2, seed=3, width=256, height=144)
    out = tmp_path / "first"
    assert (out / "classes.txt").read_text().split() == list(VEHICLE_CLASSES)
    images = sorted((out / "images").iterdir())
    assert [cv2.imread(str(image)).shape for image in images] == [(144, 256, 3)] * 2
    for image in images:
        again = tmp_path / "second" / "images" / image.name
        assert image.read_bytes() == again.read_bytes()
        labels = np.loadtxt(out / "labels" / f"{image.stem}.txt", ndmin=2)
        assert (np.abs(labels[:, 1:3] - 0.5) + labels[:, 3:] / 2 <= 0.5001).all()
