"""A Postgres server and an S3 server on loopback, from the programs on PATH."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg

TOOLS = Path(__file__).parents[3] / ".venv-tools" / "bin"
PASSWORD = "s3cret-Passw0rd"


def program(name):
    found = shutil.which(name, path=f"{TOOLS}{os.pathsep}{os.environ['PATH']}")
    assert found, f"{name} is not on PATH; `make test-cluster` installs it"
    return Path(found).resolve()


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


def wait_for(attempt, errors, server, log):
    deadline = time.monotonic() + 120
    while True:
        try:
            return attempt()
        except errors:
            alive = server.poll() is None and time.monotonic() < deadline
            assert alive, log.read_text()[-3000:]
            time.sleep(0.2)


class Postgres:
    """It refuses to run as root, so root runs it as `nobody`."""

    def __init__(self, folder, settings):
        self._folder, self._settings = folder, settings
        self._bin = program("postgres").parent
        self._user = {"cwd": folder}
        if os.geteuid() == 0:
            self._user |= {"user": "nobody", "extra_groups": []}
            shutil.chown(folder, "nobody")
            if any(not each.stat().st_mode & 1 for each in self._bin.parents):
                copy = folder / "programs"
                shutil.copytree(self._bin.parent, copy, symlinks=True)
                self._bin = copy / "bin"
        [self.port] = free_ports(1)
        if not (folder / "data").exists():
            (folder / "password").write_text(PASSWORD)
            options = "-D data -U roadsight --pwfile password -A scram-sha-256 -E UTF8"
            subprocess.run(
                [self._bin / "initdb", *options.split(), "--no-locale", "--no-sync"],
                check=True,
                stdout=subprocess.DEVNULL,
                **self._user,
            )

    def url(self, database="postgres", password=PASSWORD):
        return f"postgresql://roadsight:{password}@127.0.0.1:{self.port}/{database}"

    def run(self, statement, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.description and cursor.fetchall()

    def new_database(self):
        name = f"test_{secrets.token_hex(6)}"
        self.run(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        settings = self._settings | {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        log = self._folder / "log"
        with log.open("ab") as file:
            self._server = subprocess.Popen(
                [self._bin / "postgres", "-D", "data", *options],
                stdout=file,
                stderr=file,
                **self._user,
            )
        wait_for(lambda: self.run("SELECT 1"), psycopg.Error, self._server, log)

    def stop(self):
        self._server.send_signal(signal.SIGINT)
        self._server.wait()


@contextmanager
def postgres(folder=None, **settings):
    with tempfile.TemporaryDirectory(prefix="roadsight-") as scratch:
        server = Postgres(Path(folder or scratch), settings)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def s3(folder):
    """Gives the variables that reach its bucket `pictures`."""
    from obstore.exceptions import BaseError
    from obstore.store import S3Store

    (folder / "keys.json").write_text(
        json.dumps(
            {
                "identities": [
                    {
                        "name": "test",
                        "credentials": [{"accessKey": "test", "secretKey": PASSWORD}],
                        "actions": ["Admin", "Read", "List", "Write"],
                    }
                ]
            }
        )
    )
    parts = ("s3", "master", "volume", "filer")
    names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    options = [
        "server",
        "-dir=.",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.telemetry=false",
        "-master.volumeSizeLimitMB=16",
        "-volume.max=32",
        "-s3",
        "-s3.ip.bind=127.0.0.1",
        "-s3.config=keys.json",
        "-s3.port.iceberg=0",
        "-s3.localSocket=s3.sock",
        "-filer.localSocket=filer.sock",
    ] + [f"-{name}={port}" for name, port in ports.items()]
    variables = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
        "AWS_ALLOW_HTTP": "true",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": PASSWORD,
    }
    bucket = S3Store(
        "pictures",
        endpoint=variables["AWS_ENDPOINT_URL"],
        access_key_id="test",
        secret_access_key=PASSWORD,
        client_options={"allow_http": True},
        retry_config={"max_retries": 0},
    )
    log = folder / "log"
    with log.open("wb") as file:
        server = subprocess.Popen(
            [program("weed"), *options], cwd=folder, stdout=file, stderr=file
        )
    try:
        # The first object makes the bucket.
        wait_for(lambda: bucket.put("ready", b"."), (BaseError, OSError), server, log)
        yield variables
    finally:
        server.kill()
        server.wait()
