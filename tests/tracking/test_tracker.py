import pickle
from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from roadsight.tracking import Tracker, TrackerSettings
from tests.tracking.frames import (
    HEIGHT,
    WIDTH,
    box,
    box_count,
    film,
    frame,
    lengths,
    tracks_in,
)


def test_parked_car_hidden_now_and_then_is_one_track_in_flat_memory():
    random = np.random.default_rng(0)
    tracker = Tracker(WIDTH, HEIGHT)
    parked_ids, ended, sizes = set(), [], []
    for time_s in range(3600):
        # Each minute a bus comes, stands before the car for 20 s, and leaves.
        second = time_s % 60
        bus_x = np.interp(second, [25, 30, 50, 55], [200, 640, 640, 1080])
        found = [box(bus_x, 420, 360, 200, kind="bus")] if 25 <= second <= 55 else []
        if abs(bus_x - 640) > 180:
            found.append(box(*random.normal([640, 380, 90, 50], 1.5)))
        output = tracker.update(frame(time_s, found))
        parked_ids |= {each.track_id for each in output.sightings if not each.class_id}
        ended += output.ended
        if time_s % 1200 == 1199:
            sizes.append(len(pickle.dumps(tracker)))
    assert parked_ids == {1}
    assert ended == list(range(2, 61))
    assert max(sizes) < 1.01 * sizes[0]


@pytest.mark.parametrize("frame_count", [2, 3, 5])
def test_fast_vehicle_keeps_the_boxes_from_before_it_was_confirmed(frame_count):
    frames = film(lambda t: [box(200 + 800 * t, 400)] if t < 1 else [], 1)[:frame_count]
    frames += [frame(1 + index / 7.5, []) for index in range(20)]
    (track,) = tracks_in(frames)
    assert [each.time_s for each in track] == [
        each.time_s for each in frames[:frame_count]
    ]


def test_flickering_class_is_one_track():
    def found_at(time_s):
        kind = "truck" if round(time_s * 7.5) % 3 else "car"
        return [box(100 + 150 * time_s, 400, kind=kind)]

    assert lengths(tracks_in(film(found_at, 4))) == [30]


def test_box_for_each_class_is_one_track_of_the_surer_class():
    def found_at(time_s):
        x = 100 + 150 * time_s
        return [box(x + 2, 401, score=0.5, kind="truck"), box(x, 400)]

    (track,) = tracks_in(film(found_at, 4))
    assert [each.class_id for each in track] == [0] * 30


@pytest.mark.parametrize("rate_hz", [1, 2, 3])
def test_vehicles_get_tracks_when_their_boxes_never_overlap(rate_hz):
    speed = 100 * max(rate_hz, 1.5)

    def found_at(time_s):
        return [
            box(100 + speed * time_s, 200, score=0.55),
            box(1180 - speed * time_s, 550, score=0.55),
        ]

    tracks = tracks_in(film(found_at, 3, rate_hz))
    assert lengths(tracks) == [3 * rate_hz] * 2
    assert [{each.xyxy[1] for each in track} for track in tracks] == [{175}, {525}]


def test_two_boxes_a_second_apart_are_a_track():
    frames = film(lambda t: [box(300 + 150 * t, 400, score=0.55)], 2, rate_hz=1)
    assert lengths(tracks_in(frames)) == [2]


@pytest.mark.parametrize("kind", ["car", "truck"])
def test_vehicle_cut_in_two_by_a_pole_is_one_track_of_whole_boxes(kind):
    def found_at(time_s):
        left = 200 + 300 * time_s
        spans = [(left, min(left + 200, 630)), (max(left, 650), left + 200)]
        return [
            box((start + end) / 2, 400, end - start, 80, kind=kind)
            for start, end in spans
            if end - start > 15
        ]

    (track,) = tracks_in(film(found_at, 2.8))
    assert len(track) == 21
    assert min(each.xyxy[2] - each.xyxy[0] for each in track) > 160


def test_vehicles_nose_to_tail_stay_apart():
    def found_at(time_s):
        return [box(100 + 92 * place + 60 * time_s, 400) for place in range(3)]

    assert lengths(tracks_in(film(found_at, 4))) == [30] * 3


def test_faint_boxes_continue_a_track_but_start_none():
    def found_at(time_s):
        x = 100 + 150 * time_s
        return [box(x, 200, score=0.7 if time_s < 1 else 0.2), box(x, 500, score=0.2)]

    assert lengths(tracks_in(film(found_at, 4))) == [30]


def test_doubtful_sign_and_passing_flicker_get_no_track():
    def found_at(time_s):
        flicker = [box(900, 500)] if time_s == 2 else []
        return [box(300, 100, score=0.38), *flicker]

    assert tracks_in(film(found_at, 10)) == []


@pytest.mark.parametrize("frozen_at_s", [0.3, 2])
def test_track_survives_a_frozen_picture(frozen_at_s):
    frames = film(lambda t: [box(100 + 200 * t, 400)], 4)
    before = [each for each in frames if each.time_s < frozen_at_s]
    after = [replace(each, time_s=each.time_s + 30) for each in frames[len(before) :]]
    assert len(tracks_in(before + after)) == 2

    after[0] = replace(after[0], paused_s=30)
    (track,) = tracks_in(before + after)
    assert [each.time_s for each in track] == [each.time_s for each in before + after]


def test_only_a_standing_vehicle_bridges_an_outage():
    frames = film(lambda t: [box(640, 200), box(100 + 150 * t, 500)], 6)
    frames[23:] = [replace(each, time_s=each.time_s + 600) for each in frames[23:]]
    assert lengths(tracks_in(frames)) == [45, 23, 22]


def test_frame_that_is_no_later_is_ignored():
    frames = film(lambda t: [box(100 + 150 * t, 400)], 2)
    strays = [frames[9], frames[3], replace(frames[0], time_s=np.nan)]
    assert tracks_in(frames[:10] + strays + frames[10:]) == tracks_in(frames)


def test_no_track_goes_on_after_finish():
    tracker = Tracker(WIDTH, HEIGHT)
    ended = []
    for _ in range(2):
        for each in film(lambda _: [box(640, 400)], 2):
            tracker.update(each)
        ended.append(tracker.finish().ended)
    assert ended == [[1], [2]]


def test_trackers_in_one_process_give_what_each_gives_alone():
    cameras = [
        film(lambda t: [box(100 + 150 * t, 400), box(900, 100)], 4),
        film(lambda t: [box(1100 - 200 * t, 400)], 4),
    ]
    alone = [list(map(Tracker(WIDTH, HEIGHT).update, frames)) for frames in cameras]
    trackers = [Tracker(WIDTH, HEIGHT) for _ in cameras]
    for index in range(30):
        for tracker, frames, outputs in zip(trackers, cameras, alone, strict=True):
            assert tracker.update(frames[index]) == outputs[index]
    for frames, outputs in zip(cameras, alone, strict=True):
        assert sum(len(output.sightings) for output in outputs) == box_count(frames)


def test_deciding_later_than_the_longest_delay_is_refused():
    with pytest.raises(ValidationError, match="must not exceed max_delay_s"):
        TrackerSettings(decide_after_s=3)


def test_two_cars_that_enter_as_one_box_come_apart():
    def found_at(time_s):
        x = 200 + 250 * time_s
        if time_s < 0.7:
            return [box(x, 400, 240, 70)]
        return [box(x - 62, 400, 116, 70), box(x + 62, 400, 116, 70)]

    tracks = tracks_in(film(found_at, 3.5))
    ends = [track[-1] for track in tracks if track[-1].time_s > 3]
    assert [round(each.xyxy[2] - each.xyxy[0]) for each in ends] == [116, 116]


def test_vehicle_that_shrinks_out_of_one_side_is_not_the_next_at_the_other(monkeypatch):
    def vague_forecast(new, lost, *_):
        return np.zeros(len(lost))

    monkeypatch.setattr("roadsight.tracking.gluing._moved_on", vague_forecast)
    leaving = [
        (0.0, 0.69, 0.28, 0.87, 0.50),
        (1.2, 0.82, 0.21, 0.98, 0.38),
        (1.6, 0.86, 0.19, 1.00, 0.35),
        (2.4, 0.95, 0.17, 1.00, 0.29),
        (2.8, 0.96, 0.16, 1.00, 0.26),
        (3.3, 0.98, 0.14, 1.00, 0.20),
    ]
    entering = [
        (4.4, 0.00, 0.84, 0.02, 0.98),
        (4.7, 0.00, 0.79, 0.07, 0.96),
        (5.1, 0.02, 0.72, 0.20, 0.90),
        (6.3, 0.37, 0.52, 0.49, 0.64),
    ]

    def found_at(time_s):
        for times_s, *edges in map(np.transpose, (leaving, entering)):
            if times_s[0] <= time_s <= times_s[-1]:
                xyxy = [np.interp(time_s, times_s, edge) for edge in edges]
                return [(tuple(np.multiply(xyxy, [1280, 720] * 2)), 0.7, 0, None)]
        return []

    assert len(tracks_in(film(found_at, 6.3))) == 2


def test_vehicle_that_arrives_where_another_vanished_is_not_the_same():
    def found_at(time_s):
        size = 1 / (1 + 1.2 * (6 - abs(time_s - 6)))
        x = 640 + 300 * size * np.tanh(6 - time_s)
        return [box(x, 120 + 480 * size, 200 * size, 160 * size)]

    away, back = tracks_in(film(found_at, 12))
    assert away[-1].time_s < 9
    assert back[-1].time_s > 11.5
