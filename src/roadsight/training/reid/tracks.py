"""A store's own tracks as examples: a track's bestshots are one identity, and vehicles
that one camera saw at the same moment are different ones.

Nothing else is known without labels. Two tracks at other times or cameras may well be
one vehicle, and hard mining would seek out exactly those pairs.
"""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from roadsight.errors import StoreError
from roadsight.evaluation.reid import distances, score_ranking
from roadsight.files import decode_jpeg
from roadsight.inference import bundled, load_model
from roadsight.passages import Passage
from roadsight.records import Array
from roadsight.reid.descriptor_net import DescriptorNet
from roadsight.reid.experiment import Experiment
from roadsight.store import Store, open_store
from roadsight.training.reid.batches import Examples
from roadsight.training.reid.train import train_on

log = logging.getLogger(__name__)

MIN_TRACKS = 20
_MIN_SIZE_PX = 24
_HELD_SHARE = 0.15
_MOST_HELD = 300
"""For each camera."""


@dataclass(frozen=True, slots=True)
class Track:
    camera: str
    recording: str
    first_seen_s: float
    last_seen_s: float
    images: Sequence[str]
    """Best first."""


def train_on_store(experiment: Experiment, root: Path) -> Path:
    """Logs how the bundled and the new model do on each camera's latest tracks, which
    are kept out of training."""
    assert experiment.store is not None
    with open_store(experiment.store) as store:
        tracks, held = set_aside(usable_tracks(store.passages()))
        model = train_on(_examples(store, tracks), experiment, root)
        if held:
            paths = bundled("crops.onnx"), model
            before, after = (held_score(store, held, path) for path in paths)
            log.log(
                logging.INFO if after >= before else logging.WARNING,
                "Finding %d tracks that were kept out of training again: "
                "mAP %.1f%% with the bundled descriptor, %.1f%% with this one",
                *(len(held), 100 * before, 100 * after),
            )
    return model


def usable_tracks(passages: Iterable[Passage]) -> list[Track]:
    """A parked vehicle shows one view, and would be everyone's rival."""
    tracks = []
    for passage in passages:
        images = [
            shot.image
            for shot in passage.bestshots
            for left, top, right, bottom in [shot.xyxy]
            if shot.image and (right - left) * (bottom - top) >= _MIN_SIZE_PX**2
        ]
        if passage.moved and len(images) > 1:
            times_s = passage.first_seen_s, passage.last_seen_s
            tracks.append(Track(passage.camera, passage.recording, *times_s, images))
    return tracks


def set_aside(tracks: Sequence[Track]) -> tuple[list[Track], list[Track]]:
    """Those to train on, and each camera's last few. `tracks` are in order of time."""
    cameras: dict[str, list[Track]] = {}
    for track in tracks:
        cameras.setdefault(track.camera, []).append(track)
    kept, held = [], []
    for own in cameras.values():
        count = min(math.floor(_HELD_SHARE * len(own)), _MOST_HELD)
        cut = len(own) - count if count > 1 else len(own)
        kept += own[:cut]
        held += own[cut:]
    return kept, held


def seen_together(tracks: Sequence[Track]) -> Iterator[list[int]]:
    """The indices of each largest set of two or more that were in view at once."""
    events = sorted(
        (track.recording, time_s, ends, index)
        for index, track in enumerate(tracks)
        for time_s, ends in ((track.first_seen_s, False), (track.last_seen_s, True))
    )
    in_view: set[int] = set()
    has_grown = False
    for _, _, ends, index in events:
        if ends and has_grown and len(in_view) > 1:
            yield sorted(in_view)
        in_view ^= {index}
        has_grown = not ends


def _examples(store: Store, tracks: Sequence[Track]) -> Examples:
    moments = list(seen_together(tracks))
    images: list[str] = []
    numbers = {}
    for index in sorted({index for moment in moments for index in moment}):
        numbers[index] = range(len(images), len(images) + len(tracks[index].images))
        images += tracks[index].images
    if len(numbers) < MIN_TRACKS:
        raise StoreError(
            f"learning needs {MIN_TRACKS} moving vehicles with bestshots that were in "
            f"view beside another, and the store has {len(numbers)}"
        )
    for number in range(len(images)):
        _read(store, images, number)
    log.info("Training on %d bestshots of %d tracks", len(images), len(numbers))
    groups = [[numbers[index] for index in moment] for moment in moments]
    return Examples(groups, partial(_read, store, images), aspect=1)


def _read(store: Store, images: Sequence[str], number: int) -> Array:
    return decode_jpeg(store.picture(images[number]))


def held_score(store: Store, held: Sequence[Track], model: Path) -> float:
    """Each track's worst bestshot seeks its best, among those of its camera."""
    net = DescriptorNet(load_model(model))
    worst, best = (
        np.array([net(_read(store, track.images, place)) for track in held])
        for place in (-1, 0)
    )
    cameras, same = np.array([track.camera for track in held]), np.eye(len(held))
    rows = distances(worst, best, "cosine")
    scores = score_ranking(rows, same, lambda at: cameras != cameras[at])
    return scores.mean_average_precision
