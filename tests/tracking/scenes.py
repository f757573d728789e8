"""Traffic with exact truth, and a detector with the usual faults, for fixed cameras."""

from collections.abc import Iterable

import numpy as np

from roadsight import boxes
from roadsight.evaluation.tracks import TrackScores, score_rows
from roadsight.records import AnalysedFrame, Array, Crop, Detections
from roadsight.tracking import Tracker, mot_rows
from roadsight.tracking.mot import SequenceInfo, rows_by_frame

WIDTH, HEIGHT = 1280, 720
RATE_HZ = 15
SHAPES_M = np.array([[1.8, 1.45, 4.4], [2.0, 2.2, 5.4], [2.5, 3.6, 12.0]])

Scene = tuple[Array, SequenceInfo]
"""MOT rows of the truth, with their picture's size and rate."""


def road(
    seed: int,
    seconds: int,
    speed_ms: float,
    *,
    signal: bool = False,
    side_on: bool = False,
) -> Scene:
    """Two dense lanes each way, from 9 m up. A `signal` is red for half of 30 s."""
    random = np.random.default_rng(seed)
    rows = []
    for lane, direction in enumerate([1, 1, -1, -1]):
        shapes = SHAPES_M[random.choice(3, 80, p=[0.8, 0.12, 0.08])]
        shapes = shapes * random.uniform(0.9, 1.1, (80, 3))
        gaps_m = shapes[:, 2] + 2 + speed_ms * (1 + random.exponential(0.8, 80))
        along_m = 60 - np.cumsum(gaps_m)
        across_m = 3.6 * (lane - 1.5) + random.normal(0, 0.3, 80)
        wished_ms = speed_ms * random.uniform(0.85, 1.15, 80)
        speeds_ms = wished_ms.copy()
        for frame in range(1, seconds * RATE_HZ + 1):
            room_m = np.append(
                np.inf, -np.diff(along_m) - shapes[1:, 2] / 2 - shapes[:-1, 2] / 2
            )
            if signal and frame / RATE_HZ % 30 < 15:
                room_m = np.where(along_m < 0, np.minimum(room_m, 1 - along_m), room_m)
            safe_ms = np.clip((room_m - 2) / 1.1, 0, wished_ms)
            speeds_ms += np.clip(safe_ms - speeds_ms, -8 / RATE_HZ, 2 / RATE_HZ)
            along_m += speeds_ms / RATE_HZ
            ids, xyxy = _seen(across_m, direction * along_m, shapes, side_on)
            frames = np.full(len(ids), frame)
            xywh = np.hstack([xyxy[:, :2], xyxy[:, 2:] - xyxy[:, :2]])
            rows.append(np.column_stack([frames, ids + 100 * lane, xywh, frames > 0]))
    truth = np.concatenate(rows)
    info = SequenceInfo(
        frameRate=RATE_HZ, seqLength=seconds * RATE_HZ, imWidth=WIDTH, imHeight=HEIGHT
    )
    return truth[np.argsort(truth[:, 0], kind="stable")], info


def _seen(
    across_m: Array, along_m: Array, shapes: Array, side_on: bool
) -> tuple[Array, Array]:
    corners = np.array(
        [[x, y, z] for x in (-0.5, 0.5) for y in (0, 1) for z in (-0.5, 0.5)]
    )
    x, y, z = (corners * shapes[:, None]).transpose(2, 0, 1)
    x, z = x + across_m[:, None], z + along_m[:, None]
    x, z = (z, x + 30) if side_on else (x + 3, z + 35)
    depth = np.maximum(z, 1)
    points = np.stack([WIDTH / 2 + 1100 * x / depth, 100 + 1100 * (9 - y) / depth], -1)
    whole = np.hstack([points.min(axis=1), points.max(axis=1)])
    xyxy = boxes.clipped(whole, WIDTH, HEIGHT)
    ids = np.flatnonzero(
        (boxes.areas(xyxy) > 0.25 * boxes.areas(whole)) & (z.min(axis=1) < 110)
    )
    return ids, xyxy[ids]


def detected(
    scene: Scene, step: int, seed: int, *, looks: bool
) -> Iterable[AnalysedFrame]:
    """Edges err by 5%; a tenth of boxes, and all that are 70% hidden, are missed; and
    two false boxes come with each frame. `looks` adds a descriptor twice a second."""
    truth, info = scene
    random = np.random.default_rng(seed)
    limits = np.array([info.width, info.height])
    count = int(truth[:, 1].max()) + 1
    # Forty kinds of vehicle, so that some are lookalikes.
    kinds = random.normal(size=(40, 32)) + 0.55 * random.normal(size=32)
    appearances = kinds[random.integers(40, size=count)] + random.normal(
        0, 0.4, (count, 32)
    )
    cropped_s = np.full(count, -1.0)
    frames = info.frames(step)
    for frame, span in zip(frames, rows_by_frame(truth, frames), strict=True):
        time_s = float(frame - 1) / info.frame_rate_hz
        ids, xywh = truth[span, 1].astype(int), truth[span, 2:6]
        xyxy = boxes.from_xywh(xywh)
        nearer = xyxy[:, 3] > xyxy[:, 3, None]
        hidden = (boxes.covered_share(xyxy, xyxy) * nearer).max(axis=1, initial=0)
        size_px = np.sqrt(xywh[:, 2] * xywh[:, 3])
        scores = (
            0.35 + 0.45 * np.minimum(size_px / (0.06 * info.width), 1) - 0.3 * hidden
        )
        scores = np.minimum(scores + random.normal(0, 0.08, len(ids)), 0.95)
        xyxy = xyxy + random.normal(0, 0.05, xyxy.shape) * np.tile(xywh[:, 2:], 2)
        kept = np.flatnonzero(
            (random.random(len(ids)) > 0.1) & (hidden < 0.7) & (scores > 0.15)
        )
        xyxy = boxes.clipped(xyxy, *limits)
        crops = {}
        for row, index in enumerate(kept.tolist()):
            if looks and time_s - cropped_s[ids[index]] >= 0.5:
                cropped_s[ids[index]] = time_s
                noise = random.normal(0, 0.55 if size_px[index] > 24 else 1.3, 32)
                vector = appearances[ids[index]] + noise
                vector /= np.linalg.norm(vector)
                crops[row] = Crop(
                    time_s,
                    tuple(xyxy[index]),
                    scores[index],
                    b"",
                    vector,
                    1,
                    hidden[index],
                )
        false = np.hstack([random.random((2, 2)), random.uniform(0.02, 0.1, (2, 2))])
        xyxy = np.vstack([xyxy[kept], boxes.from_centres(false * np.tile(limits, 2))])
        scores = np.append(
            scores[kept], np.minimum(0.15 + random.exponential(0.07, 2), 0.9)
        )
        yield AnalysedFrame(
            time_s, Detections(xyxy, scores, np.zeros(len(scores), int)), crops
        )


def scored(scene: Scene, frames: Iterable[AnalysedFrame], step: int) -> TrackScores:
    truth, info = scene
    tracker = Tracker(info.width, info.height)
    sightings = [each for frame in frames for each in tracker.update(frame).sightings]
    sightings += tracker.finish().sightings
    numbers = info.frames(step)
    rows = mot_rows(sightings, numbers, (numbers - 1) / info.frame_rate_hz)
    return score_rows(truth, rows, info, step)
