import json

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsight import InputError
from roadsight.detection.labels import LabelledPicture, read_labels
from roadsight.evaluation.detections import score_detections
from roadsight.records import Detections

VOC = """<annotation><size><width>200</width><height>100</height></size><object>
<name>Lorry</name><bndbox><xmin>20</xmin><ymin>10</ymin><xmax>120</xmax><ymax>60</ymax>
</bndbox></object></annotation>"""
COCO = {
    "categories": [{"id": 7, "name": "truck"}, {"id": 1, "name": "person"}],
    "images": [{"id": 1, "file_name": "a.jpg", "width": 200, "height": 100}],
    "annotations": [
        {"image_id": 1, "category_id": 7, "bbox": [20, 10, 100, 50]},
        {"image_id": 1, "category_id": 1, "bbox": [1, 1, 5, 5]},
    ],
}


def folder_with(tmp_path, files):
    for name, text in {"images/a.jpg": "", **files}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    cv2.imwrite(str(tmp_path / "images/a.jpg"), np.zeros((100, 200, 3), np.uint8))
    return tmp_path


@pytest.mark.parametrize(
    "files",
    [
        {
            "classes.txt": "person\ntruck\n",
            "labels/a.txt": "1 .35 .35 .5 .5\n0 .1 .1 .1 .1",
        },
        {
            "classes.txt": "\ufeffTrucks\r\n",
            "labels/a.txt": "\ufeff0\t0.35 0.35 0.5 0.5 \r\n\r\n",
        },
        {"data.yaml": "names: {2: hgv}", "labels/a.txt": "2 .1 .1 .6 .1 .6 .6 .1 .6"},
        {"labels/a.xml": VOC},
        {"annotations.json": json.dumps(COCO)},
    ],
)
def test_every_layout_gives_the_same_truck(tmp_path, files):
    [picture] = read_labels(folder_with(tmp_path, files)).pictures
    np.testing.assert_allclose(picture.xyxy, [[0.1, 0.1, 0.6, 0.6]], atol=1e-9)
    assert np.flatnonzero(picture.classes[0]).tolist() == [3]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0 70 35 100 50", "fractions"),
        ("5 .5 .5 .1 .1", "no name"),
        ("0 0,5 0,5 0,1 0,1", "numbers"),
    ],
)
def test_wrong_row_is_named(tmp_path, row, cause):
    folder = folder_with(tmp_path, {"classes.txt": "car", "labels/a.txt": f"\n{row}"})
    with pytest.raises(InputError, match=rf"a\.txt, line 2: .*{cause}"):
        read_labels(folder)


@given(st.text("0123456789.-e nainf,\n", max_size=30))
def test_any_text_gives_sound_boxes_or_a_message(tmp_path_factory, text):
    files = {"classes.txt": "car", "labels/a.txt": f"0 {text}"}
    try:
        [picture] = read_labels(
            folder_with(tmp_path_factory.mktemp("set"), files)
        ).pictures
    except InputError as error:
        assert "a.txt, line" in str(error)
    else:
        assert ((picture.xyxy >= 0) & (picture.xyxy <= 1)).all()


def test_average_precision_of_a_hit_a_false_box_and_a_hit():
    xyxy = np.array([[0, 0, 20, 20], [30, 30, 50, 50], [60, 60, 80, 80.0]])
    labelled = LabelledPicture(None, xyxy[::2] / 100, np.eye(6, dtype=bool)[:2])
    found = Detections(xyxy, np.array([0.9, 0.8, 0.7]), np.zeros(3, int))
    scores = score_detections([(labelled, found, (100, 100))])
    assert (scores.ap50, scores.class_accuracy) == (83.3, 50)


@pytest.mark.parametrize(
    ("old", "new"), [('"truck"', "null"), ("100, 50]", "NaN, 50]")]
)
def test_coco_file_with_a_hole_is_refused(tmp_path, old, new):
    folder = folder_with(tmp_path, {"a.json": json.dumps(COCO).replace(old, new)})
    with pytest.raises(InputError, match="not COCO labels"):
        read_labels(folder)
