"""What every stage is told of a recording before its first frame."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from roadsight.bestshots import BestshotSettings
from roadsight.passages import Recording
from roadsight.pipeline.models import Models
from roadsight.pipeline.site import Camera, Site
from roadsight.video.footage import Footage

NEW_TRACKS_AFTER_S = 5.0
"""No track bridges a gap this long."""


@dataclass(frozen=True, slots=True)
class Setup:
    recording: Recording
    camera: Camera
    site: Site
    live: bool
    stated_s: float | None
    """Its length, as its files state it."""
    descriptor_model: str = ""
    replaces: tuple[str, ...] = ()
    """The stored recordings that it takes the place of."""

    @property
    def bestshots(self) -> BestshotSettings:
        return self.camera.bestshots or self.site.bestshots

    def is_long(self, gap_s: float) -> bool:
        return gap_s > NEW_TRACKS_AFTER_S + 1 / self.site.detect_hz

    def with_models(self, models: Models) -> Setup:
        settings = settings_of(self.camera, self.site, models)
        return replace(
            self,
            recording=replace(self.recording, settings=settings),
            descriptor_model=models.descriptor.id,
        )


def set_up(
    footage: Footage, camera: Camera, site: Site, replaces: Sequence[Recording] = ()
) -> Setup:
    """Whoever detects adds the models."""
    known_by = footage.parts[0].digest if footage.parts else footage.start
    recording = Recording(
        hashlib.sha256(f"{camera.id}\n{known_by}".encode()).hexdigest()[:12],
        camera.id,
        footage.start,
        footage.parts,
        {},
        camera.timezone or site.timezone,
        camera.drawn(),
        timing=camera.model_dump(
            include={"start", "time_from_name"}, exclude_none=True
        ),
    )
    return Setup(
        recording,
        camera,
        site,
        not footage.parts,
        footage.duration_s,
        replaces=tuple(each.id for each in replaces),
    )


def settings_of(camera: Camera, site: Site, models: Models) -> dict[str, Any]:
    """All that decides what is stored, but for the drawing, which needs no footage."""
    return {
        **models.ids,
        "site": site.model_dump(mode="json", exclude={"cameras", "models", "timezone"}),
        "camera": camera.model_dump(
            mode="json", include={"ignore", "keep", "stills_fps", "bestshots"}
        ),
    }
