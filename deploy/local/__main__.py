"""`up` starts a keeper, which runs everything until `down`. All lies in .cluster/."""

import fcntl
import os
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import yaml
from roadsight_services.common.settings import SERVICE_NAMES, default_port

from roadsight import open_store
from roadsight.cli.terminal import say, stop_on_signal
from roadsight.files import read_yaml
from roadsight.passages import by_camera
from roadsight.simulation import simulate

from .cameras import publishing, rtsp_server
from .programs import ROOT, stop_all
from .replicas import COMMAND, FOR_TANSU, Replica
from .servers import Postgres, Triton, Valkey, broker

HOME = ROOT / ".cluster"
LOCK, VARIABLES, LOG = HOME / "keeper.pid", HOME / "env", HOME / "keeper.log"
_DRAIN_S = 10
WELCOME = """\
The cluster is up, with three simulated cameras. Its logs are in .cluster/. Try:
  . .cluster/env
  .venv/bin/roadsight-service cameras list
  .venv/bin/roadsight search --store "$ROADSIGHT_STORE" --colour red
  .venv/bin/roadsight keys create --store "$ROADSIGHT_STORE" --role admin me
The console, at http://127.0.0.1:8080, takes that key.
`make down` stops it, and keeps its passages."""


def up() -> None:
    HOME.mkdir(mode=0o700, exist_ok=True)
    if _keeper() is None:
        say("Starting the servers and the services; the first time takes a minute")
        VARIABLES.unlink(missing_ok=True)
        with LOG.open("wb") as log:
            keeper = subprocess.Popen(
                [sys.executable, "-m", "deploy.local", "keep"],
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        while not VARIABLES.exists():
            if keeper.poll() is not None:
                sys.exit(LOG.read_text()[-4000:])
            time.sleep(0.2)
    print(WELCOME)


def down() -> None:
    if (pid := _keeper()) is not None:
        os.kill(pid, signal.SIGTERM)
    while _keeper() is not None:
        time.sleep(0.2)
    say("The cluster is down")


def keep() -> None:
    with LOCK.open("a") as lock, stop_on_signal() as stop, ExitStack() as stack:
        fcntl.flock(lock, fcntl.LOCK_EX)
        lock.truncate(0)
        print(os.getpid(), file=lock, flush=True)
        variables = _servers(stack)
        replicas = [
            Replica(name, HOME, (port, port + 100), variables)
            for name in SERVICE_NAMES
            for port in [default_port(name)]
        ]
        stack.callback(stop_all, replicas)
        stack.callback(_drain, replicas, variables)
        for replica in replicas:
            replica.launch()
        for replica in replicas:
            replica.wait_until()
        lines = (
            f"export {name}={shlex.quote(text)}\n" for name, text in variables.items()
        )
        VARIABLES.write_text("".join(lines))
        stop.wait()


def _drain(replicas: list[Replica], variables: dict[str, str]) -> None:
    """The broker forgets what is on its way, so the recordings are ended first."""
    replicas[SERVICE_NAMES.index("ingest")].stop()
    ends_at = time.monotonic() + _DRAIN_S
    with open_store(variables["ROADSIGHT_STORE"], create=True) as store:
        while time.monotonic() < ends_at and not all(
            each[-1].complete for each in by_camera(store.recordings()).values()
        ):
            time.sleep(0.2)


def _keeper() -> int | None:
    """Known by its lock, since the id in an old file may be another process's now."""
    if not LOCK.exists():
        return None
    with LOCK.open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return int(lock.read())
    return None


def _servers(stack: ExitStack) -> dict[str, str]:
    """Starts them, and returns the variables that lead to them."""
    if not (secret := HOME / "password").exists():
        secret.write_text(secrets.token_hex(12))
    password, models = secret.read_text(), HOME / "models"
    site_file, cameras_address = _cameras(stack, password)
    options = ["--device", "cpu", "--backend", "python", "--instances", "2"]
    writing = [*COMMAND, "triton-repository", models, "--config", site_file, *options]
    shutil.rmtree(models, ignore_errors=True)
    subprocess.run(writing, check=True)
    postgres = stack.enter_context(Postgres(HOME, password))
    # The broker begins empty, so the offsets of an earlier start mean nothing.
    postgres.run("DROP TABLE IF EXISTS cluster.checkpoints")
    return FOR_TANSU | {
        "ROADSIGHT_CONFIG": str(site_file),
        "ROADSIGHT_STORE": postgres.url(),
        "ROADSIGHT_PICTURES": str(HOME / "pictures"),
        "ROADSIGHT_REDIS": stack.enter_context(Valkey(HOME, password)).url,
        "ROADSIGHT_KAFKA": stack.enter_context(broker(HOME)).address,
        "ROADSIGHT_KAFKA_PARTITIONS": "3",
        "ROADSIGHT_TRITON": stack.enter_context(Triton(HOME, models)).address,
        "CAMERA_LOGIN": f"viewer:{password}",
        "CAMERA_SERVER": cameras_address,
    }


def _cameras(stack: ExitStack, password: str) -> tuple[Path, str]:
    """The site's file is the same at each start, so that users' drawings stay."""
    footage = HOME / "footage"
    if not (footage / "site.yaml").exists():
        simulate(footage, duration_s=40, fps=10, width=768, height=432)
    server = stack.enter_context(rtsp_server(HOME, password))
    site = read_yaml(footage / "site.yaml")
    for camera in site["cameras"]:
        stack.enter_context(
            publishing(footage / camera["source"], server.port, camera["id"])
        )
        camera["source"] = "rtsp://${CAMERA_LOGIN}@${CAMERA_SERVER}/" + camera["id"]
    (HOME / "site.yaml").write_text(yaml.safe_dump(site))
    return HOME / "site.yaml", server.address


if __name__ == "__main__":
    {"up": up, "down": down, "keep": keep}[sys.argv[1]]()
