"""Whether learning from a store's own tracks helps, by labels that it never sees.

    python benchmarks/own_tracks.py OUT                 a simulated site
    python benchmarks/own_tracks.py OUT STORE CLIPS     a real store

The simulated site is tested on later traffic, each vehicle sought at other cameras.
CLIPS are MOT folders with video.mp4 and gt.txt, from cameras that STORE lacks: there a
vehicle's view is sought among those of its clip that are 2 s or more away from it.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

import roadsight
from roadsight import boxes
from roadsight.api.embedding import embed
from roadsight.detection.cropping import cut
from roadsight.evaluation.reid import distances, same_identity, score_ranking
from roadsight.files import encode_jpeg
from roadsight.reid.embeddings import read_embeddings
from roadsight.reid.lists import read_list
from roadsight.training.reid.starting import train_descriptor
from roadsight.video.frame import StillFrame

SEED = 11
LEARNT_S = 120
TESTED_S = range(330, 510, 2)
SIZE = {"width": 960, "height": 540}


def write_crops(listed, crops):
    """`crops` are (identity, camera, second, picture)."""
    listed.with_suffix("").mkdir(parents=True, exist_ok=True)
    rows = []
    for identity, camera, second, picture in crops:
        path = f"{listed.stem}/{identity}_{second}_{camera}.jpg"
        (listed.parent / path).write_bytes(encode_jpeg(picture, 80))
        rows.append(f"{identity},{path},{camera}\n")
    listed.write_text("".join(rows))
    return listed


def simulated_crops(seconds):
    """Each passing vehicle's largest clear view."""
    from roadsight.simulation import Renderer, make_scenes

    for number, scene in enumerate(make_scenes(seed=SEED, duration_s=510, **SIZE)):
        renderer, largest = Renderer(scene), {}
        for second in seconds:
            sightings = scene.sightings(second)
            frame = StillFrame(renderer.frame(second, sightings))
            for each in sightings:
                area = float(boxes.areas(np.array(each.xyxy)))
                known = largest.get(each.vehicle.id, [32**2])[0]
                if each.visibility > 0.8 and area > known:
                    picture = cut(frame, np.array(each.xyxy))
                    largest[each.vehicle.id] = area, second, picture
        for vehicle, (_, second, picture) in largest.items():
            yield vehicle, number, second, picture


def labelled_crops(clips):
    """One a second of each labelled vehicle that is 24 pixels or more."""
    from roadsight.tracking.mot import read_mot

    for number, folder in enumerate(sorted(clips.iterdir())):
        truth, video = (
            read_mot(folder / "gt.txt"),
            cv2.VideoCapture(folder / "video.mp4"),
        )
        for frame in range(1, int(truth[:, 0].max()) + 1):
            picture = video.read()[1]
            for row in truth[(truth[:, 0] == frame) & (frame % 25 == 1)]:
                if row[6] and row[4] * row[5] >= 24**2:
                    crop = cut(StillFrame(picture), boxes.from_xywh(row[None, 2:6])[0])
                    yield f"{number}-{row[1]:.0f}", number, frame // 25, crop


def score(root, listed, across_cameras):
    """mAP, rank-1 and the number of queries. With no `root`, of the bundled model."""
    file = ((root or listed.parent) / f"{listed.stem}.h5").absolute()
    embed(listed, experiment_root=root, filename=file)
    vectors, crops = read_embeddings(file).vectors, read_list(listed)
    cameras = np.array(crops.groups)
    seconds = np.array([int(path.split("_")[-2]) for path in crops.paths])

    def excluded(at):
        if across_cameras:
            return cameras == cameras[at]
        return (cameras != cameras[at]) | (abs(seconds - seconds[at]) < 2)

    matches = same_identity(crops.identities, crops.identities)
    found = score_ranking(distances(vectors, vectors, "cosine"), matches, excluded)
    return found.mean_average_precision, found.top(1), len(found.queries)


if __name__ == "__main__":
    out, *real = map(Path, sys.argv[1:])
    if real:
        store, crops = real[0], labelled_crops(real[1])
    else:
        from roadsight.simulation import simulate

        made = simulate(out / "footage", seed=SEED, duration_s=LEARNT_S, fps=5, **SIZE)
        store, crops = out / "store", simulated_crops(TESTED_S)
        roadsight.analyze(out=store, config=made.site_file)
    listed = write_crops(out / "test.csv", crops)
    train_descriptor(out / "run", store=str(store))
    for label, root in (("bundled", None), ("learnt", out / "run")):
        print(label, "mAP, rank-1, queries:", score(root, listed, not real))
