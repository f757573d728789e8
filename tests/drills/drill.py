"""One run of the footage through a cluster, to be broken midway and then compared."""

import itertools
import signal
import time
from contextlib import contextmanager
from dataclasses import replace

from kafka.partitioner.default import murmur2

from roadsight import open_store
from tests.cluster.city import wait_for
from tests.cluster.comparing import contents

FOOTAGE_S = 30
CAUGHT_UP_WITHIN_S = 30
PARTITIONS = 2
PATIENCE_S = 600
_MIDWAY_S = 5
_NUMBERS = itertools.count()


class Drill:
    """Its cameras have new names, one for each partition."""

    def __init__(self, city, cameras):
        self.city = city
        self._cameras = [
            camera | {"id": _name_on(partition)}
            for partition, camera in enumerate(cameras)
        ]
        self._names = [camera["id"] for camera in self._cameras]
        self._mended_at = None

    def begin(self):
        """Returns with vehicles stored, others in view, and most still to come."""
        for camera in self._cameras:
            self.city.put(camera)
        self._wait_until_stored_to(_MIDWAY_S, any)
        assert min(self._stored_s()) < FOOTAGE_S - 5, "too late for a fault to matter"
        return self

    def wait_until_all_move_on(self):
        stored_s = max(self._stored_s())
        self._wait_until_stored_to(min(stored_s + 10, FOOTAGE_S), all)

    def mended(self):
        """Whatever was stopped has just been launched again."""
        self._mended_at = time.monotonic()

    def finish(self):
        """What was stored, and the seconds from the mending to the end of that."""
        self.city.wait_until_stored(*self._names, timeout_s=PATIENCE_S)
        seconds = self._mended_at and time.monotonic() - self._mended_at
        stored = [_unnamed(*contents(self.city.store, each)) for each in self._names]
        for name in self._names:
            self.city.remove(name)
        return stored, seconds

    def _stored_s(self):
        with open_store(self.city.store) as store:
            return [_duration_s(store, name) for name in self._names]

    def _wait_until_stored_to(self, time_s, of_them):
        with open_store(self.city.store) as store:
            wait_for(
                lambda: of_them(
                    _duration_s(store, name) >= time_s for name in self._names
                ),
                PATIENCE_S,
            )


@contextmanager
def paused(program):
    program.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        program.process.send_signal(signal.SIGCONT)


def _name_on(partition):
    names = (f"camera-{number}" for number in _NUMBERS)
    return next(
        each
        for each in names
        if (murmur2(each.encode()) & 0x7FFFFFFF) % PARTITIONS == partition
    )


def _duration_s(store, camera):
    return sum(each.duration_s for each in store.recordings(camera))


def _unnamed(recordings, passages):
    """Ids derive from the camera's name, which differs from drill to drill."""
    return (
        [(each.coverage, each.still, each.complete) for each in recordings],
        [
            (replace(passage, id="", camera="", recording=""), path)
            for passage, path in sorted(passages, key=lambda each: each[1])
        ],
    )
