"""Files to take away: tables, a bin's clip, and a vehicle's timeline."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from roadsight.api.arguments import known_names
from roadsight.api.checking import clip
from roadsight.api.counting import seconds_of
from roadsight.api.exporting import Format, export
from roadsight.api.server.asking import Asked, PassageIds, Reason, Text, Texts
from roadsight.api.server.backend import Backend
from roadsight.api.server.refusals import RefusedError, not_found
from roadsight.api.server.routes.counts import Binned, OneBin, check_bin
from roadsight.api.server.routing import TheBackend, TheCaller, router
from roadsight.api.server.timeline import write_timeline
from roadsight.errors import UsageError
from roadsight.report.sheets import TABLES

counts, viewer = routers = router("counts", "Files"), router("viewer", "Files")

AGGREGATES = ("counts", "movements", "speeds", "gaps")
"""The tables that tell of no single vehicle."""
LONGEST_CLIP_S = 900
_CHUNK_BYTES = 1 << 18
_MEDIA_TYPES = {
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
    "mp4": "video/mp4",
    "jpg": "image/jpeg",
}


class Exported(Binned):
    format: Format = "csv"
    table: Texts = Field(
        [],
        description=f"Of {', '.join(TABLES)}. By default counts; a workbook takes "
        f"several, by default {', '.join(AGGREGATES)}. The others need a viewer.",
    )
    reason: Reason = None


class Clipped(OneBin):
    line: Text | None = None
    movement: Text | None = None


class Timeline(Asked):
    passage: PassageIds = Field(min_length=1)
    format: Literal["html", "csv"] = "html"
    reason: Reason = None


def _file(*suffixes: str) -> dict[str, Any]:
    content: dict[str, Any] = {_MEDIA_TYPES[each]: {} for each in suffixes}
    return {"response_class": Response, "responses": {200: {"content": content}}}


@counts.get("/export", **_file("csv", "parquet", "xlsx"))
def export_tables(
    backend: TheBackend, caller: TheCaller, asked: Annotated[Exported, Query()]
) -> Response:
    """As `roadsight export` writes them."""
    workbook = asked.format == "xlsx"
    tables = known_names(asked.table, TABLES, "table")
    tables = tables or list(AGGREGATES if workbook else AGGREGATES[:1])
    if tables[1:] and not workbook:
        raise UsageError(f"a {asked.format} file holds one table; xlsx holds several")
    if (personal := set(tables) - {*AGGREGATES}) and not caller.key.may("viewer"):
        backend.guard.record(caller, "refused", {"asked": f"export {min(personal)}"})
        raise RefusedError(
            HTTPStatus.FORBIDDEN, f"the table {min(personal)} needs the role viewer"
        )
    check_bin(caller, asked.bin)
    backend.guard.record(caller, "export", asked.for_the_log() | {"table": tables})
    return _download(
        backend,
        f"{'counts' if workbook else tables[0]}.{asked.format}",
        lambda path: export(
            backend.location,
            path,
            table=tables,
            camera=asked.camera,
            bin=asked.bin,
            since=asked.since,
            until=asked.until,
        ),
    )


@viewer.get("/counts/clip", **_file("mp4"))
def export_clip(
    backend: TheBackend, caller: TheCaller, asked: Annotated[Clipped, Query()]
) -> Response:
    """One bin as a video, with running counts. Where the server does not have the
    footage, the boxes move over a still."""
    if seconds_of(asked.bin) > LONGEST_CLIP_S:
        raise UsageError(f"a clip shows {LONGEST_CLIP_S // 60} minutes at most")
    backend.guard.record(caller, "clip", asked.for_the_log())
    return _download(
        backend,
        "clip.mp4",
        lambda path: clip(
            backend.location,
            asked.start or 0,
            path,
            camera=asked.camera,
            bin=asked.bin,
            line=asked.line,
            movement=asked.movement,
        ),
    )


@viewer.get("/passages/{id}/evidence", **_file("jpg"))
def export_evidence(backend: TheBackend, caller: TheCaller, id: Text) -> Response:
    """One picture of its bestshots, with their wheels and what each says."""
    if not backend.passage(id).bestshots:
        raise not_found("picture of the passage", id)
    backend.guard.record(caller, "export", {"table": ["evidence"]}, [id])

    def write(path: Path) -> None:
        [written] = export(backend.location, path.parent, passage=id)
        shutil.move(written, path)

    return _download(backend, f"{id}.jpg", write)


@viewer.post("/timeline", **_file("html", "csv"))
def export_timeline(
    backend: TheBackend, caller: TheCaller, asked: Timeline
) -> Response:
    """Passages that were confirmed to be one vehicle, in order of time: as a page that
    holds its pictures and prints, or as a table."""
    passages = [backend.passage(each) for each in dict.fromkeys(asked.passage)]
    details = {"table": ["timeline"], "format": asked.format, "reason": asked.reason}
    backend.guard.record(caller, "export", details, asked.passage)
    return _download(
        backend,
        f"timeline.{asked.format}",
        lambda path: write_timeline(
            path, backend, passages, caller.key.name, asked.reason
        ),
    )


def _download(backend: Backend, name: str, write: Callable[[Path], object]) -> Response:
    """It is sent from a file with no name, which nothing can leave behind."""
    content = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        with backend.files.taken(), tempfile.TemporaryDirectory() as folder:
            write(path := Path(folder, name))
            with path.open("rb") as written:
                shutil.copyfileobj(written, content)
    except BaseException:
        content.close()
        raise

    def chunks() -> Iterator[bytes]:
        with content:
            content.seek(0)
            while chunk := content.read(_CHUNK_BYTES):
                yield chunk

    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(content.seek(0, os.SEEK_END)),
    }
    return StreamingResponse(chunks(), 200, headers, _MEDIA_TYPES[path.suffix[1:]])
