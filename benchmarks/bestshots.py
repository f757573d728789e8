"""Learned bestshots against the rules alone, each aggregation, and what a passage
costs, on simulated tracks: python benchmarks/bestshots.py [SEED...]

Boxes are the true ones. In the spoilt run, a third of the crops get glare, a blur or
something in front that no detector reports.
"""

import sys
import time
from collections import defaultdict
from dataclasses import replace

import cv2
import numpy as np

from roadsight import boxes
from roadsight.bestshots import Shortlist
from roadsight.detection.cropping import crop_of, sharpness
from roadsight.evaluation.crops import score_answers
from roadsight.files import decode_jpeg, encode_jpeg
from roadsight.passages import Measures, Passage
from roadsight.pipeline.describing import Track, described
from roadsight.pipeline.models import load_models
from roadsight.pipeline.site import Camera, Site
from roadsight.simulation import Renderer, make_scenes
from roadsight.video.frame import StillFrame

SIZE, DURATION_S = (640, 360), 90
CAMERA = Camera(id="simulated", source="simulated")
BLANK = Passage("", 1, True, "", "", None, 0, 0, "car", True, {}, Measures(), (), None)
ATTRIBUTES = ("body_type", "colour")
SITES = {
    "rules alone": Site(bestshots={"learned_weight": 0}),
    "learned": Site(),
    **{
        f"learned, {how}": Site(
            attributes={"aggregation": dict.fromkeys(ATTRIBUTES, how)}
        )
        for how in ("highest", "vote")
    },
}


def filmed(seed):
    """Each vehicle at each camera, with its crops of twice a second."""
    width, height = SIZE
    for scene in make_scenes(
        seed=seed, duration_s=DURATION_S, width=width, height=height
    ):
        renderer, crops = Renderer(scene), defaultdict(list)
        for time_s in np.arange(0, DURATION_S, 0.5).tolist():
            sightings = scene.sightings(time_s)
            frame = StillFrame(renderer.frame(time_s, sightings))
            xyxy = np.array([each.xyxy for each in sightings]).reshape(-1, 4)
            nearer = xyxy[:, 3] > xyxy[:, 3:]
            overlaps = (boxes.covered_share(xyxy, xyxy) * nearer).sum(axis=1).clip(0, 1)
            for each, box, overlap in zip(sightings, xyxy, overlaps, strict=True):
                if each.visibility > 0.3 and boxes.areas(box) > 16**2:
                    crop = crop_of(frame, box, 0.8, overlap, lambda _: None)
                    crops[each.vehicle].append(replace(crop, time_s=time_s))
        yield from ((vehicle, seen) for vehicle, seen in crops.items() if len(seen) > 3)


def spoilt(crop, random):
    picture = decode_jpeg(crop.jpeg)
    height, width = picture.shape[:2]
    x, y = (random.uniform(0.2, 0.8, 2) * (width, height)).astype(int).tolist()
    match random.integers(9):
        case 0:
            glow = cv2.circle(
                np.zeros_like(picture), (x, y), width // 3, (255,) * 3, -1
            )
            picture = cv2.add(picture, cv2.blur(glow, (width // 3 + 1,) * 2))
        case 1:
            picture = cv2.blur(picture, (width // 5 + 1, 1))
        case 2:
            picture[:, max(x - width // 4, 0) : x + width // 4] = random.integers(
                256, size=3
            )
        case _:
            return crop
    return replace(crop, jpeg=encode_jpeg(picture), sharpness=sharpness(picture))


def track_of(crops, site, size=SIZE):
    shortlist = Shortlist(site.bestshots, *size)
    for crop in crops:
        shortlist.offer(crop)
    return Track(BLANK, tuple(shortlist.candidates()), np.zeros(6), False, size)


def report(title, seen, site, models):
    tracks = [track_of(crops, site) for _, crops in seen]
    began = time.process_time()
    passages = [described(track, CAMERA, site, models) for track in tracks]
    line = (
        f"{title:<30} {1000 * (time.process_time() - began) / len(tracks):.1f} core-ms"
    )
    for name in ATTRIBUTES:
        answers = [passage.attributes[name] for passage in passages]
        scores = score_answers(
            [each.value for each in answers],
            [getattr(vehicle, name) for vehicle, _ in seen],
            [each.confidence for each in answers],
        )
        line += (
            f"; {name} {scores.accuracy:.1%} of all, {scores.accuracy_of_answers:.1%} "
            f"of answers, calibration {scores.calibration_error:.3f}"
        )
    print(line, flush=True)


if __name__ == "__main__":
    plain = [each for seed in sys.argv[1:] or ["41"] for each in filmed(int(seed))]
    draws = np.random.default_rng(0)
    harder = [(one, [spoilt(crop, draws) for crop in crops]) for one, crops in plain]
    print(f"{len(plain)} tracks")
    loaded = load_models(Site().models)
    for kind, vehicles in (("plain", plain), ("spoilt", harder)):
        for strategy, settings in SITES.items():
            report(f"{kind}: {strategy}", vehicles, settings, loaded)
