"""The HTTP API's cameras are those of the ingest service."""

import json
from typing import Any

from google.protobuf.message import Message

from roadsight.api.server.feeds import Feed
from roadsight.pipeline.site import Camera
from roadsight.traffic.drawing import Drawing

from ..common.calls import StatusError
from ..v1 import ingest_pb2 as api
from .others import LONGEST_CALL_S, Others
from .statuses import for_http

_LISTING_S = 5.0
"""Every page of the console waits for it."""


class IngestFeeds:
    def __init__(self, others: Others) -> None:
        self._others = others

    def listed(self) -> dict[str, Feed]:
        reply = self._call(api.ListCamerasRequest(), _LISTING_S)
        assert isinstance(reply, api.ListCamerasResponse)
        return {
            each.id: Feed(
                json.loads(each.settings),
                "live" if each.state == "relaying" else each.state,
                each.problem or None,
            )
            for each in reply.cameras
        }

    def described(self, camera_id: str) -> dict[str, Any]:
        feed = self.listed().get(camera_id)
        return feed.settings if feed else {}

    def put(self, camera: Camera) -> None:
        settings = camera.model_dump_json(by_alias=True)
        self._call(api.PutCameraRequest(settings=settings))

    def redraw(self, camera_id: str, drawing: Drawing) -> None:
        if camera_id in self.listed():
            settings = json.dumps({"id": camera_id} | drawing.drawn())
            self._call(api.PutCameraRequest(settings=settings))

    def remove(self, camera_id: str) -> None:
        self._call(api.RemoveCameraRequest(id=camera_id))

    def _call(self, request: Message, timeout_s: float = LONGEST_CALL_S) -> Message:
        try:
            return self._others.call(request, timeout_s)
        except StatusError as error:
            raise for_http(error) from error
