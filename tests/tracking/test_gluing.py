import numpy as np
import pytest

from tests.tracking.frames import BLUE, RED, box, box_count, film, lengths, tracks_in


@pytest.mark.parametrize("rate_hz", [2, 7.5, 30])
@pytest.mark.parametrize("speed", [0, 60, 180])
@pytest.mark.parametrize("looks", [None, RED], ids=["boxes", "descriptors"])
def test_vehicle_hidden_for_two_seconds_keeps_its_id(rate_hz, speed, looks):
    random = np.random.default_rng(0)

    def found_at(time_s):
        place = random.normal([100 + speed * time_s, 400, 90, 50], 1.5)
        return [] if 2 <= time_s < 4 else [box(*place, looks=looks)]

    frames = film(found_at, 6, rate_hz)
    assert lengths(tracks_in(frames)) == [box_count(frames)]


@pytest.mark.parametrize("speed", [40, 80, 140])
@pytest.mark.parametrize("looks", [None, RED], ids=["boxes", "descriptors"])
def test_vehicle_that_slides_behind_a_wall_for_two_seconds_keeps_its_id(speed, looks):
    wall_end = 400 + 40 + 2 * speed

    def found_at(time_s):
        left = 310 + speed * (time_s - 1.5)
        spans = [(left, min(left + 90, 400)), (max(left, wall_end), left + 90)]
        return [
            box((start + end) / 2, 400, end - start, looks=looks)
            for start, end in spans
            if end - start > 25
        ]

    frames = film(found_at, 6)
    (track,) = tracks_in(frames)
    assert (track[0].time_s, track[-1].time_s) == (0, frames[-1].time_s)


def test_vehicle_that_approaches_while_hidden_keeps_its_id():
    def found_at(time_s):
        scale = 1000 / (90 - 12 * time_s)
        seen = box(640 + 4 * scale, 50 + 8 * scale, 2 * scale, 1.5 * scale)
        return [] if 2.5 <= time_s < 4.5 else [seen]

    frames = film(found_at, 5.5)
    assert lengths(tracks_in(frames)) == [box_count(frames)]


def test_looks_tell_apart_two_vehicles_that_change_places_while_hidden():
    def found_at(time_s):
        lead = np.interp(time_s, [2, 4], [55, -55])
        x = 200 + 150 * time_s
        seen = [box(x + lead, 400, looks=RED), box(x - lead, 400, looks=BLUE)]
        return [] if 2 <= time_s < 4 else seen

    tracks = tracks_in(film(found_at, 6))
    assert lengths(tracks) == [30, 30]
    for track in tracks:
        assert len({each.crop.descriptor.argmax() for each in track}) == 1


def test_oncoming_vehicle_does_not_take_a_lost_id():
    def found_at(time_s):
        if time_s < 2:
            return [box(100 + 150 * time_s, 400)]
        return [box(700 - 150 * (time_s - 4), 400)] if time_s >= 4 else []

    assert lengths(tracks_in(film(found_at, 6))) == [15, 15]


def test_next_vehicle_in_a_lane_does_not_take_the_id_of_one_that_left():
    frames = film(lambda t: [box(100 + 500 * (t % 2.25), 400, looks=RED)], 6.7)
    assert len(tracks_in(frames)) == 3


def test_vehicle_hidden_for_too_long_gets_a_new_id():
    frames = film(lambda t: [] if 2 <= t < 8 else [box(100 + 100 * t, 400)], 10)
    assert lengths(tracks_in(frames)) == [15, 15]
