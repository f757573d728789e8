"""HOTA and crossings from the pixels: tracked_clips.py FOLDER [--peer-python PYTHON]

FOLDER holds sequences in the MOT format, each with a video.mp4. Crossings are those of
five lines that are the same for every clip. With the peer's Python, DETR and ByteTrack
are scored too, on the same frames, with their boxes interpolated as ours are.
"""

import argparse
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import roadsight
from roadsight import boxes
from roadsight.detection.detr import DETR, DetrDetector
from roadsight.evaluation.crossings import score_crossings
from roadsight.evaluation.tracks import TrackScores, score_rows
from roadsight.inference import load_model
from roadsight.records import Sighting
from roadsight.tracking import mot_rows, read_mot
from roadsight.tracking.mot import read_info
from roadsight.traffic.drawing import Drawing
from roadsight.traffic.measuring import Measurer
from roadsight.traffic.paths import has_moved
from roadsight.video.files import FileFootage, probe
from roadsight.video.grid import Grid

LINES = [
    *({"name": f"y {y}", "points": [[0, y], [1, y]]} for y in (0.5, 0.65, 0.8)),
    *({"name": f"x {x}", "points": [[x, 1], [x, 0.5]]} for x in (0.33, 0.67)),
]
"""In the lower half of the picture: nobody counts where vehicles are specks."""
PEER_SCORES = (0.5, 0.75, 0.9)


def crossings_of(rows, info, counted=has_moved):
    sides = [info.width, info.height] * 2
    paths = [
        np.column_stack(
            [
                (own[:, 0] - 1) / info.frame_rate_hz,
                boxes.from_xywh(own[:, 2:6]) / sides,
                own[:, 6],
            ]
        )
        for track_id in np.unique(rows[:, 1])
        for own in [rows[rows[:, 1] == track_id]]
    ]
    paths = [path[path[:, 0].argsort()] for path in paths if counted(path)]
    measures = Measurer(Drawing(lines=LINES))(paths, [True] * len(paths), [])
    return [crossing for each in measures for crossing in each.crossings]


def report(name, results):
    """`results` has MOT rows for each sequence's folder."""
    scores, counts = [], Counter()
    for folder, rows in results.items():
        info, truth = read_info(folder), read_mot(folder / "gt.txt")
        scores.append(score_rows(truth, rows, info))
        found = crossings_of(rows, info)
        # Labels do not jitter, so all that cross a line have moved.
        true = crossings_of(truth[truth[:, 6] > 0], info, counted=len)
        duration_s = info.frame_count / info.frame_rate_hz
        counts.update(score_crossings(found, true, duration_s))
    total = TrackScores.joined(scores)
    true_count = counts["matched"] + counts["missed"]
    wrong = (counts["missed"] + counts["extra"]) / true_count
    print(
        f"{name}: HOTA {total.hota:.1f}, IDF1 {total.idf1:.1f}; of {true_count} "
        f"crossings {counts['missed']} missed and {counts['extra']} extra: {wrong:.1%}",
        flush=True,
    )


def ours(folder, out, **options):
    roadsight.analyze(folder / "video.mp4", out=out, mot=True, **options)
    return read_mot(out / "mot" / "video.txt")


def detr_boxes(folder):
    detector, grid = DetrDetector(load_model(DETR.fetch())), Grid(7.5)
    frames = FileFootage((probe(folder / "video.mp4"),), None, (0,)).frames()
    return np.vstack(
        [
            np.column_stack([np.full(len(found), number), found.xyxy, found.scores])
            for number, frame in enumerate(frames, 1)
            if grid.is_due(frame)
            for found in [detector(frame, 0.1)]
        ]
    )


def byte_tracked(folder, found, score, python, scratch):
    given, tracked = scratch / "found.npy", scratch / "tracked.npy"
    np.save(given, found)
    script = Path(__file__).with_name("bytetrack.py")
    subprocess.run([python, script, given, tracked, str(score)], check=True)
    sightings = [
        Sighting(int(track_id), frame, tuple(xyxy), score, 0, None)
        for frame, track_id, *xyxy, score in np.load(tracked).tolist()
    ]
    frames = read_info(folder).frames(1)
    return mot_rows(sightings, frames, frames)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer-python", type=Path)
    arguments = parser.parse_args()
    folders = sorted(each.parent for each in arguments.folder.glob("*/video.mp4"))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        report("roadsight", {each: ours(each, scratch / each.name) for each in folders})
        if python := arguments.peer_python:
            found = {each: detr_boxes(each) for each in folders}
            for score in PEER_SCORES:
                results = {
                    each: byte_tracked(each, found[each], score, python, scratch)
                    for each in folders
                }
                report(f"DETR and ByteTrack from {score}", results)
