"""What the tracker promises of any input at all."""

import math
import pickle
from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from roadsight.tracking import Tracker, TrackerSettings
from tests.tracking.frames import BLUE, HEIGHT, RED, WIDTH, box, frame, tracks_in

seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)


@st.composite
def footage(draw):
    """Vehicles that come and go, broken boxes, uneven times and a shaking camera."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    count = draw(st.integers(1, 6))
    interval_s = draw(st.sampled_from([0.04, 0.133, 0.4, 1.0]))
    missed = draw(st.sampled_from([0.0, 0.2, 0.6]))
    starts = random.uniform([0, 0, 1, 1], [WIDTH, HEIGHT, 300, 200], (count, 4))
    speeds = random.normal(0, [60, 30, 5, 5], (count, 4))
    broken = [box(math.nan, 5), box(5, 5, 0, 0), box(5, 5, -9, 9), box(-900, 9e5)]
    frames, time_s = [], 0.0
    for _ in range(25):
        time_s += interval_s * random.choice([1, 2, 15], p=[0.8, 0.15, 0.05])
        places = random.normal(starts + speeds * time_s, 2).tolist()
        found = [
            box(*place, score=random.random(), looks=[None, RED, BLUE][index % 3])
            for index, place in enumerate(places)
            if random.random() >= missed
        ]
        found += [each for each in broken if random.random() < 0.1]
        shake = np.eye(2, 3) + random.normal(0, [0.01, 0.01, 3], (2, 3))
        motion = shake if random.random() < 0.3 else None
        frames.append(frame(time_s, found, camera_motion=motion))
    return frames


@seeded
@given(footage())
def test_tracks_run_forwards_and_end_once_with_nothing_after(frames):
    tracker = Tracker(WIDTH, HEIGHT)
    latest_s, ended = {}, []
    for output in [*map(tracker.update, frames), tracker.finish()]:
        for sighting in output.sightings:
            assert sighting.track_id not in ended
            assert sighting.time_s > latest_s.get(sighting.track_id, -math.inf)
            latest_s[sighting.track_id] = sighting.time_s
        ended += output.ended
    assert sorted(ended) == sorted(latest_s) == list(range(1, len(ended) + 1))


@seeded
@given(footage())
def test_no_detection_is_released_later_than_the_longest_delay(frames):
    tracker = Tracker(WIDTH, HEIGHT)
    overdue_s = -math.inf
    for each in frames:
        assert all(seen.time_s > overdue_s for seen in tracker.update(each).sightings)
        overdue_s = each.time_s - TrackerSettings().max_delay_s
    assert all(seen.time_s > overdue_s for seen in tracker.finish().sightings)


@seeded
@given(footage())
def test_each_sighting_is_a_sound_detection_used_once(frames):
    offered = Counter(
        (each.time_s, score) for each in frames for score in each.detections.scores
    )
    sightings = [each for track in tracks_in(frames) for each in track]
    assert Counter((each.time_s, each.score) for each in sightings) <= offered
    for left, top, right, bottom in (each.xyxy for each in sightings):
        assert left < right and top < bottom


@seeded
@given(footage(), st.integers(0, 24))
def test_tracker_restored_from_a_checkpoint_goes_on_alike(frames, cut):
    def rest(tracker):
        outputs = [*map(tracker.update, frames[cut:]), tracker.finish()]
        return [
            ([(each.track_id, each.xyxy) for each in output.sightings], output.ended)
            for output in outputs
        ]

    tracker = Tracker(WIDTH, HEIGHT)
    for each in frames[:cut]:
        tracker.update(each)
    restored = pickle.loads(pickle.dumps(tracker))
    assert rest(restored) == rest(tracker)
