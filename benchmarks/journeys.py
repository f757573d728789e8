"""Links and match probabilities on eight simulated cameras, with look-alikes.

python benchmarks/journeys.py FOLDER            passages cut at the true boxes
python benchmarks/journeys.py FOLDER --video    filmed, and then through `analyze`

The crops or footage are kept in FOLDER for the next run.
"""

import argparse
import pickle
import shutil
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import roadsight
from roadsight import boxes, simulation
from roadsight.api.calibrating import Looker
from roadsight.api.journeys import journeys
from roadsight.api.searching import Query, search_in
from roadsight.detection.detector import ModelSettings
from roadsight.evaluation.journeys import TrueStop, score_links
from roadsight.files import decode_jpeg
from roadsight.passages import Measures, Passage, Recording
from roadsight.pipeline.linking import Linker
from roadsight.pipeline.site import read_site
from roadsight.reid.visits import course
from roadsight.simulation.footage import START
from roadsight.simulation.glimpses import followed, glimpses

FPS = 7.5
FLEET_SHARE = 10
"""One vehicle in so many is an exact copy of the first of its body type."""


def with_fleets(scenes):
    vehicles = {trip.vehicle.id: trip.vehicle for each in scenes for trip in each.trips}
    fleets = {}
    for number, vehicle in sorted(vehicles.items()):
        if number % FLEET_SHARE == 0:
            first = fleets.setdefault(vehicle.body_type, vehicle)
            vehicles[number] = replace(first, id=number)
    return [
        replace(
            each,
            trips=[
                replace(one, vehicle=vehicles[one.vehicle.id]) for one in each.trips
            ],
        )
        for each in scenes
    ]


def passage_along(path, camera, vehicle):
    times_s = path[[0, -1], 0].tolist()
    name = f"{camera}-{vehicle.id}."
    given = (name, 1, True, camera, camera, START, *times_s, vehicle.vehicle_class)
    return Passage(*given, True, {}, Measures(), (), path)


def kept(file, make):
    if not file.exists():
        file.write_bytes(pickle.dumps(make()))
    return pickle.loads(file.read_bytes())


def store_true_boxes(out, seen, site):
    looker = Looker(ModelSettings())
    with roadsight.open_store(out, create=True) as store:
        for camera in site.cameras:
            passages = []
            for each in seen[camera.id]:
                descriptor, attributes = looker([*map(decode_jpeg, each.jpegs)])
                passages.append(
                    replace(
                        passage_along(each.path, camera.id, each.vehicle),
                        attributes=attributes,
                        descriptor=descriptor,
                        descriptor_model=looker.model,
                    )
                )
            drawing = camera.drawn()
            recording = Recording(camera.id, camera.id, START, (), {}, "UTC", drawing)
            writer = store.begin(recording, [])
            writer.save(recording, passages, None)
            writer.commit()


def true_vehicle(passage, paths):
    """The one whose boxes it has, large ones counting most."""
    votes = Counter()
    times_s, own = passage.path[:, 0], passage.path[:, 1:5]
    for vehicle, path in paths:
        during = (times_s >= path[0, 0]) & (times_s <= path[-1, 0])
        if during.any():
            true = [
                np.interp(times_s[during], path[:, 0], each) for each in path.T[1:5]
            ]
            same = boxes.iou(own[during], np.transpose(true)).diagonal() > 0.4
            votes[vehicle.id] += np.sqrt(boxes.areas(own[during][same])).sum()
    return next((number for number, _ in (+votes).most_common(1)), None)


def print_searches(store, vehicles):
    """Of every 15th passage, among those of all cameras."""
    found = np.array(
        [
            (match.match_probability, vehicles.get(match.passage.id) == vehicle)
            for name, vehicle in list(vehicles.items())[::15]
            for match in search_in(store, Query(passage=name), None).matches
        ]
    )
    for least, most in ((0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)):
        band = found[(found[:, 0] >= least) & (found[:, 0] < most)]
        said, right = band.mean(axis=0)
        print(f"  {len(band):5} matches given {said:.3f} on average: {right:.1%} right")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--video", action="store_true")
parser.add_argument("--seed", type=int, default=2)
parser.add_argument("--duration", type=float, default=300)
options = parser.parse_args()
duration_s = options.duration
scenes = with_fleets(
    simulation.make_scenes(seed=options.seed, cameras=8, duration_s=duration_s)
)
filmed_s = duration_s if options.video else 0.1
footage = options.folder / f"{options.seed}-{duration_s:g}-{filmed_s:g}"
out = footage / "store"
if not (footage / "site.yaml").exists():
    simulation.film(footage, scenes, duration_s=filmed_s, fps=FPS)
shutil.rmtree(out, ignore_errors=True)
if options.video:
    roadsight.analyze(config=footage / "site.yaml", out=out)
    paths = {scene.id: followed(scene, duration_s) for scene in scenes}
else:
    seen = kept(
        footage / "glimpses.pickle",
        lambda: {scene.id: glimpses(scene, duration_s) for scene in scenes},
    )
    store_true_boxes(out, seen, read_site(footage / "site.yaml"))
    paths = {name: [(one.vehicle, one.path) for one in seen[name]] for name in seen}

truth = [
    TrueStop(course(passage_along(path, camera, vehicle))[1], camera, vehicle.id)
    for camera, found in paths.items()
    for vehicle, path in found
]
with roadsight.open_store(out) as store:
    passages = list(store.passages())
    vehicles = {
        each.id: number
        for each in passages
        if (number := true_vehicle(each, paths[each.camera])) is not None
    }
    began_s = time.process_time()
    Linker(store).update(everything=True)
    print(f"{len(passages)} passages linked in {time.process_time() - began_s:.1f} s")
    for least in (0.5, 0.6, 0.7, 0.9):
        scores = score_links(
            journeys(out, min_probability=least).links, truth, vehicles
        )
        errors = sorted(round(100 * each) for each in scores.median_errors.values())
        print(
            f"From {least}: {scores.precision:.1%} precise at {scores.recall:.1%} "
            f"recall of {scores.true_links}; errors of medians, in %: {errors}"
        )
    print_searches(store, vehicles)
