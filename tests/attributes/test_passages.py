"""A site's own attribute and rules, through `analyze`."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper, save

import roadsight
from roadsight.api.attribute_scores import evaluate_attribute
from roadsight.errors import ModelError, StoreError, UsageError
from roadsight.inference import bundled
from roadsight.pipeline.models import load_models
from tests import footage

SITE = """
cameras: [{id: gate, source: gate.mp4}]
models: {attributes: {livery: livery.onnx}}
attributes: {min_quality: 0}
cross_checks:
  - {name: the brigade, when: {livery: crimson}, imply: {service: fire}}
"""


def write_livery_net(path, values=("Navy", "Lime", "Crimson")):
    """It names the strongest colour channel."""
    nodes = [
        helper.make_node("Cast", ["pictures"], ["levels"], to=TensorProto.FLOAT),
        helper.make_node("ReduceMean", ["levels"], ["means"], axes=[1, 2], keepdims=0),
        helper.make_node("Mul", ["means", "gain"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["probabilities"]),
    ]
    graph = helper.make_graph(
        nodes,
        "livery",
        [helper.make_tensor_value_info("pictures", TensorProto.UINT8, ["B", 8, 8, 3])],
        [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, ["B", 3])],
        [numpy_helper.from_array(np.float32(0.1), "gain")],
    )
    opsets = [helper.make_opsetid("", 17)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
    helper.set_model_props(model, {"values": json.dumps(values)})
    save(model, path)
    return str(path)


@pytest.fixture
def store(tmp_path, monkeypatch):
    def with_paint(settings):
        return replace(load_models(settings), detector=footage.PaintDetector())

    monkeypatch.setattr("roadsight.api.analysis.load_models", with_paint)
    cars = [footage.Car(1.5), footage.Car(1.5, footage.BLUE, lane=0.9)]
    footage.clip(tmp_path / "gate.mp4", cars, 3)
    write_livery_net(tmp_path / "livery.onnx")
    (tmp_path / "site.yaml").write_text(SITE)
    roadsight.analyze(out=tmp_path / "store", config=tmp_path / "site.yaml")
    return tmp_path / "store"


def test_own_attribute_is_stored_searched_and_cross_checked(store):
    assert len(footage.stored(store)) == 2
    [match] = roadsight.search(store, attributes={"livery": "crimson"}).matches
    passage = match.passage
    assert passage.as_json()["attributes"]["livery"]["value"] == "Crimson"
    assert passage.bestshots[0].attributes["livery"].value == "Crimson"
    assert passage.attributes["service"].value == "fire"
    assert [(each.rule, each.after) for each in passage.changes] == [
        ("the brigade", "fire")
    ]


def test_words_on_a_fast_store_are_told_the_way_forward(store):
    with pytest.raises(StoreError, match=r"models reindex .*--preset accurate"):
        roadsight.search(store, text="red car")
    with pytest.raises(UsageError, match="give the words"):
        roadsight.search(store, text="  ")


def test_own_attribute_is_scored_on_folders(tmp_path):
    for value, paint in (("crimson", footage.RED), ("navy", footage.GREEN)):
        (tmp_path / value).mkdir()
        cv2.imwrite(tmp_path / value / "a.png", np.full((50, 50, 3), paint, np.uint8))
    (tmp_path / "navy" / "empty.jpg").touch()
    site = roadsight.Site(
        models={"attributes": {"livery": write_livery_net(tmp_path / "livery.onnx")}},
        attributes={"min_quality": 0},
    )
    scores = evaluate_attribute(tmp_path, "livery", config=site)
    assert (scores.count, scores.accuracy, scores.answer_rate) == (3, 1 / 3, 2 / 3)
    assert scores.calibration_error == pytest.approx(0.5, abs=0.01)


def test_model_of_another_job_is_refused_as_an_attribute(tmp_path):
    short = write_livery_net(tmp_path / "short.onnx", ("one", "two"))
    for path, reason in (
        (str(bundled("crops.onnx")), "not an attribute's model"),
        (short, "one for each of its 2 values"),
    ):
        with pytest.raises(ModelError, match=reason):
            load_models(roadsight.Site(models={"attributes": {"own": path}}).models)
