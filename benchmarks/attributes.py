"""Attributes through `inspect`, on the model-labelled sample's test part, or on
COP507's fronts of cars:

    python benchmarks/attributes.py sample datasets [PRESET]
    python benchmarks/attributes.py fronts COP507/dataset
"""

import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from roadsight.api.inspecting import Inspector
from roadsight.attributes.crop_net import VALUES
from roadsight.detection.cropping import cut
from roadsight.detection.detector import load_detector
from roadsight.evaluation.attributes import is_right, score_labels, score_marks
from roadsight.evaluation.crop_labels import read_crop_labels
from roadsight.files import read_picture
from roadsight.pipeline.inspecting import inspected
from roadsight.pipeline.models import load_models
from roadsight.pipeline.site import Site
from roadsight.video.frame import StillFrame

LABELS = Path(__file__).parent.parent / "recipes" / "crop-labels.csv"
SPELLINGS = {
    "Bmw": "BMW",
    "Citroen": "Citroën",
    "Vw": "Volkswagen",
    "3": "3 Series",
    "5": "5 Series",
    "Ax": "AX",
    "Golf3": "Golf",
    "Megane": "Mégane",
}


def mark(answer, labels):
    """A label may leave several values open."""
    marks = {is_right(answer.value, label) for label in labels}
    return True if True in marks else None if None in marks else False


def labelled_crops(root):
    for box in read_crop_labels(LABELS, root):
        if box.is_test:
            frame = StillFrame(read_picture(box.picture))
            labels = {
                name: np.array(VALUES[name])[allowed].tolist()
                for name, allowed in box.allowed.items()
                if not allowed.all()
            }
            yield cut(frame, box.xyxy * np.tile([frame.width, frame.height], 2)), labels


def sample(root, preset="fast"):
    inspector = Inspector(preset)
    results = [
        (inspector.inspect(crop).passage.attributes, labels)
        for crop, labels in labelled_crops(Path(root))
    ]
    for name in VALUES:
        pairs = [
            (found[name], labels[name]) for found, labels in results if name in labels
        ]
        groups = {name: pairs}
        if name == "service":
            groups["service, not none"] = [
                each for each in pairs if each[1] != ["none"]
            ]
        for title, rows in groups.items():
            marks = [mark(*row) for row in rows]
            print(title, score_marks(marks, [answer.confidence for answer, _ in rows]))


def make_and_model(folder):
    words = re.match(r"([a-z]+)_?([a-z0-9]+)", folder).groups()
    return [SPELLINGS.get(word.title(), word.title()) for word in words]


def fronts(root):
    """Every sixth picture, of those that the calibration was not fitted on. They are
    crops, so DETR would only cost time."""
    site = Site(models={"preset": "accurate"})
    models = replace(load_models(site.models), detector=load_detector(Site().models))
    paths = sorted(Path(root).glob("*/*.[jJ][pP][gG]"))[1::6]
    found = [
        inspected(read_picture(path), site, models).passage.attributes for path in paths
    ]
    labels = zip(*(make_and_model(path.parent.name) for path in paths), strict=True)
    for name, truth in zip(("make", "model"), labels, strict=True):
        print(name, score_labels([each[name] for each in found], truth))


if __name__ == "__main__":
    {"sample": sample, "fronts": fronts}[sys.argv[1]](*sys.argv[2:])
