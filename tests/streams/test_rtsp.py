import logging
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import Event

import av
import pytest

from deploy.local.cameras import publishing
from roadsight import analyze, open_store
from tests.footage import Car, clip, frames, gaps, recordings, site, stored, write
from tests.streams.camera import LOGIN, Cable, wait_for

pytestmark = pytest.mark.usefixtures("paint_detector")
CARS = [Car(1.5)]


@contextmanager
def watching(port, out, **options):
    open_store(out, create=True).close()
    stop, address = Event(), f"rtsp://{LOGIN}@127.0.0.1:{port}/cam"
    with ThreadPoolExecutor() as pool:
        running = pool.submit(
            analyze, address, out=out, config=site(), stop=stop, **options
        )
        try:
            yield
        finally:
            stop.set()
        assert running.result().problems == []


def counted(out):
    return {each.recording for each in stored(out) if each.crossings}


def test_silent_stream_is_noticed_reconnected_and_left_as_a_gap(tmp_path, port, caplog):
    caplog.set_level(logging.INFO)
    out = tmp_path / "out"
    with (
        publishing(clip(tmp_path / "a.mp4", CARS, 3), port),
        closing(Cable(port)) as cable,
        watching(cable.port, out, video=True, mot=True),
    ):
        wait_for(lambda: counted(out))
        cable.go_silent()
        silent_at = time.monotonic()
        wait_for(lambda: len(counted(out)) == 2)
    assert cable.connected_at[1] - silent_at < 10
    first, second = recordings(out)
    assert (second.start - first.start).total_seconds() - first.duration_s > 3
    assert ": no footage" in (out / "report.html").read_text()
    with av.open(out / "video" / "gate.mp4") as video:
        expected_s = first.duration_s + second.duration_s
        assert video.duration / av.time_base == pytest.approx(expected_s, abs=0.5)
    written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert b"s3cret" not in written + caplog.text.encode()


def test_camera_that_reboots_with_another_size_and_codec_resumes(tmp_path, port):
    out = tmp_path / "out"
    h265 = {"preset": "ultrafast", "x265-params": "log-level=none:keyint=15:bframes=0"}
    after = write(
        tmp_path / "b.mp4",
        frames(CARS, 3, size=(480, 360)),
        codec="libx265",
        options=h265,
    )
    camera = publishing(clip(tmp_path / "a.mp4", CARS, 3), port)
    camera.__enter__()
    with watching(port, out):
        try:
            wait_for(lambda: counted(out))
        finally:
            camera.__exit__(None, None, None)
        time.sleep(1)
        with publishing(after, port):
            wait_for(lambda: len(counted(out)) == 2)
    assert [each.size for each in recordings(out)] == [(320, 192), (480, 360)]
    assert all(each.last_seen_s - each.first_seen_s < 3.2 for each in stored(out))


def test_slow_machine_sheds_frames_and_coverage_says_so(
    tmp_path, port, paint_detector, monkeypatch
):
    monkeypatch.setattr("roadsight.pipeline.cameras.cpu_count", lambda: 1)
    paint_detector.delay_s = 1
    out = tmp_path / "out"
    with publishing(clip(tmp_path / "a.mp4", CARS, 3), port), watching(port, out):
        wait_for(lambda: gaps(out))
    assert {each.gap for each in gaps(out)} == {"shed"}


def test_wrong_password_is_named_and_never_shown(tmp_path, port):
    with publishing(clip(tmp_path / "a.mp4", CARS, 3), port):
        address = f"rtsp://viewer:hunter2@127.0.0.1:{port}/cam"
        [problem] = analyze(address, out=tmp_path / "out").problems
    assert "401" in problem
    assert "hunter2" not in problem
