"""RTSP, HLS and other streams: each connection is a recording."""

import hashlib
import logging
import re
from collections.abc import Generator, Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain, dropwhile, tee
from threading import Event

import av
from av.container import InputContainer

from roadsight.errors import InputError
from roadsight.passages import Part
from roadsight.video.clock import Clock, Timer
from roadsight.video.decoding import played
from roadsight.video.footage import Loss
from roadsight.video.frame import Frame
from roadsight.video.packets import Closing, Coded, Demuxer, Packet

log = logging.getLogger(__name__)

SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "http", "https", "srt")
READ_TIMEOUT_S = 4.0
"""A stalled RTSP read raises after twice this."""
HLS_READ_TIMEOUT_S = 20.0
"""HLS is silent between segments, which last up to 10 s."""
MAX_LAG_S, HLS_MAX_LAG_S = 1.5, 15.0
OPEN_TIMEOUT_S = 15.0
_OFFERED_AGAIN_S = 120.0
FIRST_ATTEMPTS = 4
FIRST_WAIT_S, LONGEST_WAIT_S = 0.5, 30.0
_SECRET_IN_PATH = re.compile(
    r"(?:user(?:name)?|pass[a-z]*|pwd|token|key|auth)=.*?(?:[_&;](?=[a-z]+=)|(?=/)|$)",
    re.IGNORECASE,
)
_OPTIONS = {
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    "live_start_index": "-1",
    "correct_ts_overflow": "0",
    # The first frame is dated when it is read, so it must not wait behind a long probe.
    "fpsprobesize": "0",
    "analyzeduration": "500000",
}


def is_address(source: str) -> bool:
    return "://" in source


def redacted(address: str) -> str:
    """Without the login, the query, or a login that is written into the path."""
    scheme, _, rest = address.partition("://")
    login, _, place = rest.rpartition("@")
    # An @ after a ? may end a login or be part of a query, so neither side is safe.
    place = "camera" if "?" in login else place.partition("?")[0]
    return f"{scheme}://{_SECRET_IN_PATH.sub('', place)}"


class Connection:
    """Begins at a keyframe, and can be read once."""

    def __init__(self, demuxer: Demuxer, after: float | None) -> None:
        """Packets stamped up to `after` were read before, and are left out."""
        self._demuxer = demuxer
        self._opening = demuxer.opening(from_first_frame=True)
        self._name, stamp = self._opening.showing.name, self._opening.showing.stamp

        def is_early(packet: Packet) -> bool:
            if after is None or (shown := stamp(packet.pts)) is None:
                return not packet.is_keyframe
            return not packet.is_keyframe or 0 <= after - shown < _OFFERED_AGAIN_S

        packets = dropwhile(is_early, demuxer.packets())
        if (first := next(packets, None)) is None:
            silent = Loss(f"{self._name}: sent no picture")
            raise InputError((demuxer.failure or silent).message)
        self._packets: Iterator[Packet] = chain([first], packets)
        self.clock = Clock()
        """Of the packets read so far: close to that of the frames."""
        self.start: datetime | None = None
        self.parts: tuple[Part, ...] = ()
        self.duration_s: float | None = None
        self.max_lag_s: float | None = None

    def coded(self) -> Iterator[Coded]:
        timer: Timer[Packet] = Timer(self.clock)
        stamp = self._opening.showing.stamp
        yield self._opening
        for packet in self._packets:
            ticks = packet.pts if packet.dts is None else packet.dts
            yield from (each for _, each in timer.push(stamp(ticks), packet))
        yield from (each for _, each in timer.flush())
        yield Closing(self._name, self._demuxer.failure)

    def frames(self, rate_hz: float | None = None) -> Iterator[Frame | Loss]:
        return played(self.coded(), rate_hz)

    def as_file(self, duration: int, start: datetime | None) -> None:
        """A finished video is known by its name, length and first picture: its query
        may be a signature that changes."""
        self._packets, ahead = tee(self._packets)
        first = next(played(chain([self._opening], ahead, [Closing(self._name)])))
        if isinstance(first, Loss):
            raise InputError(first.message)
        self._opening.context.flush_buffers()
        known_by = f"{self._name} {duration}".encode()
        known_by += first.thumbnail((64, 64)).tobytes()
        digest = hashlib.sha256(known_by).hexdigest()[:32]
        self.start, self.duration_s = start, duration / av.time_base
        self.parts = (Part(self._name, 0, digest, digest),)


class Stream:
    def __init__(self, address: str, name: str | None = None) -> None:
        """`name` stands for it in every message."""
        self.name = redacted(name or address)
        scheme, _, place = address.partition("://")
        self._scheme = scheme.lower()
        self._address = f"{self._scheme}://{place}"
        if self._scheme not in SCHEMES:
            raise InputError(f"{self.name}: the scheme is none of {', '.join(SCHEMES)}")
        self._hls = ".m3u8" in address.lower()
        self.problem = f"{self.name}: no answer"
        """Why it is not connected."""

    def connections(
        self, stop: Event, connected: Event, start: datetime | None = None
    ) -> Generator[Connection]:
        """Reconnects, with back-off, until `stop`. A finished video on a web server is
        read once, and dated by `start`.

        `connected` is shared by a run's streams. While none has ever answered, a few
        failures mean a wrong address or network, and raise.
        """
        failures, last_stamp = 0, None
        max_lag_s = HLS_MAX_LAG_S if self._hls else MAX_LAG_S
        free_from = datetime.min.replace(tzinfo=UTC)
        while not stop.is_set():
            try:
                with self._open() as container:
                    connection = Connection(Demuxer(container, self.name), last_stamp)
                    if container.duration and self._scheme.startswith("http"):
                        connection.as_file(container.duration, start)
                    connected.set()
                    if connection.parts:
                        yield connection
                        return
                    connection.start = began = max(datetime.now(UTC), free_from)
                    connection.max_lag_s = max_lag_s
                    yield connection
                    clock = connection.clock
                    free_from = began + timedelta(seconds=clock.next_s)
                    # A playlist offers its last segment again.
                    last_stamp = clock.last_stamp if self._hls else None
                    failures = 0 if clock.next_s > 5 else failures
                self.problem = f"{self.name}: the stream ended"
            except InputError as error:
                if failures + 1 >= FIRST_ATTEMPTS and not connected.is_set():
                    raise
                self.problem = str(error)
            wait_s = min(FIRST_WAIT_S * 2 ** min(failures, 10), LONGEST_WAIT_S)
            failures += 1
            if connected.is_set() and not stop.is_set():
                log.warning("%s; trying again in %g s", self.problem, wait_s)
            stop.wait(wait_s)

    def _open(self) -> InputContainer:
        read_s = HLS_READ_TIMEOUT_S if self._hls else READ_TIMEOUT_S
        try:
            return av.open(
                self._address,
                options=_OPTIONS,
                timeout=(OPEN_TIMEOUT_S, read_s),
            )
        except av.FFmpegError as error:
            reason = "no answer" if isinstance(error, av.ExitError) else error.strerror
            # The error's own text holds the whole address, password included.
            raise InputError(f"{self.name}: {reason}") from None
