"""Times the whole job, from decoding to the report: ours.py VIDEO FOLDER"""

import json
import sys
import time

began = time.perf_counter()
video, folder = sys.argv[1:]

import av  # noqa: E402
import numpy as np  # noqa: E402

import roadsight  # noqa: E402

analyze = roadsight.analyze
with av.open(video) as container:
    shape = (
        container.streams.video[0].cctx.height,
        container.streams.video[0].cctx.width,
        3,
    )
# The peer's clock starts after its first frame, with its model compiled.
from roadsight.detection.detector import ModelSettings  # noqa: E402
from roadsight.pipeline.models import load_models  # noqa: E402
from roadsight.video.frame import StillFrame  # noqa: E402

load_models(ModelSettings()).detector(StillFrame(np.zeros(shape, np.uint8)), 0.5)
ready = time.perf_counter()
[camera] = analyze(video, out=folder).cameras
rate = camera.frames / (time.perf_counter() - ready)
print(
    json.dumps({"startup_s": ready - began, "rate": rate, "passages": camera.passages})
)
