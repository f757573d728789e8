import json

import cv2
import numpy as np
import pytest

from roadsight import InputError, ModelError
from roadsight.detection.detector import ModelSettings
from roadsight.pipeline.calibrations import BUNDLED, calibration_of
from roadsight.pipeline.models import load_descriptor
from roadsight.reid.fitting import Looks, draw_searches, fit
from tests.journeys.city import look


def test_bundled_calibration_is_of_the_bundled_descriptor():
    assert json.loads(BUNDLED.read_text())["model"] == (
        load_descriptor(ModelSettings()).id
    ), "rebuild it with the command in docs/reid.md"


def looks(vehicles):
    rows = [(vehicle, view) for vehicle in vehicles for view in range(2)]
    return Looks(
        *np.array(rows).T,
        np.array([look(vehicle, view, noise=1.1) for vehicle, view in rows]),
        np.zeros((len(rows), 2), int),
    )


def test_fitted_probabilities_hold_for_other_vehicles():
    calibration = fit("net", {"known": looks(range(150))})
    searches = draw_searches(looks(range(1000, 1300)))
    shares = searches.probabilities(calibration)
    for least, most in ((0.05, 0.3), (0.3, 0.7), (0.7, 0.9), (0.9, 1)):
        band = (shares > least) & (shares <= most)
        right = searches.right[band].mean()
        assert right == pytest.approx(shares[band].mean(), abs=0.08)


def test_too_few_vehicles_are_refused():
    with pytest.raises(InputError, match="few: 5 vehicles have two pictures"):
        fit("net", {"few": looks(range(5))})


def test_calibrate_writes_where_searches_look(roadsight, tmp_path, monkeypatch):
    monkeypatch.setattr("roadsight.reid.fitting._SEARCHES", 200)
    random = np.random.default_rng(0)
    rows = []
    for vehicle in range(0, 44, 2):
        picture = cv2.resize(random.integers(0, 255, (3, 3, 3), np.uint8), (48, 48))
        for view in range(2):
            cv2.imwrite(str(tmp_path / f"{vehicle}-{view}.png"), picture[4 * view :])
            rows += [f"car_{vehicle};{vehicle}-{view}.png", f"car_{vehicle + 1};no.png"]
    (tmp_path / "list.csv").write_text("\n".join(rows))
    roadsight("reid", "calibrate", "list.csv", "--every", 2)
    assert calibration_of(load_descriptor(ModelSettings()).id).fitted_on == {
        "list.csv": 22
    }
    _, message = roadsight("reid", "calibrate", "list.csv", status=1)
    assert "no such picture" in message


def test_damaged_calibration_is_named(calibrations):
    (calibrations / "net.json").write_text('{"model": "net"}')
    with pytest.raises(ModelError, match=r"net\.json.*reid calibrate"):
        calibration_of("net")
