"""`status` and `cameras`: clients of the services, from inside the cluster."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from roadsight.cli.terminal import Json, print_rows, say
from roadsight.errors import RoadsightError, UsageError

if TYPE_CHECKING:
    from ..v1.ingest_pb2_grpc import IngestServiceStub

app = typer.Typer(help="Add, change, remove and list cameras.", no_args_is_help=True)
_TIMEOUT_S = 120


@contextmanager
def _ingest() -> Iterator[IngestServiceStub]:
    import grpc

    from ..common.settings import read_settings
    from ..v1.ingest_pb2_grpc import IngestServiceStub

    address = read_settings().ingest_address
    try:
        with grpc.insecure_channel(address) as channel:
            yield IngestServiceStub(channel)
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.INVALID_ARGUMENT:
            raise UsageError(error.details()) from None
        raise RoadsightError(f"ingest at {address}: {error.details()}") from None


def status(as_json: Json = False) -> None:
    """Say whether each service is ready. The exit status is 1 if one is not."""
    from ..common.health import state_at
    from ..common.settings import SERVICE_NAMES, read_settings

    settings = read_settings()
    rows = [
        {"service": name, "address": address, "state": state_at(address)}
        for name in SERVICE_NAMES
        for address in [settings.address_of(name)]
    ]
    print_rows(rows, as_json)
    if any(row["state"] != "ready" for row in rows):
        raise typer.Exit(1)


@app.command("list")
def list_cameras(as_json: Json = False) -> None:
    """List the cameras, with what each is doing."""
    from ..v1.ingest_pb2 import ListCamerasRequest

    with _ingest() as ingest:
        reply = ingest.ListCameras(ListCamerasRequest(), timeout=_TIMEOUT_S)
    rows = (
        {
            "camera": each.id,
            "state": each.state,
            "replica": each.replica or None,
            "source": json.loads(each.settings)["source"],
            "problem": each.problem or None,
        }
        for each in reply.cameras
    )
    print_rows(rows, as_json)


@app.command()
def put(
    site_file: Annotated[Path, typer.Argument(metavar="SITE.YAML")],
) -> None:
    """Add or change the cameras of a site's file; its other settings are not read."""
    from roadsight.pipeline.site import read_site
    from roadsight.video.live import is_address

    from ..v1.ingest_pb2 import PutCameraRequest

    site = read_site(site_file)
    if not site.cameras:
        raise UsageError(f"{site_file}: it has no cameras")
    with _ingest() as ingest:
        for camera in site.cameras:
            changes = {}
            if not is_address(camera.source) and "${" not in camera.source:
                changes["source"] = camera.located(site_file.absolute().parent)
            if "timezone" in site.model_fields_set:
                changes["timezone"] = site.zone_of(camera).key
            settings = camera.model_copy(update=changes).model_dump_json(by_alias=True)
            request = PutCameraRequest(settings=settings)
            ingest.PutCamera(request, timeout=_TIMEOUT_S)
            say(f"{camera.id}: put")


@app.command()
def remove(camera_ids: Annotated[list[str], typer.Argument(metavar="ID...")]) -> None:
    """Stop reading cameras. What is stored of them stays."""
    from ..v1.ingest_pb2 import RemoveCameraRequest

    with _ingest() as ingest:
        for camera_id in camera_ids:
            request = RemoveCameraRequest(id=camera_id)
            ingest.RemoveCamera(request, timeout=_TIMEOUT_S)
            say(f"{camera_id}: removed")
