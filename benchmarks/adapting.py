"""What `adapt` gains by people's labels: adapting.py LEARN JUDGE... [--steps N]

Each is a sequence in the MOT format, with a video.mp4. `adapt` is given the video of
LEARN and no label. Its detector is scored on every sequence, kept or not.
"""

import argparse
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np
from timing import timed
from tracked_clips import ours, report

from roadsight import boxes
from roadsight.detection.detector import ModelSettings, load_detector
from roadsight.detection.labels import LabelledPicture
from roadsight.evaluation.detections import mistakes
from roadsight.tracking import TrackerSettings, read_mot
from roadsight.tracking.mot import read_info
from roadsight.training.adapt.run import adapt
from roadsight.video.files import FileFootage, probe

EVERY = 10


def errors(folder, model):
    """Labels, missed ones and false boxes, in every tenth frame."""
    detector = load_detector(ModelSettings(detector=model))
    info, truth, counts = read_info(folder), read_mot(folder / "gt.txt"), []
    frames = FileFootage((probe(folder / "video.mp4"),), None, (0,)).frames()
    for index, frame in islice(enumerate(frames), 0, None, EVERY):
        rows = truth[truth[:, 0] == index + 1]
        labels = LabelledPicture(
            folder, boxes.from_xywh(rows[:, 2:6]), rows[:, 6:7] > 0
        )
        found = detector(frame, TrackerSettings().high_score)
        missed, false = mistakes(labels, found.xyxy)
        tall = false[:, 3] - false[:, 1] > info.ignore_below_height
        counts.append([labels.classes.sum(), len(missed), tall.sum()])
    return np.sum(counts, axis=0)


def compare(folders, candidate, scratch):
    for folder in folders:
        for name, model in (("before", None), ("after", str(candidate))):
            title = f"{folder.name} {name}"
            print(
                "{}: of {} labels, {} missed; {} false".format(
                    title, *errors(folder, model)
                )
            )
            report(title, {folder: ours(folder, scratch / title, detector=model)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--steps", type=int, default=400)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        out, video = Path(name), arguments.folders[0] / "video.mp4"
        options = {"out": out, "pictures": 200, "steps": arguments.steps}
        timed("adapt", lambda: print(adapt([video], **options)))
        [candidate] = out.glob("training/*/detector/detector.onnx")
        compare(arguments.folders, candidate, out)
