"""The bundled nets, on simulated vehicles that they were not trained on."""

import cv2
import numpy as np
import pytest

from roadsight import boxes
from roadsight.passages import ATTRIBUTE_NAMES
from roadsight.simulation import Renderer, make_scene, make_vehicle, scripted
from roadsight.simulation.trucks import make_truck
from roadsight.simulation.wheels import wheel_boxes

AXLES = {"car": 2, "1-2": 3, "1-2-3": 6}


@pytest.fixture(scope="module")
def side_views(tmp_path_factory):
    """A folder of pictures, and the true wheels of each."""
    folder, wheels = tmp_path_factory.mktemp("side"), {}
    for name, count in AXLES.items():
        vehicle = (
            make_vehicle(1, "sedan", "red")
            if name == "car"
            else make_truck(1, name, np.random.default_rng(1))
        )
        trip = scripted.drive_past(vehicle, eastward=name == "car")
        scene = make_scene([trip], "kerbside", width=960, height=540)
        [seen] = sightings = scene.sightings(3.2)
        cv2.imwrite(folder / f"{name}.png", Renderer(scene).frame(3.2, sightings))
        wheels[name] = wheel_boxes(vehicle, seen.pose, scene.camera)[:count]
    return folder, wheels


def test_axles_are_counted_and_each_wheel_is_given_in_pixels(roadsight, side_views):
    folder, wheels = side_views
    images = [folder / f"{name}.png" for name in AXLES]
    rows, _ = roadsight("inspect", *images, "--json", "--evidence", "drawn")
    assert [row["image"] for row in rows] == list(map(str, images))
    assert [row["axles"]["count"] for row in rows] == list(AXLES.values())
    assert rows[0]["attributes"]["colour"]["value"] == "red"
    for row, true in zip(rows, wheels.values(), strict=True):
        assert tuple(row["attributes"]) == ATTRIBUTE_NAMES
        assert row["axles"]["fhwa_classes"]
        counted = [each["xyxy"] for each in row["wheels"] if not each["rejected"]]
        assert boxes.iou(true, np.array(counted)).max(axis=1).min() > 0.45
        assert cv2.imread(row["evidence"]) is not None


@pytest.mark.parametrize(
    ("picture", "reason"),
    [
        (np.zeros((1, 1, 3)), "too small"),
        (np.full((9, 12, 3), (30, 30, 200)), "too small"),
        (np.zeros((240, 640, 3)), "no vehicle"),
        (np.full((100, 100, 3), (30, 30, 200)), "no vehicle"),
        (np.random.default_rng(0).integers(0, 256, (240, 640, 3)), "no vehicle"),
        (np.full((2, 3000, 3), 128), "no vehicle"),
    ],
    ids=["pixel", "tiny", "black", "red wall", "noise", "strip"],
)
def test_picture_of_nothing_gives_nulls_and_a_reason(roadsight, picture, reason):
    cv2.imwrite("nothing.png", picture.astype(np.uint8))
    [row], _ = roadsight("inspect", "nothing.png", "--json", "--evidence", ".")
    assert reason in row["reason"]
    assert {each["value"] for each in row["attributes"].values()} == {None}
    assert (row["axles"]["count"], row["axles"]["reason"]) == (None, row["reason"])
    assert (row["xyxy"], row["wheels"]) == (None, [])


def test_grey_picture_has_axles_and_no_colour(roadsight, side_views):
    grey = cv2.imread(side_views[0] / "car.png", cv2.IMREAD_GRAYSCALE)
    cv2.imwrite("grey.png", grey)
    printed, _ = roadsight("inspect", "grey.png")
    assert "axles: 2 (" in printed
    assert "colour" not in printed


def test_damaged_picture_is_named_and_the_others_go_on(roadsight, side_views, tmp_path):
    car = side_views[0] / "car.png"
    (tmp_path / "cut.png").write_bytes(car.read_bytes()[:300])
    rows, said = roadsight("inspect", "cut.png", "gone.jpg", car, "--json", status=1)
    assert [row["image"] for row in rows] == [str(car)]
    assert "cut.png: not a picture, or a damaged one" in said
    assert "gone.jpg" in said


def test_overcounts_undercounts_and_no_answers_are_scored_apart(roadsight, side_views):
    folder, _ = side_views
    (folder / "void.png").touch()
    (folder / "counts.csv").write_text(
        "Plaza 3\nImage;Axles\ncar.png;2\n1-2.png;2\n1-2-3.png;7\nvoid.png;2\n"
    )
    [scores], _ = roadsight("evaluate", folder, "--attribute", "axles", "--json")
    assert scores == pytest.approx(
        dict.fromkeys(("right", "over", "under", "unanswered"), 1)
        | {"accuracy": 1 / 4, "accuracy_of_answers": 1 / 3},
        abs=0.001,
    )
    (folder / "counts.csv").write_text("image,axles\ncar.png,two\n")
    _, said = roadsight("evaluate", folder, "--attribute", "axles", status=1)
    assert "line 2: expected a picture and a whole number" in said
