import re
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from roadsight import Site
from roadsight.api.server.settings import ServerSettings
from roadsight.api.serving import local_backend
from tests.footage import GREEN, MIDDLE_LINE, Car, frames, write
from tests.junction import fill, nonzero
from tests.server.serving import Api, ok, painted_models, refusal


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return result


@pytest.fixture
def stream(tmp_path):
    """A finished HLS playlist, with a login in its address."""
    segments = {"hls_time": "1", "hls_list_size": "0"}
    pictures = frames([Car(1), Car(2, GREEN, 0.85)], 3.5)
    write(tmp_path / "cam" / "a.m3u8", pictures, container_options=segments)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "cam")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield f"http://user:s3cret@127.0.0.1:{server.server_port}/a.m3u8"
        server.shutdown()


@pytest.fixture
def serving(app, store, location, monkeypatch):
    monkeypatch.setattr("roadsight.api.serving.load_models", lambda _: painted_models())

    @contextmanager
    def start(**site):
        given = location, Site(**site), ServerSettings(), threading.Event()
        with local_backend(*given) as backend:
            yield Api(backend, app)

    return start


def camera_once(api, state):
    def in_state():
        [camera] = ok(api.admin.get("cameras"))["cameras"]
        return camera["state"] == state and camera

    return wait_for(in_state)


def test_added_stream_is_analysed_redrawn_remembered_and_removed(
    serving, stream, location
):
    with serving() as api:
        added = api.admin.post("cameras", json={"id": "gate", "source": stream})
        assert ok(added, 201)["source"] == stream.replace("user:s3cret@", "")
        assert camera_once(api, "finished")["still"]
        ok(api.admin.put("cameras/gate/drawing", json={"lines": [MIDDLE_LINE]}))
        assert ok(api.viewer.get("cameras"))["cameras"][0]["source"] is None
        assert "s3cret" not in str(api.audit())
    assert "middle" in (location / "passages.jsonl").read_text()
    with serving() as api:
        camera_once(api, "finished")
        counts = ok(api.counts.get("counts"))["counts"]
        assert nonzero(counts, "line", "direction") == {("middle", "forward"): 2}
        ok(api.admin.delete("cameras/gate"), 204)
        assert api.admin.delete("cameras/gate").status_code == 404
    with serving() as api:
        assert camera_once(api, "recorded")["recordings"] == 1


def test_stream_that_does_not_answer_says_why(serving, stream, monkeypatch):
    monkeypatch.setattr("roadsight.video.live.FIRST_ATTEMPTS", 1)
    with serving() as api:
        lost = {"id": "gate", "source": stream.replace("a.m3u8", "lost.m3u8")}
        ok(api.admin.post("cameras", json=lost), 201)
        problem = camera_once(api, "failed")["problem"]
    assert "404" in problem
    assert "s3cret" not in problem


@pytest.mark.parametrize(
    "source",
    [
        "{file}",
        "a.mp4",
        "~/a.mp4",
        "file://{file}",
        "FILE://{file}",
        "file:{file}",
        " file://{file}",
        "concat:{file}|rtsp://camera.example/a",
        "cache:http://camera.example/a",
        "{file}#rtsp://camera.example/a",
        "${{CLIP}}",
        "rtsp://camera.example/${{CLIP}}",
        "rtsp://camera.example/a\r\nb",
    ],
)
def test_added_camera_names_no_file_and_no_variable(api, tmp_path, source):
    camera = {"id": "gate", "source": source.format(file=tmp_path / "a.mp4")}
    assert "cannot" in refusal(api.admin.post("cameras", json=camera), 422)
    assert api.backend.feeds.cameras == {}


def test_new_stream_of_a_stored_camera_keeps_its_drawing_and_limits(
    api, store, location
):
    limits = {"keep": "counts", "ignore": [[[0, 0], [1, 0], [1, 0.2]]]}
    fill(location, [], zone="Asia/Tokyo", settings={"camera": limits})
    given = {"id": "gate", "source": "rtsp://camera.example/a"}
    ok(api.admin.post("cameras", json=given), 201)
    camera = api.backend.feeds.cameras["gate"]
    assert (camera.keep, camera.timezone) == ("counts", "Asia/Tokyo")
    assert (len(camera.lines), len(camera.ignore)) == (4, 1)
    orphaned = api.admin.post("cameras", json=given | {"lines": []})
    assert "is no line or zone" in refusal(orphaned, 422)


def test_limits_of_a_camera_that_never_connected_outlast_a_new_address(
    serving, stream, monkeypatch
):
    monkeypatch.setattr("roadsight.video.live.FIRST_ATTEMPTS", 1)
    limits = {"keep": "counts", "ignore": [[[0, 0], [1, 0], [1, 0.2]]]}
    lost = {"source": stream.replace("a.m3u8", "lost.m3u8")}
    with serving(cameras=[{"id": "in the file"} | lost | limits]) as api:
        ok(api.admin.post("cameras", json={"id": "added"} | lost | limits), 201)
        for name in ("added", "in the file"):
            again = ok(api.admin.post("cameras", json={"id": name} | lost), 201)
            assert again["keep"] == "counts"
            assert len(api.backend.feeds.described(name)["ignore"]) == 1


@pytest.mark.parametrize("protocol", ["file://", "crypto+file://", "concat:"])
def test_playlist_cannot_name_a_file_of_the_server(
    serving, stream, tmp_path, monkeypatch, protocol
):
    monkeypatch.setattr("roadsight.video.live.FIRST_ATTEMPTS", 1)
    playlist = tmp_path / "cam" / "a.m3u8"
    local = f"{protocol}{playlist.parent}/"
    playlist.write_text(re.sub(r"(?m)^(?=a\d+\.ts)", local, playlist.read_text()))
    with serving() as api:
        ok(api.admin.post("cameras", json={"id": "gate", "source": stream}), 201)
        assert camera_once(api, "failed")["recordings"] == 0
