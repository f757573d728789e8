"""Answers the calls that add, change, remove and list cameras."""

import json
import re
from typing import Any

from pydantic import TypeAdapter, ValidationError

from roadsight.errors import UsageError
from roadsight.files import explain
from roadsight.pipeline.recount import recount
from roadsight.pipeline.site import Camera, Site
from roadsight.video.live import Stream, is_address, redacted

from ..common.calls import NotFoundError
from ..v1 import ingest_pb2 as api
from .leases import Leases, Status
from .registry import as_json
from .sending import Depot

_OWN_VARIABLE = re.compile(r"\$\{((?:ROADSIGHT_|AWS_|PG|HF_)\w*)\}")
"""Those that hold the service's own passwords."""
_OBJECT = TypeAdapter(dict[str, Any])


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

    def seed(self, camera: Camera) -> None:
        """One of the site's file. Unless the file has changed it, a restart undoes no
        change or removal that was made since."""
        if not self._depot.registry.is_seeded(camera):
            self.put(camera)
            self._depot.registry.note_seed(camera)

    def put_camera(self, request: api.PutCameraRequest) -> api.PutCameraResponse:
        settings = _parsed(request.settings)
        if "source" not in settings and isinstance(name := settings.get("id"), str):
            if (present := self._depot.registry.settings(name)) is None:
                raise NotFoundError(
                    f"no camera {name[:255]!r}; a new one needs a source"
                )
            settings = _parsed(present) | settings
        try:
            camera = Camera.model_validate(settings)
            Site(timezone=self._depot.site.timezone, cameras=[camera])
        except ValidationError as error:
            raise UsageError(explain(error)) from None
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
                settings=as_json(_shown(camera)),
                state=status.state,
                problem=status.problem,
                replica=replica,
            )
            for camera in cameras
            for replica, status in [holders.get(camera.id, ("", Status()))]
        ]


def _parsed(settings: str) -> dict[str, Any]:
    try:
        parsed = _OBJECT.validate_json(settings)
    except ValidationError:
        # What cannot be parsed may hold a password anywhere.
        raise UsageError("the settings are no JSON object") from None
    if "\\u0000" in json.dumps(parsed):
        raise UsageError("text cannot hold a NUL character")
    return parsed


def _shown(camera: Camera) -> Camera:
    source = camera.source
    return camera.model_copy(
        update={"source": redacted(source) if is_address(source) else source}
    )
