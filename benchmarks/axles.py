"""Exact counts of axles.

python benchmarks/axles.py pictures FOLDER    with a counts.csv of `image,axles`
python benchmarks/axles.py tracks [SEED...]   simulated trucks that others overlap
python benchmarks/axles.py cost               core-ms for a passage of three side views
"""

import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import roadsight
from roadsight import boxes
from roadsight.axles import AxleSettings, with_axles
from roadsight.evaluation.axles import read_counts, score_axles
from roadsight.passages import Axles
from roadsight.pipeline.models import load_models
from roadsight.simulation import Renderer, film
from roadsight.simulation.trucks import TRUCKS_APART_S, overlapped_trucks

TRUCKS = 20


def pictures(folder):
    inspector = roadsight.Inspector()
    for image, count in read_counts(Path(folder)):
        yield inspector.inspect(image).passage.axles, count


def likeness(scene, trip, passage):
    """The overlap of their boxes, summed over the passage's path."""
    size = np.tile([scene.camera.width, scene.camera.height], 2)
    pairs = ((scene.box(trip, row[0]), row[1:5] * size) for row in passage.path)
    overlaps = [
        boxes.iou(np.array([true]), box[None]).item() for true, box in pairs if true
    ]
    return sum(each for each in overlaps if each > 0.4)


def tracks(*seeds):
    for seed in map(int, seeds or [22]):
        scene = overlapped_trucks(TRUCKS, seed)
        with tempfile.TemporaryDirectory() as folder:
            duration_s = TRUCKS * TRUCKS_APART_S
            made = film(Path(folder), [scene], duration_s=duration_s, fps=7.5)
            roadsight.analyze(out=folder, config=made.site_file)
            with roadsight.open_store(folder) as store:
                passages = list(store.passages())
        for trip in (each for each in scene.trips if each.vehicle.id <= TRUCKS):
            best = max(passages, key=lambda each: likeness(scene, trip, each))
            found = likeness(scene, trip, best) > 0
            axles = best.axles if found else Axles(reason="not tracked")
            yield axles, trip.vehicle.axles


def cost():
    scene, passages = overlapped_trucks(TRUCKS), []
    renderer, inspector = Renderer(scene), roadsight.Inspector()
    for index in range(TRUCKS):
        one = inspector.inspect(renderer.frame(TRUCKS_APART_S * (index + 0.5))).passage
        passages.append(replace(one, bestshots=one.bestshots * 3))
    net = load_models(roadsight.Site().models).wheels
    started = time.process_time()
    for passage in passages * 10:
        with_axles(passage, (1280, 720), net, AxleSettings())
    print(f"{1000 * (time.process_time() - started) / TRUCKS / 10:.1f} core-ms")


def report(pairs):
    pairs = list(pairs)
    print(score_axles((axles.count, true) for axles, true in pairs))
    print(dict(Counter(axles.reason for axles, _ in pairs if axles.reason)))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["pictures", folder]:
            report(pictures(folder))
        case ["tracks", *seeds]:
            report(tracks(*seeds))
        case ["cost"]:
            cost()
        case _:
            sys.exit(__doc__)
