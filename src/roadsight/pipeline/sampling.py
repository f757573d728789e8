"""Decodes footage on one thread and detects on others; results come in order."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from os import cpu_count
from queue import Empty, Queue
from threading import Event, Thread
from typing import Generic, TypeVar

from roadsight.video.footage import Footage, Loss
from roadsight.video.frame import Frame

Result = TypeVar("Result")

_GRID_SLACK = 0.1
"""Of a grid step. Containers round their timestamps, often to milliseconds."""
IDLE_S = 1.0


@dataclass(frozen=True, slots=True)
class Shed:
    """A frame on the grid was left out, to keep up with a live source."""


@dataclass(frozen=True, slots=True)
class Idle:
    """Nothing has come for a while."""


class Grid:
    """Picks the first frame of each step of a grid of media time, and the last one
    before a loss or the end.

    Which frames those are depends on their timestamps alone, never on the machine.
    """

    def __init__(self, rate_hz: float, step: int = -1) -> None:
        self._rate_hz = rate_hz
        self._latest: Frame | None = None
        self.step = step

    def is_due(self, frame: Frame) -> bool:
        step = math.floor(frame.time_s * self._rate_hz + _GRID_SLACK)
        due = step > self.step
        self._latest, self.step = frame, max(step, self.step)
        return due

    def take(self) -> Frame | None:
        """The latest frame, once."""
        frame, self._latest = self._latest, None
        return frame


class Sampler(Generic[Result]):
    """Looks at the frames that a Grid picks."""

    def __init__(
        self,
        footage: Footage,
        rate_hz: float,
        look: Callable[[Frame], Result],
        pool: Executor,
        on_frame: Callable[[float], None],
    ) -> None:
        self._footage = footage
        self._rate_hz = rate_hz
        self._look = look
        self._pool = pool
        self._on_frame = on_frame
        # Each place holds a decoded frame in memory.
        self._queue: Queue[Future[Result] | Loss | Shed | Exception | None]
        self._queue = Queue(min(cpu_count() or 1, 8) + 2)
        self._abandoned = Event()
        self.reached_end = False

    def results(self, stop: Event) -> Generator[Result | Loss | Shed | Idle]:
        reader = Thread(target=self._read, args=(stop,), name="decoder", daemon=True)
        reader.start()
        try:
            yield from self._ordered()
        finally:
            self._abandoned.set()
            while reader.is_alive():
                with suppress(Empty):
                    self._queue.get_nowait()
                reader.join(0.005)

    def _ordered(self) -> Iterator[Result | Loss | Shed | Idle]:
        while True:
            try:
                item = self._queue.get(timeout=IDLE_S)
            except Empty:
                yield Idle()
                continue
            if item is None:
                return
            if isinstance(item, Exception):
                raise item
            yield item.result() if isinstance(item, Future) else item

    def _read(self, stop: Event) -> None:
        try:
            self._fill(stop)
            self._queue.put(None)
        except Exception as error:  # Raised again on the thread that reads the queue.
            self._queue.put(error)

    def _fill(self, stop: Event) -> None:
        lag = _Lag(self._footage.max_lag_s)
        grid, shed = Grid(self._rate_hz), False
        for item in self._footage.frames():
            if stop.is_set() or self._abandoned.is_set():
                return
            if isinstance(item, Loss):
                self._submit(grid.take())
                self._queue.put(item)
                continue
            self._on_frame(item.time_s)
            if not grid.is_due(item):
                continue
            if lag.too_long(item.time_s) and self._queue.full():
                shed = True
                continue
            if shed:
                self._queue.put(Shed())
            shed = False
            self._submit(grid.take())
        self._submit(grid.take())
        self.reached_end = True

    def _submit(self, frame: Frame | None) -> None:
        if frame is not None:
            self._queue.put(self._pool.submit(self._look, frame))


class _Lag:
    """How far the reading is behind the wall clock, against its best so far."""

    def __init__(self, max_lag_s: float | None) -> None:
        self._max_lag_s = math.inf if max_lag_s is None else max_lag_s
        self._least_s = math.inf

    def too_long(self, time_s: float) -> bool:
        lag_s = time.monotonic() - time_s
        self._least_s = min(self._least_s, lag_s)
        return lag_s - self._least_s > self._max_lag_s
