"""`roadsight-service`, with files read at five times their own pace at most. On a fast
machine they would otherwise be over before the fault."""

import time

from roadsight_services.cli import main
from roadsight_services.detection.lane import DetectionLane

_CHUNK_S = 0.2
_take = DetectionLane.take


def _take_slowly(lane, value, offset):
    due_at = time.monotonic() + _CHUNK_S
    yield from _take(lane, value, offset)
    time.sleep(max(0, due_at - time.monotonic()))


DetectionLane.take = _take_slowly
main()
