import json
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
import yaml

from roadsight.errors import UsageError
from roadsight.records import VEHICLE_CLASSES
from roadsight.simulation import film, make_scene, simulate, write_stills


@pytest.fixture(scope="module")
def street():
    return replace(make_scene([], "kerbside", width=64, height=36), props=[])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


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


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"width": 321, "height": 180}, "must be even, not 321x180"),
        ({"width": 100_000}, "at most 4096x4096"),
        ({"width": 4096, "height": 32}, "at most 4 times the other"),
        ({"fps": float("nan")}, "fps must be from 0.1 to 240, not nan"),
        ({"fps": 1e9}, "fps must be"),
        ({"fps": 1e-9}, "fps must be"),
        ({"duration_s": float("inf")}, "duration must be"),
        ({"duration_s": -1}, "duration must be"),
    ],
)
def test_a_wrong_argument_is_refused_before_any_writing(tmp_path, arguments, message):
    with pytest.raises(UsageError, match=message):
        simulate(tmp_path, **arguments)
    assert list(tmp_path.iterdir()) == []


def test_two_scenes_cannot_share_a_video(tmp_path, street):
    with pytest.raises(UsageError, match="each with its own id"):
        film(tmp_path, [street, street], duration_s=0.2)


@pytest.mark.parametrize("simulated_before", [False, True])
@pytest.mark.parametrize(
    "name", ["site.yaml", "kerbside.mp4", "truth.json", "gt/kerbside.txt"]
)
def test_a_users_file_is_never_replaced(tmp_path, street, name, simulated_before):
    if simulated_before:
        film(tmp_path, [street], duration_s=0.2)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(
        UsageError, match=f"{Path(name).name}: no simulation wrote this"
    ):
        film(tmp_path, [street], duration_s=0.2)
    assert contents(tmp_path) == before


def test_a_site_file_saved_during_the_simulation_is_kept(tmp_path, street):
    def save(*_):
        (tmp_path / "site.yaml").write_text("mine")

    with pytest.raises(UsageError, match="no simulation wrote this"):
        film(tmp_path, [street], duration_s=0.2, on_progress=save)
    assert contents(tmp_path) == {tmp_path / "site.yaml": b"mine"}


def test_an_earlier_simulation_is_replaced_and_other_files_are_kept(tmp_path, street):
    (tmp_path / "holiday.mp4").write_text("mine")
    film(tmp_path, [street], duration_s=0.2)
    film(tmp_path, [replace(street, id="other")], duration_s=0.2)
    made = film(tmp_path, [street], duration_s=0.4)
    assert json.loads(made.truth_file.read_text())["frames"] == 6
    assert (tmp_path / "holiday.mp4").read_text() == "mine"


def test_an_interrupted_run_leaves_no_site_file_and_can_be_repeated(tmp_path, street):
    def interrupt(*_):
        # This is what a killed process would leave.
        assert not (tmp_path / "site.yaml").exists()
        raise KeyboardInterrupt

    film(tmp_path, [street], duration_s=0.2)
    with pytest.raises(KeyboardInterrupt):
        film(tmp_path, [street], duration_s=0.2, on_progress=interrupt)
    assert [path.name for path in contents(tmp_path)] == [".simulated.json"]
    assert film(tmp_path, [street], duration_s=0.2).site_file.exists()


def test_stills_do_not_rename_the_classes_of_another_data_set(tmp_path):
    (tmp_path / "classes.txt").write_text("cat\n")
    with pytest.raises(UsageError, match=r"classes\.txt: no simulation wrote this"):
        write_stills(tmp_path, 1)
    assert contents(tmp_path) == {tmp_path / "classes.txt": b"cat\n"}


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
