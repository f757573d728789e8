"""Starts and stops a program, with its output in a log."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".venv-tools"
HOST = "127.0.0.1"
_START_WITHIN_S = 180


def found(name: str) -> Path:
    path = shutil.which(name, path=f"{TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}")
    if path is None:
        raise FileNotFoundError(f"{name} is not installed: run `make tools`")
    return Path(path).resolve()


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


def listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex((HOST, port)) == 0


def stop_all(programs: Iterable[Program]) -> None:
    """Side by side, since each may take seconds."""
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda each: each.stop(), programs))


class Program:
    """It can be stopped and started again, on the same port."""

    def __init__(
        self,
        command: Sequence[object],
        log: Path,
        port: int,
        variables: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        self._command = [str(each) for each in command]
        self._options = {"env": os.environ | dict(variables or {})} | options
        self.log, self.port = log, port
        self.address = f"{HOST}:{port}"
        self.process: subprocess.Popen[bytes] | None = None

    def is_ready(self) -> bool:
        return listens(self.port)

    def launch(self) -> Self:
        with self.log.open("ab") as file:
            self.process = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                start_new_session=True,
                **self._options,
            )
        return self

    def wait_until(self, condition: Callable[[], object] | None = None) -> None:
        """By default, until it is ready."""
        assert self.process is not None
        ends_at = time.monotonic() + _START_WITHIN_S
        while not (condition or self.is_ready)():
            if self.process.poll() is not None or time.monotonic() > ends_at:
                said = self.log.read_text(errors="replace")[-3000:]
                raise RuntimeError(f"{self.log.stem} did not start:\n{said}")
            time.sleep(0.1)

    def start(self) -> Self:
        self.launch().wait_until()
        return self

    def stop(self, by: signal.Signals = signal.SIGTERM) -> int | None:
        """Returns its exit status."""
        process, self.process = self.process, None
        if process is None:
            return None
        process.send_signal(by)
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        # Its children too, which share the process group that it was started in.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        return process.wait()

    def __enter__(self) -> Self:
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_: object) -> None:
        self.stop()
