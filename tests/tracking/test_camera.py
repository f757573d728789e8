from dataclasses import replace

import numpy as np
import pytest

from tests.tracking.frames import box, film, lengths, tracks_in


@pytest.mark.parametrize("jolt_s", [0.5, 2], ids=["undecided", "decided"])
def test_tracks_follow_the_measured_motion_of_the_camera(jolt_s):
    """The jolt puts each car just where its neighbour was."""

    def found_at(time_s):
        return [box(x + 200 * (time_s >= jolt_s), 400) for x in (300, 500, 700)]

    frames = film(found_at, 4)
    index = next(index for index, each in enumerate(frames) if each.time_s >= jolt_s)
    jolt = np.array([[1, 0, 200], [0, 1, 0.0]])
    frames[index] = replace(frames[index], camera_motion=jolt)
    tracks = tracks_in(frames)
    assert lengths(tracks) == [30] * 3
    assert [track[-1].xyxy[0] - track[0].xyxy[0] for track in tracks] == [200] * 3


def test_tracks_follow_a_measured_zoom():
    def found_at(time_s):
        zoom = 2 if time_s >= 2 else 1
        return [box(x * zoom, 200 * zoom, 90 * zoom, 50 * zoom) for x in (200, 400)]

    frames = film(found_at, 4)
    frames[15] = replace(frames[15], camera_motion=2 * np.eye(2, 3))
    assert lengths(tracks_in(frames)) == [30] * 2


def test_jolt_that_was_not_measured_is_found_from_the_boxes():
    def found_at(time_s):
        jolt = 150 * (time_s >= 2)
        return [
            box(200 + jolt + 40 * time_s, 200 + jolt, 60, 40),
            box(500 + jolt, 300 + jolt),
            box(900 + jolt - 60 * time_s, 400 + jolt, 120, 90),
        ]

    frames = film(found_at, 4)
    assert lengths(tracks_in(frames)) == [30] * 3
    still = [replace(each, camera_motion=np.eye(2, 3)) for each in frames]
    assert len(tracks_in(still)) > 3
