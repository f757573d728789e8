"""A real RTSP server on loopback, a camera that publishes to it, and a faulty cable."""

import selectors
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import av
import pytest

LOGIN = "viewer:s3cret-word"
CONFIG = """
logLevel: warn
rtspAddress: 127.0.0.1:{port}
rtspTransports: [tcp]
rtmp: false
hls: false
webrtc: false
srt: false
authInternalUsers:
  - {{user: any, permissions: [{{action: publish}}]}}
  - {{user: viewer, pass: s3cret-word, permissions: [{{action: read}}]}}
paths: {{all_others: }}
"""


def wait_for(condition, timeout_s=40):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return result


@pytest.fixture
def port(tmp_path):
    program = shutil.which("mediamtx")
    assert program, "mediamtx is not on PATH: run `make test-streams`"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        number = probe.getsockname()[1]
    (tmp_path / "mediamtx.yml").write_text(CONFIG.format(port=number))
    with subprocess.Popen([program, "mediamtx.yml"], cwd=tmp_path) as server:

        def listens():
            assert server.poll() is None, "mediamtx did not start"
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", number)) == 0

        try:
            wait_for(listens)
            yield number
        finally:
            server.terminate()


@contextmanager
def publishing(video, port):
    """Sends the file's packets at their own pace, over and over."""
    stop, ready = threading.Event(), threading.Event()

    def publish():
        address = f"rtsp://127.0.0.1:{port}/cam"
        with (
            av.open(video) as source,
            av.open(
                address, "w", format="rtsp", options={"rtsp_transport": "tcp"}
            ) as sink,
        ):
            stream = sink.add_stream_from_template(source.streams.video[0])
            length, offset, began = (
                source.streams.video[0].duration,
                0,
                time.monotonic(),
            )
            while True:
                for packet in filter(lambda each: each.size, source.demux()):
                    packet.pts, packet.dts = packet.pts + offset, packet.dts + offset
                    due = began + float(packet.dts * packet.time_base)
                    if stop.wait(due - time.monotonic()):
                        return
                    packet.stream = stream
                    sink.mux(packet)
                    ready.set()
                source.seek(0)
                offset += length

    thread = threading.Thread(target=publish)
    thread.start()
    try:
        assert ready.wait(20)
        yield
    finally:
        stop.set()
        thread.join()


class Cable:
    """Relays to the server. After `go_silent`, its open sockets carry nothing."""

    def __init__(self, server_port):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.connected_at = []
        self._server_port, self._era = server_port, 0
        self._sockets = [self._listener]
        threading.Thread(target=self._accept, daemon=True).start()

    def go_silent(self):
        self._era += 1

    def close(self):
        for each in self._sockets:
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection(("127.0.0.1", self._server_port))
                self.connected_at.append(time.monotonic())
                self._sockets += [client, server]
                ends = (client, server, self._era)
                threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, client, server, era):
        with selectors.DefaultSelector() as selector, suppress(OSError):
            selector.register(client, selectors.EVENT_READ, server)
            selector.register(server, selectors.EVENT_READ, client)
            while True:
                for key, _ in selector.select():
                    content = key.fileobj.recv(65536)
                    if not content or era != self._era:
                        return
                    key.data.sendall(content)
