"""Cameras: their health, what is drawn on them, and which streams are read."""

from collections.abc import Sequence
from typing import Any

from pydantic import ConfigDict, Field, ValidationError

from roadsight.api.counting import summary_of
from roadsight.api.server import replies
from roadsight.api.server.asking import Text
from roadsight.api.server.backend import Backend
from roadsight.api.server.feeds import Feed, check_source
from roadsight.api.server.guard import Caller
from roadsight.api.server.refusals import RefusedError, not_found
from roadsight.api.server.routing import TheBackend, TheCaller, router
from roadsight.errors import UsageError
from roadsight.files import explain
from roadsight.passages import Passage, Recording, by_camera
from roadsight.pipeline.recount import as_stored, recount
from roadsight.pipeline.site import Camera, Site
from roadsight.report.summary import MOST_PATHS, outline
from roadsight.store import Filters, paging
from roadsight.traffic.drawing import Drawing
from roadsight.traffic.proposal import proposed
from roadsight.video.live import redacted

counts, viewer, admin = routers = (
    router("counts", "Cameras"),
    router("viewer", "Cameras"),
    router("admin", "Cameras"),
)

MOST_GATES = 100
_MOST_GAPS = 50
_PATHS_FOR_A_PROPOSAL = 3000


class NewCamera(Camera):
    """One of site.yaml's `cameras`."""

    model_config = ConfigDict(defer_build=False)  # FastAPI builds its bodies at once.


class NewDrawing(Drawing):
    """As in site.yaml. What is not given is taken off."""

    model_config = NewCamera.model_config


class Path(replies.Reply):
    vehicle_class: str
    points: list[int] = Field(description="x, y, x, y in thousandths of the picture.")


class Paths(replies.Reply):
    paths: list[Path]


@counts.get("/cameras", response_model=replies.Cameras)
def list_cameras(backend: TheBackend, caller: TheCaller) -> dict[str, Any]:
    """Those in the store, and those that are being read."""
    stored, warnings = by_camera(backend.store.recordings()), []
    try:
        feeds = backend.feeds.listed()
    except RefusedError as error:
        feeds, warnings = {}, [f"Which cameras are live is not known: {error}"]
    cameras = [
        _shown(caller, name, stored.get(name, []), feeds.get(name))
        for name in sorted(stored.keys() | feeds.keys())
    ]
    return {"cameras": cameras, "warnings": warnings}


@admin.post("/cameras", status_code=201, response_model=replies.Camera)
def add_camera(
    backend: TheBackend, caller: TheCaller, asked: NewCamera
) -> dict[str, Any]:
    """Starts reading a stream, given as in site.yaml. Its source is an address, never a
    file. With the id of a known camera, it keeps the drawing, time zone, `ignore` and
    `keep` that are not given."""
    check_source(asked.source)
    _check_size(asked)
    # One that has never connected has limits that the store has not heard of.
    known = backend.feeds.described(asked.id)
    if backend.store.recordings(asked.id):
        # The store's drawing is the one that was last counted by.
        known = {key: known[key] for key in known.keys() - Drawing.model_fields}
    try:
        given = asked.model_dump(by_alias=True, exclude_unset=True)
        camera = as_stored(Camera.model_validate(known | given), backend.store)
        [camera] = Site(cameras=[camera]).cameras
    except ValidationError as error:
        raise UsageError(explain(error)) from None
    backend.feeds.put(camera)
    details = {"camera": camera.id, "source": redacted(camera.source)}
    backend.guard.record(caller, "add camera", details)
    return _one(backend, caller, camera.id)


@viewer.get("/cameras/{id:path}/paths", response_model=Paths)
def get_paths(backend: TheBackend, caller: TheCaller, id: Text) -> dict[str, Any]:
    """Where its latest vehicles drove, to draw lines across."""
    _known(backend, id)
    return {
        "paths": [
            {"vehicle_class": each.vehicle_class, "points": outline(each)}
            for each in _latest_moving(backend, id, MOST_PATHS)
        ]
    }


@admin.put("/cameras/{id:path}/drawing", response_model=replies.Camera)
def redraw_camera(
    backend: TheBackend, caller: TheCaller, id: Text, drawing: NewDrawing
) -> dict[str, Any]:
    """Replaces its lines, zones, movements, ground points and location, and counts all
    its stored vehicles again by them."""
    _check_size(drawing)
    recordings = _known(backend, id)
    backend.feeds.redraw(id, drawing)
    if recordings:
        recount(backend.store, id, drawing, recordings[-1].zone)
        backend.on_change()
    backend.guard.record(caller, "redraw", {"camera": id} | drawing.drawn())
    return _one(backend, caller, id)


@admin.post("/cameras/{id:path}/proposal", response_model=Drawing)
def propose_movements(backend: TheBackend, id: Text, drawing: NewDrawing) -> Drawing:
    """This drawing, with the movements that the latest vehicles made between its lines
    and zones; with fewer than two of those, it finds zones too. Nothing is saved."""
    _check_size(drawing)
    _known(backend, id)
    with backend.files.taken():
        latest = _latest_moving(backend, id, _PATHS_FOR_A_PROPOSAL)
        return (
            proposed(drawing, [each.path for each in latest])[0] if latest else drawing
        )


@admin.delete("/cameras/{id:path}", status_code=204)
def remove_camera(backend: TheBackend, caller: TheCaller, id: Text) -> None:
    """Stops reading it. What is stored of it stays."""
    if id not in backend.feeds.listed():
        raise not_found("stream of a camera", id)
    backend.feeds.remove(id)
    backend.guard.record(caller, "remove camera", {"camera": id})


def _check_size(drawing: Drawing) -> None:
    if len(drawing.gates) > MOST_GATES:
        raise UsageError(f"a camera takes {MOST_GATES} lines and zones at most")


def _known(backend: Backend, camera: str) -> list[Recording]:
    recordings = backend.store.recordings(camera)
    if not recordings and camera not in backend.feeds.listed():
        raise not_found("camera", camera)
    return recordings


def _latest_moving(backend: Backend, camera: str, count: int) -> list[Passage]:
    with backend.store.database.transaction() as sql:
        found, _ = paging.page(sql, Filters(cameras=[camera]), None, count, True)
    return [each for each in found if each.moved and len(each.path)]


def _one(backend: Backend, caller: Caller, name: str) -> dict[str, Any]:
    feed = backend.feeds.listed().get(name)
    return _shown(caller, name, backend.store.recordings(name), feed)


def _shown(
    caller: Caller, name: str, recordings: Sequence[Recording], feed: Feed | None
) -> dict[str, Any]:
    summary = summary_of(name, list(recordings))
    del summary["camera"]
    settings = feed.settings if feed else {}
    given = {key: settings[key] for key in settings.keys() & Drawing.model_fields}
    sizes = [each.size for each in recordings if each.size != (0, 0)]
    stills = [each.still for each in recordings if each.still]
    limits = recordings[-1].settings.get("camera", {}) if recordings else {}
    limits = settings if feed else limits
    is_admin = caller.key.may("admin")
    return summary | {
        "id": name,
        "state": feed.state if feed else "recorded",
        "problem": feed.problem if feed and is_admin else None,
        "source": settings.get("source") if is_admin else None,
        "timezone": recordings[-1].timezone if recordings else settings.get("timezone"),
        "keep": limits.get("keep", "pictures"),
        "size": sizes[-1] if sizes else None,
        "still": stills[-1] if stills and caller.key.may("viewer") else None,
        "gaps": summary["gaps"][-_MOST_GAPS:],
        "drawing": recordings[-1].drawing if recordings else given,
    }
