"""What a live camera costs, and how many this machine holds, with all of the cluster
and the cameras' own server on it.

From the project's folder:
    python -m benchmarks.capacity costs VIDEO [--triton]   for each camera and passage
    python -m benchmarks.capacity hold VIDEO               adds cameras until it lags
"""

import argparse
import os
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import av
from roadsight_services.common.settings import SERVICE_NAMES

from benchmarks.cluster import LINE, cpu_s, new_city
from deploy.local.cameras import publishing, rtsp_server
from roadsight import Site
from tests.cluster.city import PASSWORD, metric, wait_for

TOPICS = "packets", "detections", "tracks", "described", "finished", "passages"
HELD_DELAY_S = 2.0
_SETTLE_S = 3
_ROWS_BYTES = """
SELECT sum(pg_column_size(p.*) + pg_column_size(d.*) + (
    SELECT coalesce(sum(pg_column_size(v.*)), 0) FROM roadsight.descriptors v
    WHERE v.passage = p.key
)) / count(*), count(*)
FROM roadsight.passages p JOIN roadsight.details d ON d.passage = p.key
"""


class Load:
    """Cameras that all show the same video."""

    def __init__(self, stack, city, servers, video):
        self.city, self.servers, self.cameras = city, servers, 0
        city.variables["ROADSIGHT_KAFKA_PARTITIONS"] = "6"
        rtsp = stack.enter_context(rtsp_server(city.folder, PASSWORD))
        self._programs = city.start().replicas | servers | {"cameras": rtsp}
        stack.enter_context(publishing(video, rtsp.port))
        self._source = f"rtsp://viewer:{PASSWORD}@{rtsp.address}/cam"
        with av.open(video) as container:
            self._fps = float(container.streams.video[0].average_rate)

    def set(self, count):
        for number in range(self.cameras, count):
            camera = {"id": f"camera{number}", "source": self._source, "lines": [LINE]}
            self.city.put(camera)
        self.cameras = count
        wait_for(
            lambda: (
                {each.state for each in self.city.cameras().values()} <= {"relaying"}
            )
        )
        time.sleep(_SETTLE_S)

    def watch(self, seconds):
        """By how much each total rose in a second."""
        before, began = self._totals(), time.monotonic()
        time.sleep(seconds)
        after, took_s = self._totals(), time.monotonic() - began
        return Counter({name: (after[name] - before[name]) / took_s for name in after})

    def cores(self, rates):
        return sum(rates[name] for name in self._programs)

    def delay_s(self):
        detection = self.city.replicas["detection"]
        return max(
            metric(detection, "roadsight_delay_seconds", camera=f"camera{number}")
            for number in range(self.cameras)
        )

    def _totals(self):
        replicas = self.city.replicas
        totals = {name: cpu_s(each) for name, each in self._programs.items()}
        for topic, sender in zip(TOPICS, SERVICE_NAMES[1:], strict=True):
            sent = metric(replicas[sender], "roadsight_sent_bytes_total", topic=topic)
            totals[f"bytes of {topic}"] = sent
        frames = metric(replicas["ingest"], "roadsight_relayed_frames_total")
        return totals | {
            "footage_s": frames / self._fps,
            "frames": metric(replicas["detection"], "roadsight_frames_total"),
            "passages": metric(replicas["reid"], "roadsight_passages_total"),
        }


def costs(load, seconds):
    """CPU time, less that of an idle cluster, so a busy machine changes it little."""
    idle = load.watch(seconds / 4)
    load.set(2)
    rates = load.watch(seconds)
    # What lags behind ingest has cost nothing yet.
    relayed, footage = rates["footage_s"], rates["frames"] / Site().detect_hz
    for name in ("ingest", "bytes of packets"):
        rates[name] = idle[name] + (rates[name] - idle[name]) * footage / relayed
    print(
        f"a camera: {footage / relayed:.0%} of its footage analysed, "
        f"{3600 * rates['passages'] / footage:.0f} passages an hour; "
        f"delay {load.delay_s():.1f} s"
    )
    for name in (*load.city.replicas, *load.servers):
        replica = load.city.replicas.get(name)
        memory = replica and metric(replica, "process_resident_memory_bytes")
        print(
            f"{name:11}{(rates[name] - idle[name]) / footage:7.4f} cores a camera, "
            f"{idle[name]:.3f} idle" + (f", {memory / 1e6:.0f} MB" if memory else "")
        )
    for topic in TOPICS:
        print(f"{topic:11}{rates[f'bytes of {topic}'] / footage / 1e3:7.1f} kB/s")
    [(row_bytes, count)] = load.servers["Postgres"].run(_ROWS_BYTES)
    pictures = (load.city.folder / "pictures").rglob("*-*.jpg")
    picture_bytes = sum(each.stat().st_size for each in pictures) / count
    print(f"a passage: {row_bytes:.0f} B of rows, {picture_bytes:.0f} B of pictures")


def hold(load, seconds):
    """Each step aims at 90% of the cores, or adds one camera."""
    count, held = 4, 0
    for _ in range(4):
        load.set(count)
        rates, delay_s = load.watch(seconds), load.delay_s()
        cores, relayed = load.cores(rates), rates["footage_s"] / count
        print(
            f"{count} cameras: {cores:.2f} cores, delay {delay_s:.1f} s, "
            f"{relayed:.0%} of their frames relayed"
        )
        if delay_s > HELD_DELAY_S or relayed < 0.95:
            break
        held = count
        count = max(count + 1, int(0.9 * count * os.process_cpu_count() / cores))
    print(f"held, with a delay under {HELD_DELAY_S:g} s: {held} cameras")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["costs", "hold"])
    parser.add_argument("video", type=Path)
    parser.add_argument("--triton", action="store_true")
    parser.add_argument("--seconds", type=float, help="Of each measurement.")
    options = parser.parse_args()
    step, usual_s = {"costs": (costs, 40), "hold": (hold, 15)}[options.step]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        city, servers = new_city(stack, folder, options.triton)
        step(Load(stack, city, servers, options.video), options.seconds or usual_s)


if __name__ == "__main__":
    main()
