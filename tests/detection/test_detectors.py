from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from roadsight import ModelError, VehicleFinder, boxes
from roadsight.detection.detector import ModelSettings, load_detector
from roadsight.inference import bundled
from roadsight.simulation import Renderer, make_scenes
from roadsight.video.frame import StillFrame


@pytest.fixture(scope="module")
def street():
    [scene] = make_scenes(
        seed=3, cameras=["junction"], duration_s=20, width=960, height=540
    )
    sightings = scene.sightings(15)
    plain = [each.xyxy for each in sightings if each.visibility > 0.8]
    plain = np.array(plain)[boxes.areas(np.array(plain)) > 30**2]
    return Renderer(scene).frame(15, sightings), plain


@pytest.mark.parametrize("runtime", ["auto", "onnxruntime"])
def test_bundled_detector_finds_simulated_vehicles(street, runtime):
    picture, truth = street
    found = VehicleFinder(runtime=runtime).detect(picture).detections
    assert len(truth) >= 3
    assert boxes.iou(truth, found.xyxy).max(axis=1).min() > 0.5


def test_picture_alone_and_among_others_gives_the_same_boxes(street):
    finder, picture = VehicleFinder(), street[0]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(finder.detect, [picture, picture[::-1]] * 4))
    assert all(
        each.as_json() == finder.detect(picture).as_json() for each in together[::2]
    )


def yolo_export(path, output, names=None):
    """A graph that takes a 320 px square and gives `output`."""
    nodes = [
        helper.make_node("ReduceMean", ["images"], ["mean"], keepdims=0),
        helper.make_node("Mul", ["mean", "zero"], ["nothing"]),
        helper.make_node("Add", ["nothing", "rows"], ["output0"]),
    ]
    values = {"zero": np.float32(0), "rows": np.float32([output])}
    graph = helper.make_graph(
        nodes,
        "yolo",
        [helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, 320, 320])],
        [
            helper.make_tensor_value_info(
                "output0", TensorProto.FLOAT, values["rows"].shape
            )
        ],
        [
            numpy_helper.from_array(np.asarray(each), name)
            for name, each in values.items()
        ],
    )
    model = helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8
    )
    if names:
        helper.set_model_props(model, {"names": str(dict(enumerate(names)))})
    onnx.save(model, path)
    return path


def padded(rows):
    return np.vstack([rows, np.zeros((100, len(rows[0])))])


NAMES = ["person", "bus", "car"]


@pytest.mark.parametrize("runtime", ["auto", "onnxruntime"])
@pytest.mark.parametrize(
    ("output", "names"),
    [
        pytest.param(
            padded([[100, 160, 80, 40, 0, 0.75, 0], [9, 99, 8, 8, 1, 0, 0]]).T,
            NAMES,
            id="v8",
        ),
        pytest.param(padded([[100, 160, 80, 40, 0.75, 0, 1, 0]]), NAMES, id="v5"),
        pytest.param(
            padded([[60, 140, 140, 180, 0.75, 5], [0, 99, 9, 120, 1, 0]]), None, id="26"
        ),
    ],
)
def test_yolo_export_gives_vehicles_in_the_pictures_pixels(
    tmp_path, output, names, runtime
):
    finder = VehicleFinder(
        detector=yolo_export(tmp_path / "y.onnx", output, names), runtime=runtime
    )
    found = finder.detect(np.zeros((320, 640, 3), np.uint8)).as_json()["detections"]
    assert found == [{"xyxy": [120, 120, 280, 200], "score": 0.75, "class": "bus"}]


def test_file_that_is_no_vehicle_detector_is_named(tmp_path):
    (tmp_path / "weights.pt").write_bytes(b"PK not onnx")
    yolo_export(tmp_path / "pets.onnx", np.zeros((6, 100)), ["cat", "dog"])
    for name, cause in (
        ("weights.pt", "not an ONNX"),
        ("pets.onnx", "cat, dog"),
        ("x", "No such"),
    ):
        with pytest.raises(ModelError, match=cause):
            VehicleFinder(detector=tmp_path / name)


def test_window_gives_the_boxes_of_the_whole_picture(street):
    frame, detector = StillFrame(street[0]), load_detector(ModelSettings())
    whole, sides = detector(frame, 0.5), [frame.width, frame.height] * 2
    windows = [detector.window(frame, box / sides) for box in whole.xyxy]
    assert sum(map(bool, windows)) >= 3
    for box, window in zip(whole.xyxy, windows, strict=True):
        assert boxes.iou(box[None], detector(frame, 0.3, window).xyxy).max() > 0.8
    assert detector.window(frame, np.array([0.1, 0.1, 0.9, 0.9])) is None


def test_damaged_or_unwritable_cache_of_compiled_graphs_does_no_harm(
    tmp_path, monkeypatch
):
    sessions = pytest.importorskip("roadsight.inference.openvino_session")
    picture = np.random.default_rng(0).integers(0, 255, (1, 64, 64, 3), np.uint8)

    def centres(cache):
        monkeypatch.setattr(sessions, "cache_folder", lambda: cache)
        return sessions.open_session(bundled("detector.onnx")).run(picture)[0].tolist()

    compiled = centres(tmp_path)
    [kept] = (tmp_path / "openvino").iterdir()
    assert centres(tmp_path) == compiled
    kept.write_bytes(kept.read_bytes()[:100_000])
    assert centres(tmp_path) == compiled
    assert centres(kept) == compiled
