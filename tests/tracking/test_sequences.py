import numpy as np
import pytest

from roadsight.errors import InputError, UsageError
from roadsight.records import Sighting
from roadsight.tracking import boxes_at, read_sequence, track_sequence

INFO = "[Sequence]\nframeRate=10\nseqLength=20\nimWidth=1280\nimHeight=720\n"


def write_sequence(folder, rows, name="det.txt"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("\n".join(rows))
    (folder / "seqinfo.ini").write_text(INFO)
    return folder


def drive(frames, score=0.8):
    return [f"{frame},-1,{100 + 10 * frame},300,90,50,{score}" for frame in frames]


@pytest.mark.parametrize("step", [1, 2, 4])
@pytest.mark.parametrize("name", ["det.txt", "det/det.txt"])
def test_step_sees_only_its_frames_and_keeps_their_numbers(tmp_path, step, name):
    rows = track_sequence(write_sequence(tmp_path, drive(range(1, 21)), name), step)
    expected = [[n, 1, 100 + 10 * n, 300, 90, 50, 0.8] for n in range(1, 21, step)]
    assert rows == pytest.approx(np.array(expected))


def test_frames_between_steps_are_never_looked_at(tmp_path):
    folder = write_sequence(tmp_path, drive(range(2, 21, 2)))
    assert track_sequence(folder, step=2).shape == (0, 7)


def test_missed_frames_are_filled_in(tmp_path):
    rows = track_sequence(write_sequence(tmp_path, drive([1, 2, 3, 4, 8, 9])))
    assert rows[:, 2] == pytest.approx(np.arange(110, 200, 10))


def test_no_detections_give_no_rows(tmp_path):
    assert track_sequence(write_sequence(tmp_path, [])).shape == (0, 7)


@pytest.mark.parametrize(
    ("score", "meant", "warning"),
    [(0.8, 0.8, None), (-1, 1, None), (80, 0.8, "percentages"), (2, 0.881, "logits")],
)
def test_scores_on_another_scale_are_converted_aloud(
    tmp_path, caplog, score, meant, warning
):
    sequence = read_sequence(write_sequence(tmp_path, drive([1], score)))
    assert sequence.rows[0, 6] == pytest.approx(meant, abs=1e-3)
    assert warning in caplog.text if warning else not caplog.text


@pytest.mark.parametrize(
    ("rows", "name", "cause"),
    [
        (drive([1]), "other.txt", "holds neither det.txt nor det/det.txt"),
        (drive([1], 900), "det.txt", "scale them to run from 0 to 1"),
        (["1,-1,0.1,0.2,0.1,0.1,0.9"], "det.txt", "give pixels, not fractions"),
    ],
)
def test_unusable_folder_is_refused(tmp_path, rows, name, cause):
    with pytest.raises(InputError, match=cause):
        read_sequence(write_sequence(tmp_path, rows, name))


def test_step_below_one_is_refused(tmp_path):
    with pytest.raises(UsageError, match="step = 0"):
        track_sequence(write_sequence(tmp_path, drive([1])), step=0)


def test_boxes_between_sightings_follow_perspective():
    def xyxy_at(time_s):
        return np.array([100, 200, 300, 350]) * 10 / (50 - 10 * time_s)

    sightings = [Sighting(1, t, tuple(xyxy_at(t)), 0.5, 0, None) for t in (1, 3)]
    indices, xyxy, _ = boxes_at(sightings, np.arange(5.0))
    assert indices.tolist() == [1, 2, 3]
    assert xyxy[1] == pytest.approx(xyxy_at(2))
