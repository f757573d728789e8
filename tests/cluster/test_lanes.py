"""Detection's and tracking's lanes with no server: crashes at every message."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import cv2
import numpy as np
import pytest
from roadsight_services.common.settings import ServiceSettings
from roadsight_services.common.wire import decoded, encoded
from roadsight_services.detection.lane import DetectionLane
from roadsight_services.ingest.relay import chunks_of
from roadsight_services.tracking.lane import TrackingLane
from roadsight_services.v1 import topics_pb2 as topics

from roadsight import analyze, open_store
from roadsight.api.counting import cameras
from roadsight.detection.detector import ModelSettings
from roadsight.errors import InputError
from roadsight.pipeline.describing import Track, described
from roadsight.pipeline.finishing import finished, needed_later
from roadsight.pipeline.models import load_models
from roadsight.pipeline.receiving import Update, receive
from roadsight.pipeline.setup import Setup, set_up
from roadsight.pipeline.sources import plan_files
from tests.cluster.comparing import contents
from tests.footage import BLUE, FPS, GREEN, Car, clip, frames, gaps, site, stored, write
from tests.passages import passage, recording

TRAFFIC = [Car(2), Car(4.2, GREEN, 0.85), Car(8.1, BLUE, 0.3, -0.4), Car(12)]
PARKED = Car(0, GREEN, 0.14, 0)


@pytest.fixture
def models(paint_detector):
    return replace(load_models(ModelSettings()), detector=paint_detector)


def packets(source, live=False, run=1, age_s=lambda _: 0):
    config = site(source=str(source))
    [camera] = config.cameras
    [footage] = plan_files(camera, [str(source)], ZoneInfo("UTC")).recordings
    setup = encoded(topics.Setup, replace(set_up(footage, camera, config), live=live))
    chunks = [encoded(topics.Chunk, each) for each in chunks_of(footage)]
    return [
        topics.Packets(
            origin=topics.Origin(camera=camera.id, run=run, sequence=sequence),
            setup=setup
            if not sequence or (live and chunk and chunk.HasField("codec"))
            else None,
            chunk=chunk,
            end=chunk is None,
            captured_at=datetime.now(UTC) - timedelta(seconds=age_s(sequence)),
        ).SerializeToString()
        for sequence, chunk in enumerate([*chunks, None])
    ]


def through(new_lane, messages, crashing=False):
    """With `crashing`, each message goes to a new lane, made from the saved state."""
    lane, outputs = new_lane(None), []
    for position, message in enumerate(messages):
        start = position
        if crashing:
            lane = new_lane(lane.saved())
            start = position if lane.replay_offset is None else lane.replay_offset
        for offset in range(start, position):
            outputs += lane.take(messages[offset], offset)
        outputs += lane.take(message, position)
    return outputs


def into(folder, messages, models, crashing=False):
    def detection(state):
        return DetectionLane(models, ServiceSettings(), state)

    updates = through(TrackingLane, through(detection, messages, crashing), crashing)
    with open_store(folder, create=True) as store:
        for update in map(topics.Update.FromString, updates):
            setup, passages = decoded(Setup, update.setup), []
            if update.HasField("track"):
                track, context = (
                    decoded(Track, update.track),
                    (setup.camera, setup.site, models),
                )
                sent = needed_later(described(track, *context), setup.camera.keep)
                passages = [finished(sent, track.size, *context)]
            received = Update(
                setup.recording, update.origin.run, (), passages, update.still or None
            )
            receive(store, received)
    return folder


def plain(folder):
    return clip(folder / "a.mp4", [*TRAFFIC, PARKED], 14)


def open_groups(folder):
    options = {
        "preset": "ultrafast",
        "x265-params": "log-level=none:keyint=20:bframes=3",
    }
    return write(
        folder / "a.mkv", frames(TRAFFIC, 10), codec="libx265", options=options
    )


def frozen_then_knocked(folder):
    pictures = list(frames(TRAFFIC, 13))
    pictures[7 * FPS :] = [
        np.roll(each, (18, 30), (0, 1)) for each in pictures[7 * FPS :]
    ]
    pictures[25:25] = pictures[24:25] * 6 * FPS
    return write(folder / "a.mp4", pictures)


def files_with_a_cut_off_one(folder):
    for index in range(3):
        clip(folder / "day" / f"{index}.mkv", TRAFFIC, 4.1, from_s=4.1 * index)
    cut = folder / "day" / "1.mkv"
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
    return folder / "day"


def stills(folder):
    (folder / "cam").mkdir()
    for index, pixels in enumerate(frames(TRAFFIC, 5.4, fps=5)):
        cv2.imwrite(str(folder / "cam" / f"{index}.png"), pixels)
    (folder / "cam" / "7.png").write_text("not a picture")
    return folder / "cam"


@pytest.mark.parametrize(
    "footage",
    [plain, open_groups, frozen_then_knocked, files_with_a_cut_off_one, stills],
)
def test_crash_after_every_message_gives_what_one_process_gives(
    tmp_path, models, footage
):
    source = footage(tmp_path)
    analyze(source, out=tmp_path / "one", config=site())
    expected = contents(tmp_path / "one", "gate")
    assert len(expected[1]) >= 2
    out = into(tmp_path / "many", packets(source), models, crashing=True)
    assert contents(out, "gate") == expected


def test_file_waits_for_a_missing_message_and_drops_repeats(tmp_path, models):
    sent = packets(plain(tmp_path))
    whole = contents(into(tmp_path / "whole", sent, models), "gate")
    muddled = [*sent[:5], *sent[8:], *sent[3:], *sent]
    assert contents(into(tmp_path / "muddled", muddled, models), "gate") == whole


def test_stream_skips_from_a_missing_message_to_the_next_keyframe(tmp_path, models):
    sent = packets(clip(tmp_path / "a.mp4", TRAFFIC, 14), live=True)
    del sent[len(sent) * 5 // 14 : len(sent) * 10 // 14]
    out = into(tmp_path / "out", sent, models)
    [gap] = gaps(out)
    assert (gap.gap, gap.start_s, gap.end_s) == (
        "no frames",
        pytest.approx(5, abs=1),
        pytest.approx(10, abs=1),
    )
    assert sum(len(each.crossings) for each in stored(out)) == 3


def test_late_stream_loses_its_rate_first_and_then_whole_groups(tmp_path, models):
    video = clip(tmp_path / "a.mp4", TRAFFIC, 14)
    thinned = into(tmp_path / "thin", packets(video, True, age_s=lambda _: 60), models)
    assert (gaps(thinned), [len(each.crossings) for each in stored(thinned)]) == (
        [],
        [1] * 4,
    )
    assert np.median(np.diff(stored(thinned)[0].path[:, 0])) == pytest.approx(
        2 / 7.5, abs=0.01
    )
    assert cameras(thinned)[0]["thinned_s"] == pytest.approx(14, abs=0.5)
    count = len(packets(video))
    late = packets(video, True, age_s=lambda number: 500 * (0.4 < number / count < 0.7))
    assert [each.gap for each in gaps(into(tmp_path / "shed", late, models))] == [
        "shed"
    ]


def test_file_is_never_shed(tmp_path, models):
    out = into(tmp_path / "out", packets(plain(tmp_path), age_s=lambda _: 5000), models)
    assert (gaps(out), len(stored(out))) == ([], 5)


def test_higher_run_ends_one_whose_sender_died_and_shuts_it_out(tmp_path, models):
    sent = packets(plain(tmp_path))
    closing = topics.Packets(origin=topics.Origin(camera="gate", run=2))
    half = len(sent) // 2
    out = into(
        tmp_path / "out",
        [*sent[:half], closing.SerializeToString(), *sent[half:]],
        models,
    )
    [recording], passages = contents(out, "gate")
    assert (recording.complete, recording.duration_s) == (
        False,
        pytest.approx(7, abs=1),
    )
    assert passages
    assert all(each.final for each, _ in passages)


def test_time_that_is_no_number_is_refused_before_it_spoils_the_state():
    message = topics.Observations(
        origin=topics.Origin(camera="gate", run=1),
        observations=[topics.Observation(time_s=float("nan"), size=[8, 8])],
    )
    with pytest.raises(InputError, match="nan"):
        list(TrackingLane(None).take(message.SerializeToString(), 0))


@pytest.mark.parametrize(("keep", "bestshots"), [("counts", 0), ("attributes", 1)])
def test_attributes_passes_on_only_what_the_next_stage_needs(keep, bestshots):
    sent = needed_later(passage(recording(), 1), keep)
    assert (len(sent.bestshots), sent.descriptor) == (bestshots, None)
