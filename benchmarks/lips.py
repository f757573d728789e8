"""Lays out Wrench and Balch-Tomes's lip labels with one folder for each speaker.

    python benchmarks/lips.py CLONE/Lips PROJECT

CLONE is articulateinstruments/DeepLabCut-for-Speech-Production on GitHub (0ffee35c92).
PROJECT gets three splits, in all of which the authors' ten test speakers are unseen.
Those in PROJECT/few each train on another third of the other speakers.
"""

import shutil
import sys
from pathlib import Path

import numpy as np

from roadsight.keypoints.deeplabcut import write_predictions
from roadsight.keypoints.labels import read_poses
from roadsight.keypoints.poses import individual_of
from roadsight.keypoints.splits import Split, make_splits, write_splits

TEST_FOLDER = "LipTest_COMBINED_TEST"
# These show test speakers again, or many speakers who are not named.
LEFT_OUT = ("TESTSET", "TaL_lips_training")


def main(source: Path, project: Path) -> None:
    labels = read_poses(source)
    rows, names, unseen = [], [], set()
    for row, path in enumerate(labels.paths):
        speaker = path.parent.name
        if speaker == TEST_FOLDER:
            unseen.add(speaker := path.name.partition("-")[0])
        if not speaker.endswith(LEFT_OUT):
            rows.append(row)
            names.append(f"labeled-data/{speaker}/{path.name}")
            (project / names[-1]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, project / names[-1])
    points = np.pad(labels.xy[rows], ((0, 0), (0, 0), (0, 1)), constant_values=1)
    write_predictions(project / "CollectedData.csv", labels.parts, names, points)
    splits = make_splits(names, unseen=sorted(unseen))
    write_splits(project, splits)
    speakers = sorted(set(map(individual_of, names)) - unseen)
    few = [
        Split(
            *([name for name in part if individual_of(name) in kept] for part in split)
        )
        for index, split in enumerate(splits)
        for kept in [unseen | set(speakers[index::3])]
    ]
    write_splits(project / "few", few)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
