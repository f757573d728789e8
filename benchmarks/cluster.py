"""Measures the cluster on this machine, with real servers and the bundled models.

From the project's folder:
    python -m benchmarks.cluster files VIDEO... [--triton]   beside one process
    python -m benchmarks.cluster ingest VIDEO                live cameras a core
    python -m benchmarks.cluster latency VIDEO [--triton]    until a track is searchable
"""

import argparse
import shutil
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import av
import psutil
from roadsight_services.common.triton_repository import Serving, graphs_of, write_model
from roadsight_services.reid.storing import SEARCHABLE_BUCKETS_S

from deploy.local.cameras import publishing, rtsp_server
from deploy.local.replicas import COMMAND
from deploy.local.servers import Postgres, Triton, Valkey, broker
from roadsight import Site, analyze
from roadsight.detection.detector import ModelSettings
from roadsight.pipeline.models import load_models
from tests.cluster.city import PASSWORD, City, metric, wait_for
from tests.cluster.comparing import contents, paired_share
from tests.footage import stored

LINE = {"name": "across", "points": [[0, 0.6], [1, 0.6]]}


def cpu_s(program):
    process = psutil.Process(program.process.pid)
    family = [process, *process.children(recursive=True)]
    return sum(sum(each.cpu_times()[:4]) for each in family)


def new_city(stack, folder, with_triton):
    """Returns it with its servers by name."""
    servers = {
        "broker": broker(folder),
        "Valkey": Valkey(folder, PASSWORD),
        "Postgres": Postgres(folder, PASSWORD),
    }
    stack.callback(shutil.rmtree, (folder / "postgres").resolve())
    settings = {}
    if with_triton:
        for graph in graphs_of(ModelSettings()):
            write_model(graph, folder / "models", Serving("cpu", "python", 2))
        servers["Triton"] = Triton(folder, folder / "models")
        settings["triton"] = servers["Triton"].address
    for server in servers.values():
        stack.enter_context(server)
    addresses = servers["broker"].address, servers["Valkey"].url
    city = City(folder, *addresses, servers["Postgres"].url(), COMMAND, **settings)
    city.variables["ROADSIGHT_PICTURES"] = str(folder / "pictures")
    return stack.enter_context(city), servers


def live_cameras(stack, city, video, count):
    server = stack.enter_context(rtsp_server(city.folder, PASSWORD))
    stack.enter_context(publishing(video, server.port))
    source = f"rtsp://viewer:{PASSWORD}@{server.address}/cam"
    for number in range(count):
        city.put({"id": f"camera{number}", "source": source, "lines": [LINE]})
    wait_for(lambda: {each.state for each in city.cameras().values()} == {"relaying"})


def files(_, city, servers, options):
    """Neither side's start is counted: its imports, and the reading of its models."""
    cameras = [
        {"id": f"camera{number}", "source": str(video.resolve()), "lines": [LINE]}
        for number, video in enumerate(options.videos)
    ]
    names, alone = [camera["id"] for camera in cameras], city.folder / "alone"
    load_models(ModelSettings())
    began_s = time.process_time()
    analyze(out=alone, config=Site(cameras=cameras))
    alone_s = time.process_time() - began_s

    # As with Kafka. Only the latency needs the shorter wait that suits this broker.
    programs = city.start(ROADSIGHT_KAFKA_FETCH_WAIT_MS="500").replicas | servers
    before_s = {name: cpu_s(each) for name, each in programs.items()}
    began = time.monotonic()
    for camera in cameras:
        city.put(camera)
    city.wait_until_stored(*names, timeout_s=3600)
    used_s = {name: cpu_s(each) - before_s[name] for name, each in programs.items()}
    wall_s = time.monotonic() - began

    expected, found = stored(alone), stored(city.store)
    equal = all(contents(alone, each) == contents(city.store, each) for each in names)
    print(f"passages: {len(expected)} in one process, {len(found)} in the cluster")
    print(f"equal: {equal}; paired: {paired_share(expected, found):.1%}")
    print(
        f"CPU s in {wall_s:.0f} s:",
        ", ".join(f"{name} {each:.1f}" for name, each in used_s.items()),
    )
    services_s = sum(used_s.get(name, 0) for name in (*city.replicas, "Triton"))
    print(
        f"one process {alone_s:.1f} s; services, with Triton if any, "
        f"{services_s / alone_s:.2f} times that; "
        f"with all servers {sum(used_s.values()) / alone_s:.2f}"
    )


def ingest(stack, city, _, options):
    [video] = options.videos
    with av.open(video) as container:
        stream = container.streams.video[0]
        fps, height = float(stream.average_rate), stream.cctx.height
    replica = city.start("ingest").replicas["ingest"]
    live_cameras(stack, city, video, options.cameras or 20)

    def totals():
        names = "roadsight_relayed_frames_total", "roadsight_relayed_bytes_total"
        return cpu_s(replica), *(metric(replica, name) for name in names)

    before = totals()
    time.sleep(options.seconds)
    used_s, frames, size = (
        now - then for now, then in zip(totals(), before, strict=True)
    )
    footage_s = frames / fps
    print(
        f"{footage_s:.0f} s of {height}p at {fps:g} frames/s and "
        f"{8e-6 * size / footage_s:.1f} Mbit/s took {used_s:.2f} s of CPU: "
        f"{footage_s / used_s:.0f} cameras a core"
    )


def latency(stack, city, _, options):
    [video] = options.videos
    reid = city.start().replicas["reid"]
    live_cameras(stack, city, video, options.cameras or 2)
    time.sleep(options.seconds)
    count = metric(reid, "roadsight_searchable_seconds_count")
    print(f"of {count:.0f} tracks, searchable within")
    for bound_s in SEARCHABLE_BUCKETS_S:
        within = metric(
            reid, "roadsight_searchable_seconds_bucket", le=str(float(bound_s))
        )
        print(f"  {bound_s:5g} s: {within / count:.1%}")


def main():
    steps = {each.__name__: each for each in (files, ingest, latency)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=steps)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--triton", action="store_true")
    parser.add_argument("--cameras", type=int)
    parser.add_argument("--seconds", type=float, default=40)
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        steps[options.step](stack, *new_city(stack, folder, options.triton), options)


if __name__ == "__main__":
    main()
