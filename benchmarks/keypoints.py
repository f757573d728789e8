"""Times `keypoints predict` on a video, from decoding to the written tables.

    python benchmarks/keypoints.py MODEL VIDEO

MODEL is what `keypoints train` wrote. The first run is left out: it compiles the net.
"""

import sys
import tempfile
import time

from roadsight.api.keypoints import predict_keypoints
from roadsight.keypoints.labels import read_poses


def main(model: str, video: str) -> None:
    with tempfile.TemporaryDirectory() as out:
        frames = len(read_poses(predict_keypoints(model, video, out).files[0]).names)
        began, began_cpu = time.perf_counter(), time.process_time()
        predict_keypoints(model, video, out)
        wall_s, cpu_s = time.perf_counter() - began, time.process_time() - began_cpu
    print(
        f"{frames} frames: {frames / wall_s:.0f} frames/s, "
        f"{1000 * cpu_s / frames:.1f} core-ms a frame"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
