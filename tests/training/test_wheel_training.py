import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from roadsight.axles import AxleSettings, WheelNet, evidence_of
from roadsight.cli import app
from roadsight.errors import InputError
from roadsight.inference import bundled, load_model
from roadsight.training.wheels import altering
from roadsight.training.wheels.examples import OTHER, OWN

RECIPE = """
sets: [{path: carts}]
validation: [{path: carts}]
simulated: 0
batch_size: 4
schedule: {steps: 50, warm_up_steps: 3, learning_rate: 4e-3, average_decay: 0.7}
"""


def cart(random):
    """It runs on yellow diamonds, which the bundled net takes for no wheels."""
    picture = random.normal(110, 8, (150, 200, 3)).astype(np.uint8)
    cv2.rectangle(picture, (20, 30), (180, 110), random.uniform(0, 120, 3).tolist(), -1)
    hubs = np.array([[45, 115], [100, 115], [155, 115]])[:: random.integers(1, 3)]
    for hub in hubs:
        corners = hub + 20 * np.array([[-1, 0], [0, -1], [1, 0], [0, 1]])
        cv2.fillConvexPoly(picture, corners, (40, 230, 240))
    return picture, np.hstack([hubs - 20, hubs + 20])


def write_carts(folder, name="wheel"):
    for part in ("images", "labels"):
        (folder / part).mkdir(parents=True)
    (folder / "classes.txt").write_text(name)
    for number in range(6):
        picture, wheels = cart(np.random.default_rng(number))
        cv2.imwrite(folder / "images" / f"{number}.png", picture)
        rows = [f"0 {(x + 20) / 200} {115 / 150} 0.2 {40 / 150}" for x in wheels[:, 0]]
        (folder / "labels" / f"{number}.txt").write_text("\n".join(rows))
    return folder


def train(*arguments):
    command = ["train", "wheels", *map(str, arguments)]
    return CliRunner().invoke(app, command, catch_exceptions=False)


def carts_counted(model):
    net, right = WheelNet(load_model(model)), 0
    for seed in range(100, 110):
        picture, wheels = cart(np.random.default_rng(seed))
        seen = evidence_of(net(picture[20:143, 8:192]), AxleSettings()).wheels
        right += sum(not wheel.rejected for wheel in seen) == len(wheels)
    return right


def test_net_learns_wheels_that_the_bundled_one_does_not_know(tmp_path):
    write_carts(tmp_path / "carts")
    (tmp_path / "recipe.yaml").write_text(RECIPE)
    assert train(tmp_path / "recipe.yaml", "--out", tmp_path / "out").exit_code == 0
    assert carts_counted(bundled("wheels.onnx")) <= 4
    assert carts_counted(tmp_path / "out/wheels.onnx") >= 8
    assert "Counts on the validation sets" in (tmp_path / "out/wheels.md").read_text()


def test_set_without_wheels_is_refused(tmp_path):
    with pytest.raises(InputError, match="no box has a class named wheel"):
        train(write_carts(tmp_path / "carts", "cart"), "--out", tmp_path / "out")


@pytest.mark.parametrize("seed", range(8))
def test_labels_of_an_altered_vehicle_stay_on_its_wheels(seed):
    def shown():
        picture = np.zeros((120, 600, 3), np.uint8)
        hubs = np.array([[160, 90], [340, 90], [376, 90], [412, 90]])
        for hub in hubs.tolist():
            cv2.circle(picture, hub, 15, (255, 255, 255), -1)
        wheels, vehicle = np.hstack([hubs - 15.0, hubs + 15]), (130.0, 10, 450, 105)
        kinds, visible = np.full(4, OWN), np.ones(4)
        return altering.Shown(picture, np.array(vehicle), wheels, kinds, visible)

    random = np.random.default_rng(seed)
    altered = altering.queued(altering.spliced(shown(), random), shown(), random)
    assert (altered.kinds == OWN).sum() in (3, 5)
    assert (altered.kinds == OTHER).sum() == 4
    for left, top, right, bottom in altered.wheels.astype(int):
        if left >= 0 and right < altered.picture.shape[1]:
            assert altered.picture[top:bottom, left:right].mean() > 150
