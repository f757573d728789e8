"""RTSP, HLS and other streams: each connection is a recording."""

import hashlib
import logging
import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import chain
from threading import Event

import av
from av.container import InputContainer

from roadsight.errors import InputError
from roadsight.passages import Part
from roadsight.video.clock import Clock
from roadsight.video.decoding import Decoder
from roadsight.video.footage import Loss
from roadsight.video.frame import Frame

log = logging.getLogger(__name__)

SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "http", "https", "srt")
READ_TIMEOUT_S = 4.0
"""A stalled RTSP read raises after twice this."""
HLS_READ_TIMEOUT_S = 20.0
"""HLS is silent between segments, which last up to 10 s."""
MAX_LAG_S, HLS_MAX_LAG_S = 1.5, 15.0
OPEN_TIMEOUT_S = 15.0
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


@dataclass(frozen=True)
class Connection:
    start: datetime | None
    parts: tuple[Part, ...]
    duration_s: float | None
    max_lag_s: float | None
    _items: Iterator[Frame | Loss]

    def frames(self) -> Iterator[Frame | Loss]:
        return self._items


class Stream:
    def __init__(self, address: str) -> None:
        self._address = address
        self.name = redacted(address)
        if self.name.partition("://")[0].lower() not in SCHEMES:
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
                    decoder, clock = Decoder(container, self.name), Clock()
                    items = decoder.frames(
                        clock, from_first_frame=True, after=last_stamp
                    )
                    first = next(items, Loss(f"{self.name}: sent no picture"))
                    if isinstance(first, Loss):
                        raise InputError(first.message)
                    connected.set()
                    items = chain([first], items)
                    if container.duration and self.name.lower().startswith("http"):
                        # Not by its query, which may be a signature that changes.
                        known_by = f"{self.name} {container.duration}".encode()
                        known_by += first.thumbnail((64, 64)).tobytes()
                        digest = hashlib.sha256(known_by).hexdigest()[:32]
                        part = Part(self.name, 0, digest, digest)
                        duration_s = container.duration / av.time_base
                        yield Connection(start, (part,), duration_s, None, items)
                        return
                    began = max(datetime.now(UTC), free_from)
                    yield Connection(began, (), None, max_lag_s, items)
                    free_from = began + timedelta(seconds=clock.next_s)
                    # A playlist offers its last segment again.
                    last_stamp = decoder.last_stamp if self._hls else None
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
