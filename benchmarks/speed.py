"""The whole job on a looped video, beside Ultralytics' detecting and tracking."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import av

from roadsight.simulation import simulate

HERE = Path(__file__).parent.absolute()
DETECT_HZ = 7.5


def looped(source, target, duration_s):
    """Copies the packets, so that they cost what the camera's own do to decode."""
    with av.open(source) as reader, av.open(target, "w") as writer:
        given = reader.streams.video[0]
        stream = writer.add_stream_from_template(given)
        for lap in range(math.ceil(duration_s / (given.duration * given.time_base))):
            reader.seek(0)
            for packet in filter(lambda each: each.size, reader.demux(given)):
                packet.pts += lap * given.duration
                packet.dts += lap * given.duration
                if packet.dts * packet.time_base < duration_s:
                    packet.stream = stream
                    writer.mux(packet)
        return float(given.average_rate), f"{given.cctx.width}x{given.cctx.height}"


def measured(*command):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[1]} failed")
    memory_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return json.loads(printed.splitlines()[-1]) | {"memory_mb": memory_mb}


def compare(source, peer_python, rounds, duration_s, folder):
    video = folder / "looped.mp4"
    fps, size = looped(source, video, duration_s)
    stride = max(1, round(fps / DETECT_HZ))
    peer = [peer_python, HERE / "peer.py", video]
    subprocess.run([*peer, "1", folder], check=True, stdout=sys.stderr)
    runs = {
        "roadsight": [],
        "peer, every frame": [],
        f"peer, one frame in {stride}": [],
    }
    for index in range(rounds):
        ours = [sys.executable, HERE / "ours.py", video, folder / f"store{index}"]
        commands = (ours, [*peer, 1, folder], [*peer, stride, folder])
        for results, command in zip(runs.values(), commands, strict=True):
            results.append(measured(*command))
    looped(source, folder / "long.mp4", 10 * duration_s)
    runs["roadsight, 10x as long"] = [
        measured(sys.executable, HERE / "ours.py", folder / "long.mp4", folder / "long")
    ]
    print(f"{source.name}: {size} at {fps:.4g} frames/s, {os.cpu_count()} cores")
    print(f"{'':24}frames/s (least-most)  ours over it  start-up s  peak MB")
    our_rate = median(each["rate"] for each in runs["roadsight"])
    for name, results in runs.items():
        rates = [each["rate"] for each in results]
        rate = f"{median(rates):.0f} ({min(rates):.0f}-{max(rates):.0f})"
        startup_s = median(each["startup_s"] for each in results)
        memory_mb = max(each["memory_mb"] for each in results)
        ratio = our_rate / median(rates)
        print(f"{name:24}{rate:23}{ratio:<14.2f}{startup_s:<12.1f}{memory_mb:.0f}")
    print("The peer's weights are random, so its tracker's cost is understated.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "video", nargs="?", type=Path, help="an MP4; else a simulated one"
    )
    parser.add_argument("--peer-python", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=60, help="of video")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        source = arguments.video
        if source is None:
            size = {"fps": 30, "width": 1920, "height": 1080}
            made = simulate(Path(scratch), cameras=["junction"], duration_s=15, **size)
            source = made.videos["junction"].rename(Path(scratch, "simulated.mp4"))
        compare(
            source,
            arguments.peer_python.absolute(),
            arguments.rounds,
            arguments.seconds,
            Path(scratch),
        )
