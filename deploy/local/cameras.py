"""Cameras on loopback: an RTSP server, and files that are played to it for ever."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

import av

from .programs import HOST, Program, found, free_ports

_SETTINGS = """
logLevel: warn
rtspAddress: {host}:{port}
rtspTransports: [tcp]
rtmp: false
hls: false
webrtc: false
srt: false
authInternalUsers:
  - {{user: any, permissions: [{{action: publish}}]}}
  - {{user: viewer, pass: {password}, permissions: [{{action: read}}]}}
paths: {{all_others: }}
"""


def rtsp_server(folder: Path, password: str) -> Program:
    """`viewer` may read with this password."""
    [port] = free_ports(1)
    settings = folder / "mediamtx.yml"
    settings.write_text(_SETTINGS.format(host=HOST, port=port, password=password))
    return Program([found("mediamtx"), settings], folder / "rtsp.log", port, cwd=folder)


@contextmanager
def publishing(video: Path, port: int, name: str = "cam") -> Iterator[None]:
    """Sends the file's packets at their own pace, over and over."""
    stop, ready = Event(), Event()
    address = f"rtsp://{HOST}:{port}/{name}"
    thread = Thread(target=_publish, args=(video, address, stop, ready))
    thread.start()
    try:
        if not ready.wait(20):
            raise TimeoutError(f"{address} takes no video")
        yield
    finally:
        stop.set()
        thread.join()


def _publish(video: Path, address: str, stop: Event, ready: Event) -> None:
    options = {"rtsp_transport": "tcp"}
    with (
        av.open(video) as source,
        av.open(address, "w", format="rtsp", options=options) as sink,
    ):
        stream = sink.add_stream_from_template(source.streams.video[0])
        length, offset, began = source.streams.video[0].duration, 0, time.monotonic()
        while True:
            for packet in filter(lambda each: each.size, source.demux(video=0)):
                packet.pts, packet.dts = packet.pts + offset, packet.dts + offset
                due = began + float(packet.dts * packet.time_base)
                if stop.wait(due - time.monotonic()):
                    return
                packet.stream = stream
                sink.mux(packet)
                ready.set()
            source.seek(0)
            offset += length
