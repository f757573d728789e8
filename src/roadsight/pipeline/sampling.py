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

from roadsight.pipeline.looking import Attention, Look, Looker
from roadsight.video.footage import Footage, Loss
from roadsight.video.grid import Grid

IDLE_S = 1.0


@dataclass(frozen=True, slots=True)
class Shed:
    """A frame on the grid was left out, to keep up with a live source."""


@dataclass(frozen=True, slots=True)
class Idle:
    """Nothing has come for a while."""


class Sampler:
    """Looks at the frames that a Grid picks."""

    def __init__(
        self,
        footage: Footage,
        rate_hz: float,
        looker: Looker,
        pool: Executor,
        on_frame: Callable[[float], None],
    ) -> None:
        self._footage = footage
        self._rate_hz = rate_hz
        self._looker = looker
        self._attention = Attention()
        self._pool = pool
        self._on_frame = on_frame
        # Each place holds a decoded frame in memory.
        self._queue: Queue[Future[Look] | Loss | Shed | Exception | None]
        self._queue = Queue(min(cpu_count() or 1, 8) + 2)
        self._abandoned = Event()
        self.reached_end = False

    def results(self, stop: Event) -> Generator[Look | Loss | Shed | Idle]:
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

    def _ordered(self) -> Iterator[Look | Loss | Shed | Idle]:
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
        for item in self._footage.frames(self._rate_hz):
            if stop.is_set() or self._abandoned.is_set():
                return
            if isinstance(item, Loss):
                self._submit(grid, last=True)
                self._queue.put(item)
                continue
            for time_s in (*item.skipped_s, item.time_s):
                self._on_frame(time_s)
            if not grid.is_due(item):
                continue
            if lag.too_long(item.time_s) and self._queue.full():
                shed = True
                continue
            if shed:
                self._queue.put(Shed())
            shed = False
            self._submit(grid)
        self._submit(grid, last=True)
        self.reached_end = True

    def _submit(self, grid: Grid, last: bool = False) -> None:
        if glance := self._looker.glance(grid, self._attention, last):
            self._queue.put(self._pool.submit(self._looker.look, glance))


class _Lag:
    """How far the reading is behind the wall clock, against its best so far."""

    def __init__(self, max_lag_s: float | None) -> None:
        self._max_lag_s = math.inf if max_lag_s is None else max_lag_s
        self._least_s = math.inf

    def too_long(self, time_s: float) -> bool:
        lag_s = time.monotonic() - time_s
        self._least_s = min(self._least_s, lag_s)
        return lag_s - self._least_s > self._max_lag_s
