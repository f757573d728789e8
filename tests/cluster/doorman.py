"""Asks for TLS and a SASL login in front of the test broker, which has neither."""

import socket
import ssl
import struct
import subprocess
import threading
from contextlib import suppress

from deploy.local.programs import HOST, found

_HANDSHAKE, _API_VERSIONS, _AUTHENTICATE = 17, 18, 36
_WRONG_LOGIN = 58


class Doorman:
    def __init__(self, folder, username, password):
        options = (
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
            "-keyout key.pem -out cert.pem -subj /CN=test "
            f"-addext subjectAltName=IP:{HOST}"
        )
        command = [found("openssl"), *options.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        self.certificate = folder / "cert.pem"
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(self.certificate, folder / "key.pem")
        self._login = f"\0{username}\0{password}".encode()
        self._listener = socket.create_server((HOST, 0))
        self.address = f"{HOST}:{self._listener.getsockname()[1]}"

    def open_to(self, broker_port):
        self._broker = HOST, broker_port
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, plain):
        """The broker answers a connection's requests one by one, in order."""
        with (
            suppress(OSError, struct.error),
            plain,
            self._tls.wrap_socket(plain, server_side=True) as client,
            socket.create_connection(self._broker) as broker,
        ):
            requests, replies = client.makefile("rb"), broker.makefile("rb")
            admitted = False
            while request := _read(requests):
                api, version, number = struct.unpack(">hh4s", request[:8])
                if api == _HANDSHAKE:
                    reply = number + struct.pack(">hih5s", 0, 1, 5, b"PLAIN")
                elif api == _AUTHENTICATE and version == 2:
                    admitted = request.endswith(self._login + b"\0")
                    error = 0 if admitted else _WRONG_LOGIN
                    reply = number + struct.pack(">BhBBqB", 0, error, 0, 1, 0, 0)
                elif admitted or api == _API_VERSIONS:
                    broker.sendall(_framed(request))
                    reply = _read(replies)
                else:
                    return
                client.sendall(_framed(reply))


def _read(stream):
    return stream.read(*struct.unpack(">i", stream.read(4)))


def _framed(content):
    return struct.pack(">i", len(content)) + content
