import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from roadsight import analyze
from tests.footage import GREEN, Car, crossing_times, frames, recordings, site, write

pytestmark = pytest.mark.usefixtures("paint_detector")


@pytest.fixture
def address(tmp_path):
    segments = {"hls_time": "1", "hls_list_size": "0"}
    pictures = frames([Car(1.5), Car(4, GREEN)], 6)
    write(tmp_path / "cam.m3u8", pictures, container_options=segments)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield f"http://127.0.0.1:{server.server_port}/cam.m3u8"
        server.shutdown()


def test_finished_playlist_is_read_once_like_a_file(tmp_path, address):
    for frame_count in (90, 0):
        [camera] = analyze(address, out=tmp_path / "out", config=site()).cameras
        assert (camera.problems, camera.frames) == ((), frame_count)
    assert crossing_times(tmp_path / "out") == pytest.approx([1.5, 4], abs=0.03)


def test_live_playlist_is_followed_as_it_grows(tmp_path, address, monkeypatch):
    monkeypatch.setattr("roadsight.video.live.HLS_READ_TIMEOUT_S", 3)
    playlist, stop = tmp_path / "cam.m3u8", threading.Event()
    whole = playlist.read_text().replace("#EXT-X-ENDLIST\n", "")
    playlist.write_text(whole[: whole.index("cam2.ts\n") + 8])

    def go_on(progress):
        if progress.frames:
            (tmp_path / "next").write_text(whole)
            (tmp_path / "next").replace(playlist)
        if progress.done_s > 3:
            stop.set()

    out = tmp_path / "out"
    analyze(
        address, out=out, config=site(), stop=stop, on_progress=go_on, duration_s=30
    )
    assert crossing_times(out) == pytest.approx([2], abs=0.03)
    assert recordings(out)[0].start is not None
