"""Processor time of the whole job over that of decoding: costs.py [VIDEO...]

An empty road is made of each video too: its median picture, with a sensor's noise,
encoded at the video's own bit rate. Start-up is left out.
"""

import argparse
import tempfile
import time
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
from speed import looped

import roadsight

DURATION_S, EMPTY_S = 30, 3


def decoding_s(video):
    with av.open(video) as container:
        stream = container.streams.video[0]
        stream.cctx.thread_count = 1
        began = time.process_time()
        for _ in container.decode(stream):
            pass
        return time.process_time() - began


def emptied(video, target):
    with av.open(video) as reader, av.open(target, "w") as writer:
        given = reader.streams.video[0]
        frames = islice(reader.decode(given), 0, 300, 20)
        planes = [each.to_ndarray(format="yuv420p") for each in frames]
        road = np.median(planes, axis=0).astype(np.uint8)
        fps = round(float(given.average_rate))
        options = {"preset": "veryfast", "bf": "0", "g": str(EMPTY_S * fps)}
        stream = writer.add_stream("libx264", rate=fps, options=options)
        stream.cctx.width, stream.cctx.height = given.cctx.width, given.cctx.height
        stream.cctx.bit_rate = given.cctx.bit_rate
        noise = np.zeros(road.shape, np.int8)
        for _ in range(EMPTY_S * fps):
            noisy = cv2.add(road, cv2.randn(noise, 0, 2), dtype=cv2.CV_8U)
            writer.mux(stream.encode(av.VideoFrame.from_ndarray(noisy, "yuv420p")))
        writer.mux(stream.encode(None))
    return target


def report(name, source, folder):
    video = folder / f"{name}.mp4"
    looped(source, video, DURATION_S)
    decoded_s, began = decoding_s(video), time.process_time()
    [camera] = roadsight.analyze(video, out=folder / name).cameras
    job_s = time.process_time() - began
    print(
        f"{name}: {1000 * job_s / camera.frames:.2f} ms a frame, "
        f"{job_s / decoded_s:.2f} times decoding; {camera.passages} passages",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path, help="MP4s of fixed cameras")
    videos = parser.parse_args().videos
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        looped(videos[0], folder / "start.mp4", 5)
        roadsight.analyze(folder / "start.mp4", out=folder / "start")
        for video in videos:
            report(video.stem, video, folder)
            empty = emptied(video, folder / "empty.mp4")
            report(f"{video.stem}-empty", empty, folder)
