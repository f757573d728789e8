"""Times Ultralytics, in its own environment: peer.py VIDEO STRIDE FOLDER

YOLO26n is built from its yaml, so its weights are random: the net costs what a trained
one does, but it finds nothing, and ByteTrack's cost is understated.
"""

import json
import os
import sys
import time
from pathlib import Path

began = time.perf_counter()
video, stride, folder = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
os.environ |= {
    "YOLO_OFFLINE": "true",
    "YOLO_AUTOINSTALL": "false",
    "YOLO_CONFIG_DIR": str(folder),
}
os.chdir(folder)
sys.modules["openvino_telemetry"] = None

from ultralytics import YOLO  # noqa: E402

SIZE = (384, 640)
exported = folder / "yolo26n_openvino_model"
if not exported.exists():
    YOLO("yolo26n.yaml").export(format="openvino", imgsz=SIZE)
    sys.exit()
results = YOLO(exported, task="detect").track(
    video,
    stream=True,
    tracker="bytetrack.yaml",
    imgsz=SIZE,
    vid_stride=stride,
    verbose=False,
)
next(results)
ready = time.perf_counter()
frames = stride * sum(1 for _ in results)
print(
    json.dumps(
        {"startup_s": ready - began, "rate": frames / (time.perf_counter() - ready)}
    )
)
