"""The cameras that are being read: by `serve` itself, or by the cluster's ingest."""

from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import ValidationError

from roadsight.errors import UsageError
from roadsight.files import explain
from roadsight.pipeline.site import Camera, Site
from roadsight.traffic.drawing import Drawing
from roadsight.video.live import SCHEMES


@dataclass(frozen=True, slots=True)
class Feed:
    settings: dict[str, Any]
    """As in site.yaml, with no login in the source."""
    state: str
    """`waiting`, `connecting`, `live`, `finished` or `failed`."""
    problem: str | None = None


class Feeds(Protocol):
    def listed(self) -> dict[str, Feed]: ...

    def put(self, camera: Camera) -> None:
        """Adds it, or replaces the one with its id."""

    def redraw(self, camera_id: str, drawing: Drawing) -> None:
        """For what it sees from now on."""

    def remove(self, camera_id: str) -> None:
        """What is stored of it stays."""


def check_remote(camera: Camera) -> None:
    """A caller may not have the server open its own files, or send off its variables."""
    scheme, mark, place = camera.source.partition("://")
    if not (mark and place and scheme.lower() in SCHEMES):
        raise UsageError(
            "a camera that is added here cannot be a file; its source begins with "
            + ", ".join(f"{each}://" for each in SCHEMES)
        )
    if "${" in camera.source:
        raise UsageError("a camera that is added here cannot use a ${VARIABLE}")
    if not camera.source.isprintable():
        raise UsageError("a source cannot hold control characters")
    try:
        Site(cameras=[camera])
    except ValidationError as error:
        raise UsageError(explain(error)) from None
