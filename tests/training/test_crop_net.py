import cv2
import numpy as np
import pytest

pytest.importorskip("torch")

from roadsight.attributes import CropNet
from roadsight.errors import InputError, UsageError
from roadsight.inference import load_model
from roadsight.records import BODY_TYPES, COLOURS, VIEWPOINTS
from roadsight.simulation import Pose
from roadsight.training.crops import train, train_crop_net
from roadsight.training.crops.batches import Batches
from roadsight.training.crops.calibration import best_scale
from roadsight.training.crops.examples import read_examples
from roadsight.training.crops.paint import Paint, main_paint, repainted
from roadsight.training.crops.probe import fit_probe
from roadsight.training.crops.reading import read_vehicles
from roadsight.training.crops.recipe import Examples, VehicleSet
from roadsight.training.crops.simulated import simulated_vehicles, viewpoint
from roadsight.training.crops.teacher import Teacher
from roadsight.training.crops.vehicles import View

PAINTS = {"red": (30, 30, 200), "blue": (200, 70, 20)}
RECIPE = """
sets:
  - {path: crops, layout: folders, taught: 12, held_out: 0.25}
  - {path: pairs.csv, layout: identities, share: 0.3}
  - {path: scenes, frames: '(road)-(\\d+)', share: 0.3}
start_from: bundled
pairs_in_batch: 8
schedule: {steps: 40, warm_up_steps: 1, learning_rate: 0.02}
finish: {schedule: {steps: 3, warm_up_steps: 1}}
"""


class ColourMeter:
    """Stands in for SigLIP, and calls red paint green: a label that the net can only
    have from this run."""

    def __init__(self, *_):
        pass

    def embed_pictures(self, pictures):
        means = np.array([picture.mean(axis=(0, 1)) for picture in pictures])
        red = means[:, 2] > means[:, 0]
        return np.stack([red, ~red, np.zeros(len(red))], axis=1)

    def embed_texts(self, texts):
        axes = [0 if "green" in text else 1 if "blue" in text else 2 for text in texts]
        return np.eye(3)[axes]


def vehicle(paint, stripe=20):
    picture = np.full((64, 64, 3), 110, np.uint8)
    picture[6:58, 6:58] = PAINTS[paint]
    picture[stripe : stripe + 8, 12:52] = 30
    return picture


def write(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), picture)


@pytest.fixture
def folder(tmp_path):
    for stripe in range(10, 42, 4):
        write(tmp_path / f"crops/bus/{stripe}.png", vehicle("red", stripe))
        write(tmp_path / f"crops/van/{stripe}.png", vehicle("blue", stripe))
    (tmp_path / "pairs.csv").write_text("7,crops/bus/10.png\n7,crops/bus/14.png\n")
    for frame in range(3):
        scene = np.full((128, 256, 3), 110, np.uint8)
        scene[32:96, 8 * frame : 8 * frame + 64] = vehicle("red")
        path = tmp_path / f"scenes/road-{frame}.png"
        write(path, scene)
        path.with_suffix(".txt").write_text(f"0 {(4 + frame) / 32} 0.5 0.25 0.5")
    (tmp_path / "scenes/classes.txt").write_text("bus")
    (tmp_path / "recipe.yaml").write_text(RECIPE)
    return tmp_path


def test_recipe_becomes_an_int8_net_that_has_learned_its_labels(folder, monkeypatch):
    monkeypatch.setattr(train, "Siglip", ColourMeter)
    out = folder / "out"
    net = CropNet(load_model(train_crop_net(folder / "recipe.yaml", out)))
    red, blue = (net(vehicle(paint)).probabilities for paint in ("red", "blue"))
    assert BODY_TYPES[red["body_type"].argmax()] == "bus"
    assert BODY_TYPES[blue["body_type"].argmax()] == "van"
    assert COLOURS[red["colour"].argmax()] == "green"
    assert "trained for 43 steps" in (out / "crops.md").read_text()
    assert (out / "finish/checkpoint.pt").exists()
    assert "/crops | 12 |" in (out / "crops.md").read_text()
    assert (out / "crops.safetensors").stat().st_size < 4_000_000
    assert b"site-packages" not in (out / "crops.onnx").read_bytes()


def test_vehicle_is_followed_through_consecutive_frames(folder):
    source = VehicleSet(path=folder / "scenes", frames=r"(road)-(\d+)")
    vehicles = read_vehicles(source, np.random.default_rng(0))
    assert [len(each.views) for each in vehicles if each.allowed_types.any()] == [3]


@pytest.mark.parametrize(("gain", "sure"), [(1, True), (0.3, False)])
def test_colour_is_taught_as_unsure_at_night(folder, gain, sure):
    for path in (folder / "scenes").glob("*.png"):
        write(path, cv2.convertScaleAbs(cv2.imread(str(path)), alpha=gain))
    random = np.random.default_rng(0)
    source = VehicleSet(path=folder / "scenes", has_nights=True)
    vehicles = [
        each for each in read_vehicles(source, random) if each.allowed_types.any()
    ]
    vehicles = Teacher(ColourMeter(), []).taught(vehicles, 3, random)
    colours = Batches([(1, vehicles)], pairs=8, seed=0)(0)["taught_colour"]
    assert bool(colours.max() > 0.5) == sure


def test_simulated_vehicles_have_exact_labels_and_several_views():
    vehicles = simulated_vehicles(40, np.random.default_rng(0))
    assert len(vehicles) == 40
    assert all(each.taught["colour"].max() == 1 for each in vehicles)
    assert np.median([len(each.views) for each in vehicles]) >= 3


def test_teacher_chooses_only_among_the_types_that_the_label_allows(folder):
    source = VehicleSet(
        path=folder / "crops", layout="folders", body_types={"van": "van|minibus"}
    )
    random = np.random.default_rng(0)
    vehicles = Teacher(ColourMeter(), []).taught(
        read_vehicles(source, random), 16, random
    )
    chosen = {
        tuple(np.compress(each.taught["body_type"] > 0, BODY_TYPES))
        for each in vehicles
    }
    assert chosen == {("bus",), ("van", "minibus")}


def test_repainting_changes_the_paint_and_leaves_road_and_glass():
    picture = vehicle("red")
    old = main_paint(View(picture, np.array([6, 6, 58, 58]), False))
    green = repainted(picture, old, Paint(120, 1, 0.4, 1))
    assert green[50, 30].tolist() == [0, 102, 0]
    assert green[0, 0].tolist() == [110, 110, 110]
    assert green[24, 30].tolist() == [30, 30, 30]


@pytest.mark.parametrize(
    ("entry", "error", "reason"),
    [
        ("path: crops, body_types: {bus: tram}", UsageError, "'tram' is none of"),
        ("path: crops, held_out: 1", UsageError, "none is left to train on"),
        ("path: scenes, frames: road", UsageError, "must capture"),
        ("path: scenes, min_size_px: 500", InputError, "scenes: no vehicles"),
        ("path: absent, layout: folders", InputError, "absent: not a folder"),
    ],
)
def test_bad_recipe_is_refused_with_its_reason(folder, entry, error, reason):
    (folder / "bad.yaml").write_text(f"sets: [{{{entry}}}]\nstart_from: bundled")
    with pytest.raises(error, match=reason):
        train_crop_net(folder / "bad.yaml", folder / "out")


@pytest.mark.parametrize(
    ("camera", "name"),
    [
        ((0, 30, 5), "front"),
        ((20, 20, 5), "front_side"),
        ((-30, 0, 5), "side"),
        ((20, -20, 5), "rear_side"),
        ((0, -30, 5), "rear"),
        ((1, 1, 20), "above"),
    ],
)
def test_viewpoint_of_a_vehicle_that_heads_north(camera, name):
    chances = viewpoint(Pose(0, 0, np.pi / 2), camera)
    assert chances.sum() == pytest.approx(1)
    assert chances[VIEWPOINTS.index(name)] > 0.95


def test_probe_learns_what_the_words_get_wrong():
    random = np.random.default_rng(0)
    labels = np.eye(3, dtype=bool)[random.integers(3, size=120)]
    pictures = labels + random.normal(0, 0.1, labels.shape)
    by_words = random.normal(0, 3, labels.shape)
    probe = fit_probe(pictures[:80], by_words[:80], labels[:80])
    answers = probe(pictures[80:], by_words[80:]).argmax(axis=1)
    assert answers.tolist() == labels[80:].argmax(axis=1).tolist()


def test_calibration_halves_logits_that_are_twice_too_sure():
    random = np.random.default_rng(0)
    logits = random.normal(0, 2, (4000, 4))
    drawn = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    scale = best_scale(2 * logits, np.eye(4, dtype=bool)[drawn])
    assert scale == pytest.approx(0.5, abs=0.03)


def test_pictures_of_test_rows_are_taught_by_no_set(folder):
    (folder / "labels.csv").write_text(
        "picture,left,top,right,bottom,part,body_type,colour,service,viewpoint\n"
        "crops/bus/10.png,0,0,1,1,test,bus,red,none,side\n"
        "crops/van/10.png,0,0,1,1,train,van|minibus,,police,side\n"
    )
    random = np.random.default_rng(0)
    plan = Examples(path=folder / "labels.csv", root=folder, held_out=0)
    examples = read_examples(plan, [], random)
    [example] = examples.training
    assert [example.allowed(name).sum() for name in ("body_type", "colour")] == [2, 13]
    source = VehicleSet(path=folder / "crops", layout="folders")
    assert len(read_vehicles(source, random, examples.kept_out)) == 15
