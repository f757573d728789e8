"""`roadsight-service` with the detector of paint, which sleeps for PAINT_DELAY_S."""

import os

from roadsight_services.cli import main

from roadsight.pipeline import models
from tests.footage import PaintDetector

PaintDetector.delay_s = float(os.environ.get("PAINT_DELAY_S", 0))
models.load_detector = lambda *_: PaintDetector()
main()
