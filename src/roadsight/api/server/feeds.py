"""The cameras that are being read: by `serve` itself, or by the cluster's ingest."""

from dataclasses import dataclass
from typing import Any, Protocol

from roadsight.errors import UsageError
from roadsight.pipeline.site import Camera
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

    def described(self, camera_id: str) -> dict[str, Any]:
        """The settings that this camera already has here, if any, as in site.yaml."""

    def put(self, camera: Camera) -> None:
        """Adds it, or replaces the one with its id."""

    def redraw(self, camera_id: str, drawing: Drawing) -> None:
        """For what it sees from now on."""

    def remove(self, camera_id: str) -> None:
        """What is stored of it stays."""


def check_source(source: str) -> None:
    """A caller may not have the server open its files, or send off its variables."""
    scheme, mark, place = source.partition("://")
    if not (mark and place and scheme.lower() in SCHEMES):
        raise UsageError(
            "a camera that is added here cannot be a file; its source begins with "
            + ", ".join(f"{each}://" for each in SCHEMES)
        )
    if "${" in source:
        raise UsageError("a camera that is added here cannot use a ${VARIABLE}")
    if not source.isprintable():
        raise UsageError("a source cannot hold control characters")
