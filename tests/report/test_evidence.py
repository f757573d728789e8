from dataclasses import replace

import cv2
import numpy as np
import pytest

import roadsight
from roadsight.errors import InputError
from roadsight.passages import AxleEvidence, Axles, Change, Wheel
from roadsight.report import evidence
from roadsight.store import open_store
from tests.passages import passage, put, recording

WHEELS = (
    Wheel((0.1, 0.6, 0.3, 0.9), 0.9),
    Wheel((0.4, 0.1, 0.6, 0.4), 0.8, "above the line"),
    Wheel((0.7, 0.6, 0.9, 0.9), 0.9, raised=True),
)
SEEN = AxleEvidence(Axles(2, 0.9, None, (5,), 1), WHEELS, (0, 0.75, 1, 0.75))


def has_paint(picture, x, y, colour):
    row, column = round(y * picture.shape[0]), round(x * picture.shape[1])
    near = picture[row - 2 : row + 3, column - 2 : column + 3, ::-1].astype(int)
    return (np.abs(near - list(bytes.fromhex(colour[1:]))).max(axis=2) < 50).any()


def test_wheels_and_line_are_drawn_where_they_are_in_their_own_colours():
    picture = evidence.marked(np.zeros((100, 200, 3), np.uint8), SEEN)
    colours = list(map(evidence.wheel_colour, WHEELS))
    assert len(set(colours)) == 3
    for wheel, colour in zip(WHEELS, colours, strict=True):
        left, _, right, bottom = wheel.xyxy
        assert has_paint(picture, (left + right) / 2, bottom, colour)
    assert has_paint(picture, 0.5, 0.75, evidence.LINE_COLOUR)


@pytest.fixture
def store(tmp_path):
    camera = recording()
    truck = passage(camera, 1, body_type="rigid_truck", axles=SEEN.axles)
    truck = replace(
        truck,
        bestshots=(replace(truck.bestshots[0], evidence=SEEN),),
        changes=(Change("a truck or bus is no taxi", "service", "taxi", None),),
    )
    with open_store(tmp_path / "store", create=True) as opened:
        put(opened, camera, [truck, passage(camera, 2, bestshots=())])
    return tmp_path / "store"


@pytest.fixture
def written(monkeypatch):
    """Every text that is drawn."""
    texts, draw = [], cv2.putText

    def noting(picture, text, *rest):
        texts.append(text.strip())
        return draw(picture, text, *rest)

    monkeypatch.setattr(cv2, "putText", noting)
    return texts


def test_exported_evidence_gives_the_count_each_rejection_and_each_rule(
    store, tmp_path, written
):
    *_, folder = roadsight.export(store, tmp_path / "out", evidence=True)
    [drawing] = folder.iterdir()
    assert drawing.name.startswith("000001")
    assert cv2.imread(drawing).shape[0] > 340
    words = " ".join(written)
    assert "axles: 2 (90%), 1 raised, FHWA class 5" in words
    assert "wheel a, rejected: above the line" in words
    assert "service from taxi to unknown, by the rule: a truck or bus" in words


def test_lost_picture_is_said_to_be_lost(store, tmp_path, written):
    for picture in store.rglob("*.jpg"):
        picture.unlink()
    assert len(roadsight.export(store, tmp_path / "out", passage="000001")) == 1
    assert "the picture is lost" in written


def test_passage_without_pictures_has_no_evidence(store, tmp_path):
    with pytest.raises(InputError, match="has no pictures"):
        roadsight.export(store, tmp_path / "out", passage="000002")
