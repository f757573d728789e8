import numpy as np
import pytest

from roadsight import analyze
from roadsight.report.output import mot_path
from roadsight.tracking import read_mot
from tests.footage import FPS, HEIGHT, WIDTH, Car, clip


def test_mot_has_the_true_box_in_every_frame_of_a_track(tmp_path, paint_detector):
    car = Car(1, widths_a_second=0.3)
    analyze(clip(tmp_path / "a.mp4", [car], 2), out=tmp_path, mot=True, detect_hz=4)
    rows = read_mot(tmp_path / "mot" / "a.txt")
    assert rows[:, 0].tolist() == list(range(1, 31))
    assert set(rows[:, 1]) == {1}
    corners = np.array([car.box(index / FPS)[:2] for index in range(30)])
    np.testing.assert_allclose(rows[:, 2:4], corners * [WIDTH, HEIGHT], atol=2)


@pytest.mark.parametrize("camera", ["../../x", "a/b", "C:\\x", "nul", "é" * 250, ".."])
def test_any_camera_id_names_a_file_inside_the_store(tmp_path, camera):
    path = mot_path(tmp_path, camera)
    assert path.resolve().parent == tmp_path.resolve() / "mot"
    assert len(path.name.encode()) < 255
    assert path != mot_path(tmp_path, camera.replace("/", "_") + "_")
