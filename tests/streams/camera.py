"""A real RTSP server on loopback, and a faulty cable to it."""

import selectors
import socket
import threading
import time
from contextlib import suppress

import pytest

from deploy.local.cameras import rtsp_server

_PASSWORD = "s3cret-word"
LOGIN = f"viewer:{_PASSWORD}"


def wait_for(condition, timeout_s=40):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return result


@pytest.fixture
def port(tmp_path):
    with rtsp_server(tmp_path, _PASSWORD) as server:
        yield server.port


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
