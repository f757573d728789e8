"""A progress bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Protocol

from roadsight.cli.terminal import say

_LOG_EVERY_S = 15.0


class Meter(Protocol):
    def __call__(
        self, done: float, total: float | None, frames: int | None
    ) -> None: ...


@contextmanager
def meter(title: str) -> Iterator[Meter]:
    began = logged = time.monotonic()

    def status(done: float, total: float | None, frames: int | None) -> str:
        elapsed_s = max(time.monotonic() - began, 1e-3)
        rate = "" if frames is None else f", {frames / elapsed_s:.0f} frames/s"
        if not total:
            return f"{timedelta(seconds=round(done))} seen{rate}"
        share = min(max(done / total, 0), 1)
        left = timedelta(seconds=round(elapsed_s * (1 / share - 1))) if share else "?"
        return f"{share:.0%}{rate}, {left} left"

    def log(done: float, total: float | None, frames: int | None) -> None:
        nonlocal logged
        if time.monotonic() - logged >= _LOG_EVERY_S:
            logged = time.monotonic()
            say(f"{title}: {status(done, total, frames)}")

    if not sys.stderr.isatty():
        yield log
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress

    with Progress(
        title,
        BarColumn(),
        "{task.description}",
        console=Console(stderr=True, soft_wrap=True, highlight=False),
        transient=True,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("", total=None)

        def draw(done: float, total: float | None, frames: int | None) -> None:
            text = status(done, total, frames)
            bar.update(task, completed=done, total=total or None, description=text)

        yield draw
