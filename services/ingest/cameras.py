"""Answers the calls that add, change, remove and list cameras."""

import re

from pydantic import ValidationError

from roadsight.errors import UsageError
from roadsight.files import explain
from roadsight.pipeline.recount import recount
from roadsight.pipeline.site import Camera, Site
from roadsight.video.live import Stream, is_address, redacted

from ..common.calls import NotFoundError
from ..v1 import ingest_pb2 as api
from .leases import Leases, Status
from .sending import Depot

_OWN_VARIABLE = re.compile(r"\$\{((?:ROADSIGHT_|AWS_|PG|HF_)\w*)\}")
"""Those that hold the service's own passwords."""


class Cameras:
    def __init__(self, depot: Depot, leases: Leases) -> None:
        self._depot = depot
        self._leases = leases

    def put(self, camera: Camera) -> None:
        """Its stored passages are counted again if its drawing has changed."""
        if own := _OWN_VARIABLE.search(camera.source):
            raise UsageError(f"{camera.id}: a source may not use {own[1]}")
        if is_address(camera.source):
            Stream(camera.source)
        self._depot.registry.put(camera)
        recount(self._depot.store, camera.id, camera, self._depot.site.zone_of(camera))

    def put_camera(self, request: api.PutCameraRequest) -> api.PutCameraResponse:
        try:
            camera = Camera.model_validate_json(request.settings)
            Site(timezone=self._depot.site.timezone, cameras=[camera])
        except ValidationError as error:
            # What cannot be parsed may hold a password anywhere.
            unparsed = error.errors()[0]["type"] in ("json_invalid", "model_type")
            raise UsageError(
                "the settings are no JSON object" if unparsed else explain(error)
            ) from None
        self.put(camera)
        return api.PutCameraResponse(camera=self._statuses([camera])[0])

    def remove_camera(
        self, request: api.RemoveCameraRequest
    ) -> api.RemoveCameraResponse:
        if not self._depot.registry.remove(request.id):
            raise NotFoundError(f"no camera {request.id[:255]!r}")
        return api.RemoveCameraResponse()

    def list_cameras(self, _: api.ListCamerasRequest) -> api.ListCamerasResponse:
        entries = self._depot.registry.entries()
        cameras = [
            Camera.model_validate_json(each.settings)
            for each in entries
            if each.settings
        ]
        return api.ListCamerasResponse(cameras=self._statuses(cameras))

    def _statuses(self, cameras: list[Camera]) -> list[api.CameraStatus]:
        holders = self._leases.holders([camera.id for camera in cameras])
        return [
            api.CameraStatus(
                id=camera.id,
                settings=_shown(camera).model_dump_json(
                    by_alias=True, exclude_defaults=True
                ),
                state=status.state,
                problem=status.problem,
                replica=replica,
            )
            for camera in cameras
            for replica, status in [holders.get(camera.id, ("", Status()))]
        ]


def _shown(camera: Camera) -> Camera:
    source = camera.source
    return camera.model_copy(
        update={"source": redacted(source) if is_address(source) else source}
    )
